package topolens.agent;

import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** One distinct topology in the journal. Many tests that build it share one instance. */
final class Captured {
  private static final Map<Long, Captured> BY_HASH = new HashMap<>();

  final int number;

  private final Map<String, Records.Place> places = new ConcurrentHashMap<>();
  private String lowestRank;

  private Captured(int number) {
    this.number = number;
  }

  static synchronized Captured of(Map<String, Object> content) {
    // Names that people choose can have equal hash codes, so these two are hashed in full.
    String chosen = Json.text(content.get("given")) + content.get("description");
    long hash = hashOfTree(hash(chosen), content);
    Captured captured = BY_HASH.get(hash);
    if (captured == null) {
      captured = new Captured(BY_HASH.size());
      Map<String, Object> event = Json.object("number", captured.number);
      event.putAll(content);
      Journal.write("topology", event);
      BY_HASH.put(hash, captured);
    }
    return captured;
  }

  Records.Place place(String kind, String name) {
    return places.computeIfAbsent(kind + " " + name, key -> new Records.Place(number, kind, name));
  }

  /**
   * Decoding every node's stack in every test would be slow, and decoding only those of the first
   * test would depend on the order of the tests. So the stacks with the lowest rank are kept.
   */
  synchronized void reachedAt(String constructor, Throwable stack, Building building) {
    Frames frames = new Frames();
    List<Integer> path = frames.of(stack);
    List<Object> decoded = new ArrayList<>();
    path.forEach(index -> decoded.add(frames.table.get(index)));
    Journal.writeOnce(
        "reached", Json.object("topology", number, "constructor", constructor, "stack", decoded));
    String rank = Long.toHexString(hash(Json.text(decoded)));
    if (lowestRank != null && rank.compareTo(lowestRank) >= 0) {
      return;
    }
    lowestRank = rank;
    Map<String, Object> nodes = new TreeMap<>();
    Map<String, Object> calls = new TreeMap<>();
    Map<String, Object> windows = new TreeMap<>();
    Map<String, Object> stores = new TreeMap<>();
    building.nodes.forEach(
        (name, origin) -> {
          nodes.put(name, frames.of(origin.source));
          calls.put(name, Frames.call(origin.source));
          if (origin.window != null) {
            windows.put(name, frames.of(origin.window));
          }
        });
    building.stores.forEach((name, origin) -> stores.put(name, frames.of(origin.source)));
    Map<String, Object> stacks = Json.object("topology", number, "rank", rank);
    stacks.putAll(
        Json.object("nodes", nodes, "calls", calls, "windows", windows, "stores", stores));
    stacks.put("frames", frames.table);
    Journal.write("stacks", stacks);
  }

  /**
   * This runs in every test, so it prints no JSON. Testing for a class is faster than for an
   * interface.
   */
  private static long hashOfTree(long hash, Object tree) {
    if (tree instanceof AbstractMap) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) tree).entrySet()) {
        hash = hashOfTree(mix(hash, entry.getKey().hashCode()), entry.getValue());
      }
      return mix(hash, '}');
    }
    if (tree instanceof AbstractCollection) {
      for (Object element : (Collection<?>) tree) {
        hash = hashOfTree(hash, element);
      }
      return mix(hash, ']');
    }
    return mix(hash, String.valueOf(tree).hashCode());
  }

  private static long mix(long hash, int value) {
    return (hash ^ value) * 0x100000001b3L;
  }

  /** FNV-1a. A MessageDigest would start the security providers before the application does. */
  private static long hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash, text.charAt(i));
    }
    return hash;
  }
}
