package topolens.agent;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import topolens.agent.Origins.Origin;

/** What the agent knows about one InternalTopologyBuilder. It must not refer to that builder. */
final class Building {
  /** When the code last worked on any topology, in the time of System.nanoTime. */
  static volatile long lastActivity;

  /** The number of topologies that have nodes, and have not reached Kafka. */
  static final AtomicInteger UNREACHED = new AtomicInteger();

  private static final WeakIdentityMap<Building> BUILDERS = new WeakIdentityMap<>();
  private static volatile boolean hasBegun;

  final Map<String, Origin> nodes = new ConcurrentHashMap<>();
  final Map<String, Origin> stores = new ConcurrentHashMap<>();

  /** Each store's factory as the code set it up, before a cache size of 0 turned caching off. */
  final Map<String, Object> declaredStores = new ConcurrentHashMap<>();

  /** The origin of the graph node that the DSL is adding to the topology. */
  volatile Origin writing;

  volatile Captured captured;

  private final Map<String, WeakReference<Object>> suppliers = new ConcurrentHashMap<>();

  static Building of(Object builder) {
    return BUILDERS.getOrAdd(builder, Building::new);
  }

  static void noteActivity() {
    lastActivity = System.nanoTime();
    if (!hasBegun) {
      hasBegun = true;
      Journal.writeOnce("building", Json.object());
    }
  }

  /** The position of the name differs between the methods, so every argument is tried. */
  void nodeAdded(Object builder, List<Object> arguments) {
    noteActivity();
    boolean wasEmpty = nodes.isEmpty();
    Map<String, Object> factories = Reflect.getMap(builder, "nodeFactories");
    for (Object argument : arguments) {
      if (argument instanceof String && factories.containsKey(argument)) {
        nodes.computeIfAbsent((String) argument, name -> origin());
      }
    }
    if (wasEmpty && !nodes.isEmpty()) {
      UNREACHED.incrementAndGet();
    }
  }

  void storeAdded(Object builder) {
    Map<String, Object> local = Reflect.getMap(builder, "stateFactories");
    Map<String, Object> global = Reflect.getMap(builder, "globalStateBuilders");
    if (local.size() + global.size() > stores.size()) {
      local.keySet().forEach(store -> stores.computeIfAbsent(store, name -> origin()));
      global.keySet().forEach(store -> stores.computeIfAbsent(store, name -> origin()));
    }
  }

  void reached(Captured as) {
    if (captured == null && !nodes.isEmpty()) {
      UNREACHED.decrementAndGet();
    }
    captured = as;
  }

  /** The application's ProcessorWrapper may hide the supplier that shows the operator. */
  void wrapping(String node, Object supplier) {
    suppliers.put(node, new WeakReference<>(supplier));
  }

  /** Returns null unless Kafka has wrapped the node's supplier. */
  Object unwrappedSupplier(String node) {
    WeakReference<Object> supplier = suppliers.get(node);
    return supplier == null ? null : supplier.get();
  }

  private Origin origin() {
    return writing == null ? new Origin() : writing;
  }
}
