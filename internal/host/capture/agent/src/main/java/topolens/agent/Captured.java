package topolens.agent;

import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** One distinct topology in the journal. Many tests that build it share one instance. */
final class Captured {
  private static final Map<Long, Captured> BY_HASH = new HashMap<>();

  /**
   * Comparing is faster than printing and hashing, but only a few contents are worth the memory.
   */
  private static final Deque<Map.Entry<Map<String, Object>, Captured>> RECENT = new ArrayDeque<>();

  private static final int MAX_RECENT = 4;

  final int number;

  private final Map<String, Records.Place> places = new ConcurrentHashMap<>();
  private String lowestRank;

  private Captured(int number) {
    this.number = number;
  }

  static synchronized Captured of(Map<String, Object> content) {
    for (Map.Entry<Map<String, Object>, Captured> recent : RECENT) {
      if (recent.getKey().equals(content)) {
        return recent.getValue();
      }
    }
    long hash = hash(Json.text(content));
    Captured captured = BY_HASH.get(hash);
    if (captured == null) {
      captured = new Captured(BY_HASH.size());
      Map<String, Object> event = Json.object("number", captured.number);
      event.putAll(content);
      Journal.write("topology", event);
      BY_HASH.put(hash, captured);
    }
    RECENT.addFirst(new AbstractMap.SimpleEntry<>(content, captured));
    if (RECENT.size() > MAX_RECENT) {
      RECENT.removeLast();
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

  /** FNV-1a. A MessageDigest would start the security providers before the application does. */
  private static long hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }
}
