package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOUR;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.state.Stores;

/** Pairs of versions, each with its correct verdict. */
final class UpgradeCases {
  /**
   * @param inFlight the old records wait in the repartition topic, as if the old version was
   *     stopped with lag
   * @param corrections the flags that say what the description omits
   */
  record Pair(
      String id,
      String deserves,
      Consumer<Upgrade> old,
      Consumer<Upgrade> updated,
      boolean inFlight,
      List<String> corrections) {}

  private final List<Pair> all = new ArrayList<>();

  private void add(
      String id,
      String deserves,
      Consumer<Upgrade> old,
      Consumer<Upgrade> updated,
      String... corrections) {
    all.add(new Pair(id, deserves, old, updated, id.endsWith("in-flight"), List.of(corrections)));
  }

  private static Consumer<Upgrade> sumOf(String input, String store) {
    return u -> u.probe(input, input, u.sum(u.read(input), store));
  }

  private static Consumer<Upgrade> filteredSum(String store) {
    return u -> u.probe("a", "a", u.sum(u.read("a").filter(Parts::keep), store));
  }

  private static KStream<String, String> rekey(KStream<String, String> stream) {
    return stream.selectKey((key, value) -> "other-" + key);
  }

  static List<Pair> all() {
    UpgradeCases cases = new UpgradeCases();
    cases.compatible();
    cases.caution();
    cases.renames();
    cases.otherBreaks();
    cases.merges();
    cases.hiddenCounts();
    return cases.all;
  }

  private void compatible() {
    add("no-change", "compatible", sumOf("a", null), sumOf("a", null));
    add("filter-before-a-named-store", "compatible", sumOf("a", "sums"), filteredSum("sums"));
    add(
        "filter-after-a-generated-store",
        "compatible",
        sumOf("a", null),
        u -> u.probe("a", "a", u.sum(u.read("a"), null).filter(Parts::keep)));
    add(
        "step-gets-a-name",
        "compatible",
        filteredSum(null),
        u -> u.probe("a", "a", u.sum(u.read("a").filter(Parts::keep, Named.as("paid")), null)));
  }

  private void caution() {
    add(
        "pipeline-added-first",
        "caution",
        sumOf("a", "sums"),
        ((Consumer<Upgrade>) u -> u.read("b").foreach(Parts::ignore)).andThen(sumOf("a", "sums")));
    add(
        "store-added",
        "caution",
        sumOf("a", "sums"),
        sumOf("a", "sums").andThen(u -> u.probe("again", null, u.sum(u.read("a"), "more"))));
    add(
        "store-removed",
        "caution",
        sumOf("a", "sums").andThen(sumOf("b", "more")),
        sumOf("a", "sums"));
    Consumer<Upgrade> repartitioned =
        u ->
            u.probe("a", "a", u.sum(u.read("a").repartition(Repartitioned.as("same-key")), "sums"));
    add("repartition-added", "caution", sumOf("a", "sums"), repartitioned);
    add(
        "map-becomes-map-values",
        "caution",
        u -> u.probe("a", "a", u.sum(u.read("a").map(Parts::same), "sums")),
        u -> u.probe("a", "a", u.sum(u.read("a").mapValues(v -> v), "sums")));
    add(
        "input-added",
        "caution",
        sumOf("a", "sums"),
        sumOf("a", "sums").andThen(u -> u.read("b").foreach(Parts::ignore)));
  }

  private void renames() {
    add("filter-before-a-generated-store", "breaking", sumOf("a", null), filteredSum(null));
    add("store-renamed", "breaking", sumOf("a", "sums"), sumOf("a", "totals"));
    add("store-gets-a-name", "breaking", sumOf("a", null), sumOf("a", "sums"));
    add(
        "two-stores-shift",
        "breaking",
        sumOf("a", null).andThen(sumOf("b", null)),
        filteredSum(null).andThen(sumOf("b", null)));
    add(
        "shift-lands-on-another-store",
        "breaking",
        sumOf("a", null).andThen(sumOf("b", null)),
        ((Consumer<Upgrade>)
                u ->
                    u.read("c")
                        .filter(Parts::keep)
                        .filter(Parts::keep)
                        .filter(Parts::keep)
                        .foreach(Parts::ignore))
            .andThen(sumOf("a", null))
            .andThen(sumOf("b", null)));
    add("table-store-shifts", "breaking", table(false), table(true));
    add("join-stores-shift", "breaking", join(false, null), join(true, null));
    add("join-stores-renamed", "breaking", join(false, "paid"), join(false, "settled"));
    add("repartition-renamed-in-flight", "breaking", grouped("by-customer"), grouped("by-buyer"));
    add("join-repartition-shifts-in-flight", "breaking", enriched(false), enriched(true));
  }

  private void otherBreaks() {
    add(
        "key-changes",
        "breaking",
        sumOf("a", "sums"),
        u -> u.probe("a", "a", u.sum(rekey(u.read("a")), "sums")));
    add(
        "stores-swap-inputs",
        "breaking",
        sumOf("a", "x").andThen(sumOf("b", "y")),
        sumOf("a", "y").andThen(sumOf("b", "x")));
    add(
        "store-gets-more-tasks",
        "breaking",
        sumOf("c", "sums"),
        u -> u.probe("c", "c", u.sum(u.read("c").merge(u.read("a")), "sums")));
    Consumer<Upgrade> unlogged =
        u ->
            u.probe(
                "a",
                "a",
                u.read("a")
                    .groupByKey()
                    .reduce(String::concat, u.store("sums").withLoggingDisabled())
                    .toStream());
    add(
        "unlogged-store-renumbered",
        "breaking",
        unlogged,
        ((Consumer<Upgrade>) u -> u.read("b").foreach(Parts::ignore)).andThen(unlogged),
        "--store",
        "sums=unlogged");
  }

  /** Each pair is also deployed in reverse, which splits the repartition. */
  private void mergeAndSplit(String id, Consumer<Upgrade> apart, Consumer<Upgrade> merged) {
    add("merge-" + id, "caution", apart, merged);
    add("split-" + id, "caution", merged, apart);
  }

  private void merges() {
    mergeAndSplit("named", twoSums("x", "y"), sharedSums("both"));
    mergeAndSplit("generated", twoSums(null, null), sharedSums(null));
    mergeAndSplit("into-the-first", twoSums("x", "y"), sharedSums("x"));
    mergeAndSplit("optimised", twoSums("x", "y"), optimised(twoSums("x", "y")));
    mergeAndSplit("optimised-generated", twoSums(null, null), optimised(twoSums(null, null)));
    // In reverse, the added key change looks like a different key, so test only one direction.
    add("merge-group-bys", "caution", twoGroupBys("x", "y"), sharedSums("both"));
    add("merge-generated-group-bys", "caution", twoGroupBys(null, null), sharedSums(null));
    add(
        "merge-into-one-group-by",
        "caution",
        twoGroupBys("x", "y"),
        u -> {
          KGroupedStream<String, String> grouped =
              u.read("a").groupBy((key, value) -> "other-" + key, Grouped.as("both"));
          probeSums(u, grouped, grouped);
        });
    add(
        "store-moves-to-another-key",
        "breaking",
        u -> {
          KStream<String, String> a = u.read("a");
          probeSums(
              u,
              a.groupBy((key, value) -> "other-" + key, Grouped.as("x")),
              a.groupBy((key, value) -> "third-" + key, Grouped.as("y")));
        },
        u -> {
          KGroupedStream<String, String> grouped =
              u.read("a").groupBy((key, value) -> "other-" + key, Grouped.as("x"));
          probeSums(u, grouped, grouped);
        });
    mergeAndSplit("join", sumAndJoin(UnaryOperator.identity()), sumAndJoin(UpgradeCases::shared));
    mergeAndSplit(
        "optimised-join",
        sumAndJoin(UnaryOperator.identity()),
        optimised(sumAndJoin(UnaryOperator.identity())));
    mergeAndSplit(
        "inputs",
        u -> {
          KStream<String, String> a = rekey(u.read("a")).repartition(Repartitioned.as("x"));
          KStream<String, String> b = rekey(u.read("b")).repartition(Repartitioned.as("y"));
          u.probe("a", "a", u.sum(a.merge(b), "sums"));
        },
        u ->
            u.probe("a", "a", u.sum(shared(rekey(u.read("a")).merge(rekey(u.read("b")))), "sums")));
    add(
        "merge-shifts-a-store",
        "breaking",
        u -> sumTwice(u, rekey(u.read("a")), null),
        u -> sumTwice(u, shared(rekey(u.read("a"))), null));
  }

  /** The description shows no partition count, so Topolens is told the count in the code. */
  private void hiddenCounts() {
    Consumer<Upgrade> plain = u -> u.probe("a", "a", u.sum(rekey(u.read("a")), "sums"));
    Consumer<Upgrade> sized = u -> u.probe("a", "a", u.sum(rekey(inTwo(u.read("a"))), "sums"));
    Consumer<Upgrade> bypassed =
        u -> {
          KStream<String, String> a = u.read("a");
          inTwo(a).foreach(Parts::ignore);
          u.probe("a", "a", u.sum(rekey(a), "sums"));
        };
    String[] count = {"--partitions", "two-repartition=2"};
    add("count-dropped", "breaking", sized, plain, count);
    add("count-added", "breaking", plain, sized, count);
    add("count-bypassed", "breaking", sized, bypassed, count);
  }

  private static KStream<String, String> inTwo(KStream<String, String> stream) {
    return stream.repartition(Repartitioned.<String, String>as("two").withNumberOfPartitions(2));
  }

  private static KStream<String, String> shared(KStream<String, String> stream) {
    return stream.repartition(Repartitioned.as("both"));
  }

  private static Consumer<Upgrade> optimised(Consumer<Upgrade> body) {
    return body.andThen(u -> u.p.optimise(StreamsConfig.MERGE_REPARTITION_TOPICS));
  }

  private static void probeSums(
      Upgrade u, KGroupedStream<String, String> first, KGroupedStream<String, String> second) {
    u.probe("a", "a", first.reduce(String::concat, Materialized.as("sums")).toStream());
    u.probe("again", "a", second.reduce(String::concat, Materialized.as("more")).toStream());
  }

  private static void sumTwice(Upgrade u, KStream<String, String> keyed, String firstStore) {
    u.probe("a", "a", u.sum(keyed, firstStore));
    u.probe("again", "a", u.sum(keyed.filter(Parts::keep), "more"));
  }

  private static Consumer<Upgrade> twoSums(String first, String second) {
    return u -> {
      KStream<String, String> keyed = rekey(u.read("a"));
      probeSums(
          u,
          keyed.groupByKey(Grouped.as(first)),
          keyed.filter(Parts::keep).groupByKey(Grouped.as(second)));
    };
  }

  private static Consumer<Upgrade> twoGroupBys(String first, String second) {
    return u -> {
      KStream<String, String> a = u.read("a");
      probeSums(
          u,
          a.groupBy((key, value) -> "other-" + key, Grouped.as(first)),
          a.filter(Parts::keep).groupBy((key, value) -> "other-" + key, Grouped.as(second)));
    };
  }

  private static Consumer<Upgrade> sharedSums(String name) {
    return u -> {
      KStream<String, String> keyed = rekey(u.read("a")).repartition(Repartitioned.as(name));
      probeSums(u, keyed.groupByKey(), keyed.filter(Parts::keep).groupByKey());
    };
  }

  private static Consumer<Upgrade> sumAndJoin(UnaryOperator<KStream<String, String>> share) {
    return u -> {
      KStream<String, String> keyed = share.apply(rekey(u.read("a")));
      KTable<String, String> people = u.p.table(u.topic("b"), Materialized.as("people"));
      u.probe("again", "a", u.sum(keyed.leftJoin(people, (left, right) -> left), "more"));
      u.probe("a", "a", u.sum(keyed, "sums"));
    };
  }

  /** New records of b look up the old records of a in the table. */
  private static Consumer<Upgrade> table(boolean filtered) {
    return u -> {
      KStream<String, String> b = filtered ? u.read("b").filter(Parts::keep) : u.read("b");
      u.probe("b", "a", b.leftJoin(u.p.table(u.topic("a"), u.store(null)), BOTH));
    };
  }

  /** New records of b join the old records of a in the window. */
  private static Consumer<Upgrade> join(boolean filtered, String stores) {
    return u -> {
      KStream<String, String> b = filtered ? u.read("b").filter(Parts::keep) : u.read("b");
      StreamJoined<String, String, String> how =
          StreamJoined.as(u.pinned("StreamJoined.as", stores));
      String ours = u.pinned("Stores.persistentWindowStore", null);
      if (ours != null) {
        String theirs = u.pinned("Stores.persistentWindowStore", null);
        Duration size = HOUR.multipliedBy(2);
        how =
            StreamJoined.with(
                Stores.persistentWindowStore(ours, size, size, true),
                Stores.persistentWindowStore(theirs, size, size, true));
      }
      u.probe(
          "b", "a", b.join(u.read("a"), BOTH, JoinWindows.ofTimeDifferenceWithNoGrace(HOUR), how));
    };
  }

  private static Consumer<Upgrade> grouped(String name) {
    return u ->
        u.probe(
            "a",
            "a",
            u.read("a")
                .groupBy((key, value) -> key, Grouped.as(u.pinned("Grouped.as", name)))
                .reduce(String::concat, Materialized.as("sums"))
                .toStream());
  }

  private static Consumer<Upgrade> enriched(boolean filtered) {
    return u -> {
      KStream<String, String> a =
          (filtered ? u.read("a").filter(Parts::keep) : u.read("a")).selectKey((key, value) -> key);
      KTable<String, String> b = u.p.table(u.topic("b"), Materialized.as("people"));
      KStream<String, String> joined =
          a.leftJoin(b, (left, right) -> left, Joined.as(u.pinned("Joined.as", null)));
      u.probe(
          "a", "a", joined.groupByKey().reduce(String::concat, Materialized.as("sums")).toStream());
    };
  }
}
