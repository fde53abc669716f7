package topolens;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.BranchedKStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;

/**
 * A random split() with similar branches, before and after two branches change places. Every store
 * and every repartition topic has a name, so the edit loses no state.
 */
final class RandomSplit {
  /** What a branch does after its stateless operators. */
  private enum Ending {
    OWN_OUTPUT,
    SHARED_OUTPUT,
    STORE,
    REPARTITION,
    MERGE
  }

  final String old;
  final String updated;

  /** Whether a branch that moves has a number in its name. A named branch shows no position. */
  final boolean showsOrder;

  private final boolean isNamed;
  private final boolean hasDefault;
  private final boolean usesConsumers;
  private final boolean namesOperators;
  private final List<Boolean> namedBranches = new ArrayList<>();
  private final List<Integer> lengths = new ArrayList<>();
  private final List<Ending> endings = new ArrayList<>();
  private final Service others;

  RandomSplit(Random random, boolean large) {
    others = large ? Service.large(random, 450) : null;
    isNamed = random.nextBoolean();
    hasDefault = random.nextBoolean();
    usesConsumers = random.nextBoolean();
    namesOperators = random.nextInt(5) == 0;
    double naming = List.of(0.0, 0.0, 0.5, 1.0).get(random.nextInt(4));
    int count = 2 + random.nextInt(5);
    int length = 1 + random.nextInt(3);
    Ending ending = Ending.values()[random.nextInt(Ending.values().length)];
    for (int i = 0; i < count; i++) {
      namedBranches.add(random.nextDouble() < naming);
      lengths.add(random.nextInt(4) == 0 ? random.nextInt(4) : length);
      endings.add(random.nextInt(4) == 0 ? Ending.OWN_OUTPUT : ending);
    }
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    old = describe(order);
    int first = random.nextInt(count);
    int second = (first + 1 + random.nextInt(count - 1)) % count;
    Collections.swap(order, first, second);
    updated = describe(order);
    showsOrder = isNumberedAndDistinct(first, second) || isNumberedAndDistinct(second, first);
  }

  /** Two numbered branches that end in the same place may be impossible to tell apart. */
  private boolean isNumberedAndDistinct(int branch, int other) {
    boolean endsApart = !List.of(Ending.SHARED_OUTPUT, Ending.MERGE).contains(endings.get(branch));
    return !namedBranches.get(branch) && (endsApart || namedBranches.get(other));
  }

  private String describe(List<Integer> order) {
    return Main.describe(new Program("app", program -> build(program, order)));
  }

  private void build(Program program, List<Integer> order) {
    if (others != null) {
      Built.into(program, others);
    }
    KStream<String, String> in = program.read("events").filter(Parts::keep);
    BranchedKStream<String, String> split = isNamed ? in.split(Named.as("route-")) : in.split();
    Map<Integer, KStream<String, String>> streams = new HashMap<>();
    for (int branch : order) {
      split.branch(
          Parts::keep,
          Branched.withConsumer(
              stream -> streams.put(branch, usesConsumers ? extend(stream, branch) : stream),
              namedBranches.get(branch) ? "kind-" + (char) ('a' + branch) : null));
    }
    if (hasDefault) {
      split.defaultBranch(Branched.withConsumer(rest -> rest.mapValues(v -> v).to("others")));
    }
    List<KStream<String, String>> merged = new ArrayList<>();
    for (int branch = 0; branch < order.size(); branch++) {
      var end = usesConsumers ? streams.get(branch) : extend(streams.get(branch), branch);
      if (endings.get(branch) == Ending.MERGE) {
        merged.add(end);
      }
    }
    merged.stream().reduce(KStream::merge).ifPresent(all -> total(all, "total").to("totals"));
  }

  private KStream<String, String> extend(KStream<String, String> start, int branch) {
    KStream<String, String> stream = start;
    for (int i = 0; i < lengths.get(branch); i++) {
      if (i == 1) {
        stream = stream.filter(Parts::keep);
      } else if (namesOperators) {
        stream = stream.mapValues(v -> v, Named.as("convert-" + branch + "-" + i));
      } else {
        stream = stream.mapValues(v -> v);
      }
    }
    Ending ending = endings.get(branch);
    if (ending == Ending.REPARTITION) {
      stream = stream.selectKey(Parts::value).repartition(Repartitioned.as("by-key-" + branch));
    }
    if (ending == Ending.STORE || ending == Ending.REPARTITION) {
      stream = total(stream, "total-" + branch);
    }
    if (ending != Ending.MERGE) {
      stream.to(ending == Ending.SHARED_OUTPUT ? "results" : "results-" + branch);
    }
    return stream;
  }

  private static KStream<String, String> total(KStream<String, String> stream, String store) {
    return stream.groupByKey().reduce(String::concat, Materialized.as(store)).toStream();
  }
}
