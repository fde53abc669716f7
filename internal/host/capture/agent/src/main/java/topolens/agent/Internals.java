package topolens.agent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads an InternalTopologyBuilder. Whatever this release of Kafka does not have is left out. */
final class Internals {
  private static final String[] RESETS = {"none", "earliest", "latest", "duration"};

  private Internals() {}

  static Map<String, Object> read(Object builder, Building building, Map<String, Object> built) {
    Map<String, Object> content = Json.object("nodes", nodes(builder, building));
    content.put("stores", stores(builder, building, built));
    if (Reflect.get(builder, "internalTopicNamesWithProperties") != null) {
      Map<String, Object> topics = new TreeMap<>();
      Reflect.getMap(builder, "internalTopicNamesWithProperties")
          .forEach((name, properties) -> topics.put(name, Dump.of(properties)));
      content.put("internalTopics", topics);
    }
    Object groups = Reflect.get(builder, "copartitionSourceGroups");
    if (groups != null) {
      List<Object> sorted = new ArrayList<>();
      ((Collection<?>) groups).forEach(group -> sorted.add(new TreeSet<>((Collection<?>) group)));
      content.put("copartitioned", sorted);
    }
    return content;
  }

  static Map<String, Object> storeFactories(Object builder) {
    Map<String, Object> all = new TreeMap<>(Reflect.getMap(builder, "stateFactories"));
    all.putAll(Reflect.getMap(builder, "globalStateBuilders"));
    return all;
  }

  private static Map<String, Object> nodes(Object builder, Building building) {
    Map<String, Object> nodes = new TreeMap<>();
    Reflect.getMap(builder, "nodeFactories")
        .forEach(
            (name, factory) -> {
              Object supplier = building.unwrappedSupplier(name);
              Map<String, Object> node =
                  supplier == null
                      ? Json.object("factory", Dump.of(factory))
                      : Json.object("supplier", Dump.of(supplier));
              if (Reflect.fields(factory.getClass()).containsKey("pattern")) {
                node.put("resets", resets(builder, factory));
              }
              nodes.put(name, node);
            });
    return nodes;
  }

  /** Says for each of Kafka's lists of offset resets whether it contains the source. */
  private static Map<String, Object> resets(Object builder, Object source) {
    Pattern pattern = (Pattern) Reflect.get(source, "pattern");
    Object key = pattern != null ? pattern : ((List<?>) Reflect.get(source, "topics")).get(0);
    Map<String, Object> resets = Json.object();
    for (String reset : RESETS) {
      Object list =
          Reflect.get(builder, reset + (pattern != null ? "ResetPatterns" : "ResetTopics"));
      if (list instanceof Collection) {
        resets.put(reset, ((Collection<?>) list).contains(key) ? "true" : "");
      } else if (list instanceof Map && ((Map<?, ?>) list).containsKey(key)) {
        resets.put(reset, ((Map<?, ?>) list).get(key).toString());
      }
    }
    return resets;
  }

  private static Map<String, Object> stores(
      Object builder, Building building, Map<String, Object> built) {
    Set<Object> sourceTopics = new TreeSet<>();
    Reflect.getMap(builder, "nodeToSourceTopics")
        .values()
        .forEach(topics -> sourceTopics.addAll((Collection<?>) topics));
    Map<String, Object> changelogs = Reflect.getMap(builder, "storeToChangelogTopic");
    boolean knowsChangelogs = Reflect.get(builder, "storeToChangelogTopic") != null;
    Map<String, Object> stores = new TreeMap<>();
    for (String name : storeFactories(builder).keySet()) {
      Map<String, Object> store = Json.object("declared", building.declaredStores.get(name));
      store.put("built", built.getOrDefault(name, Collections.emptyMap()));
      Object changelog = changelogs.get(name);
      if (knowsChangelogs) {
        // The name of a real changelog is left out, because the test driver invents a part of it.
        store.put("hasChangelog", changelog != null);
        store.put(
            "sourceTopic", changelog != null && sourceTopics.contains(changelog) ? changelog : "");
      }
      stores.put(name, store);
    }
    return stores;
  }
}
