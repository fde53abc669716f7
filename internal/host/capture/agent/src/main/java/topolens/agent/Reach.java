package topolens.agent;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.TreeMap;

/**
 * Follows one constructor of KafkaStreams or TopologyTestDriver. Kafka builds all stores there
 * before it creates a client, so the agent can read them without calling a supplier.
 */
final class Reach {
  private static final ThreadLocal<Reach> CURRENT = new ThreadLocal<>();

  private final String constructor;
  private final Throwable stack = new Throwable();
  // These are weak, because a constructor that throws leaves its Reach in the thread.
  private final WeakReference<Object> topology;
  private WeakReference<Object> config;
  private WeakReference<Object> builder = new WeakReference<>(null);
  private final Map<String, Object> builtStores = new TreeMap<>();

  private Reach(Call call) {
    constructor = call.method();
    topology = new WeakReference<>(call.argument(0));
    config = new WeakReference<>(call.argument(1));
  }

  static void begin(Call call) {
    if (Reflect.is(call.argument(0), "org.apache.kafka.streams.Topology")) {
      CURRENT.set(new Reach(call));
      Building.noteActivity();
      Journal.writeOnce("given", Json.object());
    }
  }

  static void configuring(Object builder, Object config) {
    Reach reach = CURRENT.get();
    if (reach == null) {
      return;
    }
    reach.builder = new WeakReference<>(builder);
    reach.config = new WeakReference<>(config);
    Map<String, Object> declared = Building.of(builder).declaredStores;
    Internals.storeFactories(builder)
        .forEach((name, factory) -> declared.computeIfAbsent(name, n -> Dump.caching(factory)));
  }

  static void storeBuilt(Object storeBuilder, Object store) throws ReflectiveOperationException {
    Reach reach = CURRENT.get();
    if (reach != null && Reflect.is(store, "org.apache.kafka.streams.processor.StateStore")) {
      Object name = Reflect.get(storeBuilder, "name");
      reach.builtStores.put(
          (String) (name == null ? Reflect.call(storeBuilder, "name") : name),
          Json.object("builder", Dump.of(storeBuilder), "layers", Dump.layers(store)));
    }
  }

  static void topologyBuilt(Object builder) throws ReflectiveOperationException {
    Reach reach = CURRENT.get();
    if (reach != null && reach.builder.get() == builder) {
      end();
    }
  }

  /** On internals that the agent does not know, this happens at the end of the constructor. */
  static void end() throws ReflectiveOperationException {
    Reach reach = CURRENT.get();
    CURRENT.remove();
    if (reach != null && reach.topology.get() != null) {
      reach.capture(reach.topology.get(), reach.config.get(), reach.builder.get());
    }
  }

  private void capture(Object topology, Object config, Object builder)
      throws ReflectiveOperationException {
    Building building = builder == null ? new Building() : Building.of(builder);
    Map<String, Object> content = Settings.read(topology.getClass(), config);
    content.put("description", Reflect.call(topology, "describe").toString());
    try {
      content.putAll(Internals.read(builder, building, builtStores));
    } catch (RuntimeException | LinkageError failure) {
      Journal.failed("read the topology", failure);
    }
    Captured captured = Captured.of(content);
    building.reached(captured);
    captured.reachedAt(constructor, stack, building);
    boolean isApplication = constructor.endsWith("KafkaStreams.<init>");
    DefaultSerdes.expect(config, captured, isApplication);
    if (isApplication) {
      Stopper.captured();
    }
  }
}
