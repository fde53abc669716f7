package topolens.agent;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Records the default serdes. The settings name only a Serde class, and its serializer is known
 * only from an instance. Kafka creates one when it starts a task, which needs a broker or a test.
 */
final class DefaultSerdes {
  /** The libraries whose serdes do nothing in their constructors but create objects. */
  private static final String[] HARMLESS = {
    "org.apache.kafka.",
    "org.springframework.kafka.",
    "io.confluent.kafka.",
    "io.apicurio.registry."
  };

  private static final String[] SIDES = {"key", "value"};

  /** For each StreamsConfig and side, the topologies that wait for Kafka's instance. */
  private static final WeakIdentityMap<Map<String, Queue<Captured>>> WAITING =
      new WeakIdentityMap<>();

  private DefaultSerdes() {}

  static void expect(Object config, Captured captured, boolean isApplication)
      throws ReflectiveOperationException {
    if (!Settings.isConfig(config)) {
      return;
    }
    Map<String, Queue<Captured>> waiting = WAITING.getOrAdd(config, ConcurrentHashMap::new);
    for (Map.Entry<?, ?> setting : ((Map<?, ?>) Reflect.call(config, "values")).entrySet()) {
      for (String side : SIDES) {
        if (setting.getKey().equals("default." + side + ".serde") && setting.getValue() != null) {
          waiting.computeIfAbsent(side, key -> new ConcurrentLinkedQueue<>()).add(captured);
          if (isApplication) {
            create((Class<?>) setting.getValue(), captured, side);
          }
        }
      }
    }
  }

  static void created(Object config, String side, Object serde) {
    Map<String, Queue<Captured>> waiting = WAITING.get(config);
    Queue<Captured> queue = waiting == null ? null : waiting.get(side);
    if (queue == null) {
      return;
    }
    for (Captured captured = queue.poll(); captured != null; captured = queue.poll()) {
      write(captured, side, serde, true);
    }
  }

  /**
   * Creates the application's own serde only if the application is being stopped anyway. It never
   * calls configure, because that may contact a schema registry.
   */
  private static void create(Class<?> serde, Captured captured, String side) {
    if (!Stopper.IS_ON && !Reflect.startsWithAny(serde.getName(), HARMLESS)) {
      return;
    }
    try {
      write(captured, side, serde.getDeclaredConstructor().newInstance(), false);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      // The serde stays unknown. Kafka fails in the same way if it ever needs this serde.
    }
  }

  private static void write(Captured captured, String side, Object serde, boolean isConfigured) {
    Map<String, Object> event = Json.object("topology", captured.number, "side", side);
    event.put("isConfigured", isConfigured);
    event.put("serde", Dump.of(serde));
    Journal.writeOnce("default", event);
  }
}
