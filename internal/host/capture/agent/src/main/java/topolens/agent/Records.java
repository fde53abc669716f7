package topolens.agent;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notes the types of the keys and values that pass through each store and internal topic. */
final class Records {
  private static final String RECORD = "org.apache.kafka.streams.processor.api.Record";
  private static final WeakIdentityMap<Place> PLACES = new WeakIdentityMap<>();

  private Records() {}

  /** A store, or the sink of an internal topic, in one captured topology. */
  static final class Place {
    private final int topology;
    private final String kind;
    private final String name;
    private final Set<String> keys = ConcurrentHashMap.newKeySet();
    private final Set<String> values = ConcurrentHashMap.newKeySet();

    Place(int topology, String kind, String name) {
      this.topology = topology;
      this.kind = kind;
      this.name = name;
    }

    private void see(Object key, Object value) throws ReflectiveOperationException {
      see("key", key, keys);
      see("value", value, values);
    }

    private void see(String side, Object object, Set<String> seen)
        throws ReflectiveOperationException {
      for (String type : ObjectTypes.of(object)) {
        if (!seen.contains(type) && seen.add(type)) {
          Journal.write(
              "seen",
              Json.object(
                  "topology", topology, "kind", kind, "name", name, "side", side, "type", type));
        }
      }
    }
  }

  /** Kafka builds a ProcessorTopology, with its own nodes and stores, for each task. */
  static void watch(Captured captured, Object built) throws ReflectiveOperationException {
    if (captured == null || built == null) {
      return;
    }
    for (String field : new String[] {"stateStores", "globalStateStores"}) {
      for (Object store : (Collection<?>) Reflect.call(built, field)) {
        if (Reflect.isKafka(store.getClass().getName())) {
          PLACES.put(store, captured.place("store", (String) Reflect.call(store, "name")));
        }
      }
    }
    Collection<?> internalTopics = (Collection<?>) Reflect.get(built, "repartitionTopics");
    for (Map.Entry<String, Object> sink : Reflect.getMap(built, "sinksByTopic").entrySet()) {
      if (internalTopics != null && internalTopics.contains(sink.getKey())) {
        PLACES.put(
            sink.getValue(),
            captured.place("node", (String) Reflect.call(sink.getValue(), "name")));
      }
    }
  }

  static void see(Hook hook, Call call) throws ReflectiveOperationException {
    Place place = PLACES.get(call.receiver());
    if (place == null) {
      return;
    }
    switch (hook) {
      case SEND:
        seeEntry(place, call.argument(0));
        break;
      case PUT:
        place.see(call.argument(0), call.argument(1));
        break;
      case PUT_ALL:
        for (Object entry : ObjectTypes.sample((Collection<?>) call.argument(0))) {
          seeEntry(place, entry);
        }
        break;
      case GET:
        place.see(call.argument(0), call.result());
        break;
      default:
        // A buffer's put takes a time, and then a record or else a key and a value.
        if (Reflect.is(call.argument(1), RECORD)) {
          seeEntry(place, call.argument(1));
        } else {
          place.see(call.argument(1), call.argument(2));
        }
    }
  }

  private static void seeEntry(Place place, Object entry) throws ReflectiveOperationException {
    place.see(Reflect.get(entry, "key"), Reflect.get(entry, "value"));
  }
}
