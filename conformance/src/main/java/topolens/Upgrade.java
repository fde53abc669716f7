package topolens;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * One version of an application in an upgrade. Its inputs are "a" and "b", with 4 partitions, and
 * "c", with 2. A probe after each store shows what that store contains.
 */
final class Upgrade {
  /** What a probe saw, and the input whose old records its store should contain, or null. */
  record Probe(String remembers, List<String> values) {}

  static final Map<String, Integer> INPUTS = new TreeMap<>(Map.of("a", 4, "b", 4, "c", 2));

  final Map<String, Probe> probes = new TreeMap<>();
  final Program program;
  private final String id;
  private final List<String> pins;
  Program p;

  /** The pins are the calls that Topolens suggests, which the body takes in their order. */
  Upgrade(String id, List<String> pins, Consumer<Upgrade> body) {
    this.id = id;
    this.pins = new ArrayList<>(pins);
    program =
        new Program(
            id,
            building -> {
              p = building;
              body.accept(this);
            });
    if (!this.pins.isEmpty()) {
      throw new IllegalStateException(id + " did not use " + this.pins);
    }
  }

  String topic(String input) {
    return id + "." + input;
  }

  KStream<String, String> read(String input) {
    return p.read(topic(input));
  }

  /** Returns the name in the next suggested call of that method, or else the program's own name. */
  String pinned(String method, String own) {
    for (String pin : pins) {
      if (pin.startsWith(method + "(\"")) {
        pins.remove(pin);
        return pin.split("\"")[1];
      }
    }
    return own;
  }

  Materialized<String, String, KeyValueStore<Bytes, byte[]>> store(String own) {
    String name = pinned("Materialized.as", own);
    return name == null ? Materialized.with(null, null) : Materialized.as(name);
  }

  /** Concatenates the values of each key, so that a result shows the store's whole content. */
  KStream<String, String> sum(KStream<String, String> stream, String store) {
    return stream.groupByKey().reduce(String::concat, store(store)).toStream();
  }

  void probe(String name, String remembers, KStream<String, String> results) {
    Probe probe = new Probe(remembers, Collections.synchronizedList(new ArrayList<>()));
    probes.put(name, probe);
    results.foreach((key, value) -> probe.values.add(value));
  }
}
