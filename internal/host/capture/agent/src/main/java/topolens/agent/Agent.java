package topolens.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.function.BiFunction;

/** Gathers facts about each topology that reaches KafkaStreams or TopologyTestDriver. */
public final class Agent {
  /**
   * The code that the agent adds to Kafka's classes reads this field by reflection. It has a type
   * of the JDK, because Kafka's class loader or module may not see the agent's classes.
   */
  public static volatile BiFunction<Integer, Object[], Object> hooks;

  private Agent() {}

  /** Starts the agent, unless no capture is running or the agent has been started already. */
  public static void premain(String options, Instrumentation instrumentation) {
    try {
      String folder = System.getenv("TOPOLENS_CAPTURE_DIR");
      if (hooks != null || folder == null || folder.isEmpty() || !new File(folder).isDirectory()) {
        return;
      }
      Journal.open(new File(folder));
      Reflect.instrumentation = instrumentation;
      hooks = new Hooks();
      boolean stops = "true".equals(System.getenv("TOPOLENS_CAPTURE_STOP"));
      instrumentation.addTransformer(new Transformer(stops));
    } catch (Throwable failure) {
      // An exception from this method would end the JVM.
      Journal.failed("start", failure);
    }
  }
}
