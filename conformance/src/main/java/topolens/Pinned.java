package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.streams.errors.StreamsException;

/**
 * What real Kafka makes of a service with the pins that Topolens offers.
 *
 * @param failure why it does not build; null if it does
 * @param unkept the old stores and internal topics that it does not keep for their steps
 * @param misplaced those among them that it keeps for another step
 * @param needless the pins without which it keeps as much
 */
record Pinned(
    List<String> pins,
    String describe,
    String failure,
    Set<String> unkept,
    List<String> misplaced,
    List<String> needless) {
  /** Puts each call where a user would put it: in the operator that Topolens names. */
  static Pinned of(Built old, Service service, Built unpinned, List<JsonNode> calls)
      throws ReflectiveOperationException {
    List<String> pins = calls.stream().map(call -> call.get("call").asText()).toList();
    Built built;
    try {
      built = new Built(apply(service, unpinned, calls));
    } catch (StreamsException | IllegalArgumentException e) {
      return new Pinned(pins, "", e.toString(), Set.of(), List.of(), List.of());
    }
    Set<String> unkept = unkept(old, built);
    List<String> needless = new ArrayList<>();
    for (int i = 0; i < calls.size() && calls.size() <= 8; i++) {
      List<JsonNode> fewer = new ArrayList<>(calls);
      if (fewer.remove(i).get("call").asText().contains("\"new-")) {
        continue; // this pin only avoids an old name, and restores none
      }
      try {
        if (unkept.containsAll(unkept(old, new Built(apply(service, unpinned, fewer))))) {
          needless.add(pins.get(i));
        }
      } catch (StreamsException e) {
        continue; // so the pin is needed
      }
    }
    return new Pinned(
        pins,
        built.describe,
        null,
        unkept,
        unkept.stream()
            .filter(name -> built.stores.containsKey(name) || built.topics.containsKey(name))
            .toList(),
        needless);
  }

  /**
   * Tries every subset of a small service's generated stores and repartition() calls, each with its
   * old name if it had one. Says whether any subset keeps all of those names, the names that no
   * call can give, and the given names.
   */
  static boolean anyKeep(Built old, Service service, Built unpinned, JsonNode names)
      throws ReflectiveOperationException {
    Map<Integer, String> open = new TreeMap<>();
    for (Built version : List.of(unpinned, old)) {
      for (var all : List.of(version.stores, version.globalStores, version.topics)) {
        all.forEach(
            (name, id) -> {
              if (name.matches(
                      ".*(?<!SUPPRESS|SUBSCRIPTION)-STATE-STORE-\\d+|KSTREAM-REPARTITION-.*")
                  && (version == unpinned || open.containsKey(id))) {
                open.put(id, version == old ? name : "any" + id);
              }
            });
      }
    }
    Set<String> wanted = new TreeSet<>(open.values());
    names.forEach(name -> wanted.add(name.asText()));
    old.stores.keySet().stream()
        .filter(name -> name.matches("K.*(SUPPRESS|SUBSCRIPTION|OUTERSHARED)-.*"))
        .forEach(wanted::add);
    for (int subset = 0; open.size() <= 6 && subset < 1 << open.size(); subset++) {
      Service tried = service.copy();
      int bits = subset;
      for (var entry : open.entrySet()) {
        Step step = tried.step(entry.getKey());
        if ((bits & 1) == 1) {
          step.names.put(
              step.kind == Step.Kind.REPARTITION ? step.nameCall() : Step.STORE, entry.getValue());
        }
        bits >>= 1;
      }
      try {
        if (Collections.disjoint(wanted, unkept(old, new Built(tried)))) {
          return true;
        }
      } catch (StreamsException e) {
        continue; // two stores with one name
      }
    }
    return false;
  }

  static Set<String> unkept(Built old, Built updated) {
    Set<String> unkept = Fate.unkept(old.stores, updated.stores);
    unkept.addAll(Fate.unkept(old.globalStores, updated.globalStores));
    for (String topic : Fate.unkept(old.topics, updated.topics)) {
      if (!updated.topics.containsKey(topic)
          || !Fate.isHandedOver(old, old.topics.get(topic), updated, updated.topics.get(topic))) {
        unkept.add(topic);
      }
    }
    return unkept;
  }

  static Service apply(Service service, Built built, List<JsonNode> calls) {
    Service pinned = service.copy();
    for (JsonNode pin : calls) {
      String[] call = pin.get("call").asText().split("\\(\"|\"");
      Integer id = built.nodes.get(pin.get("step").asText());
      if (id == null) {
        throw new IllegalArgumentException("no call of the user's made the step of " + pin);
      }
      Step step = pinned.step(id);
      String method = call[0];
      Integer topicOwner = built.topics.get(pin.get("name").asText());
      if (pin.get("place").asText().contains("Repartitioned.as")
          && built.repartitions.contains(topicOwner)) {
        step = pinned.step(topicOwner);
        method = step.nameCall();
      } else if (method.equals("Stores.persistentWindowStore")) {
        method =
            Built.SUPPLIERS.get(
                pin.get("place").asText().contains("withThisStoreSupplier") ? 0 : 1);
      } else if (step.kind == Step.Kind.WINDOW && method.equals(Step.NAMED)) {
        method = Built.WINDOW_KEY;
      } else if (method.startsWith("Stores.")
          && pin.get("place").asText().contains(step.storeCall())) {
        method = step.storeCall();
      } else if (step.kind == Step.Kind.CUSTOM_STATE
          && pin.get("place").asText().contains("supplier")) {
        method = step.storeCall();
      } else if (!List.of(step.nameCall(), step.storeCall(), Step.GROUPED).contains(method)) {
        throw new IllegalArgumentException("a " + step.kind + " does not take " + pin);
      }
      step.names.put(method, call[1]);
    }
    return pinned;
  }
}
