package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOURLY;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;

/** Each cause of a repartition topic, named and unnamed, and what decides its size. */
final class RepartitionCases {
  private RepartitionCases() {}

  static void addTo(Map<String, Consumer<Program>> all) {
    addOptimiserCases(all);
    addRepartitionsInARow(all);
    all.put("group-by", p -> p.read("orders").groupBy(Parts::value).count().toStream().to("out"));
    all.put(
        "group-by-named",
        p ->
            p.read("orders")
                .groupBy(Parts::value, Grouped.as("by-customer"))
                .reduce(String::concat, Named.as("sum"), Materialized.as("spend"))
                .toStream()
                .to("out"));
    all.put(
        "flat-map",
        p ->
            p.read("clicks")
                .flatMap((k, v) -> List.of(Parts.same(k, v)))
                .groupByKey()
                .reduce(String::concat));
    all.put(
        "map-then-group-by",
        p ->
            p.read("orders")
                .map(Parts::same)
                .groupBy(Parts::value)
                .count(Materialized.as("counts")));
    all.put(
        "map-then-named-group-by",
        p ->
            p.read("orders")
                .map(Parts::same)
                .groupBy(Parts::value, Grouped.as("by-customer"))
                .count(Materialized.as("counts")));
    all.put(
        "select-key-then-map",
        p -> p.rekeyed("orders").map(Parts::same).groupByKey().count(Materialized.as("counts")));
    all.put(
        "map-then-repartition",
        p ->
            p.read("orders")
                .map(Parts::same)
                .repartition(Repartitioned.as(p.repartition("wide")))
                .to("out"));
    all.put("map-then-to", p -> p.read("orders").map(Parts::same).to("out"));
    all.put(
        "process-then-aggregate",
        p -> p.read("orders").process(Parts.Forward::new).groupByKey().count());
    all.put(
        "to-stream-with-mapper",
        p -> p.readTable("customers").toStream(Parts::value).groupByKey().count());
    all.put(
        "merge-keeps-the-flag",
        p -> p.rekeyed("customers").merge(p.read("orders")).groupByKey().count());
    all.put(
        "cogroup",
        p ->
            p.rekeyed("orders")
                .groupByKey()
                .cogroup(Parts::append)
                .cogroup(p.read("customers").groupByKey(), Parts::append)
                .aggregate(() -> ""));
    all.put(
        "cogroup-of-equal-inputs",
        p ->
            p.rekeyed("orders")
                .groupByKey()
                .cogroup(Parts::append)
                .cogroup(p.read("payments").groupByKey(), Parts::append)
                .aggregate(() -> ""));
    all.put(
        "cogroup-named",
        p ->
            p.rekeyed("orders")
                .groupByKey(Grouped.as("left"))
                .cogroup(Parts::append)
                .cogroup(p.rekeyed("refunds").groupByKey(Grouped.as("right")), Parts::append)
                .windowedBy(HOURLY)
                .aggregate(() -> "", Named.as("both"), Materialized.as("activity")));
    all.put(
        "table-group-by",
        p ->
            p.readTable("customers")
                .groupBy(Parts::same)
                .reduce(String::concat, (total, old) -> total));
    all.put(
        "table-group-by-named",
        p ->
            p.readTable("customers")
                .groupBy(Parts::same, Grouped.as("by-region-repartition"))
                .count(Named.as("count"), Materialized.as("per-region")));
    all.put("to-table", p -> p.rekeyed("orders").toTable().toStream().to("out"));
    all.put(
        "to-table-named",
        p -> p.rekeyed("orders").toTable(Named.as("latest"), Materialized.as("latest-orders")));
    all.put("repartition", p -> p.read("orders").repartition().filter(Parts::keep).to("out"));
    all.put(
        "repartition-with-a-count",
        p ->
            p.rekeyed("orders")
                .filter(Parts::keep)
                .repartition(
                    Repartitioned.<String, String>as("wide-repartition").withNumberOfPartitions(12))
                .groupByKey()
                .count(Materialized.as("counts"))
                .toStream()
                .groupBy((k, v) -> k)
                .count());
    all.put(
        "repartition-for-two-steps",
        p -> {
          KStream<String, String> keyed =
              p.rekeyed("orders").repartition(Repartitioned.as("by-customer"));
          keyed.filter(Parts::keep).groupByKey().count(Materialized.as("large-orders"));
          keyed.groupByKey().reduce(String::concat, Materialized.as("spend"));
        });
    Consumer<Program> twice =
        p -> {
          KStream<String, String> keyed = p.rekeyed("orders");
          keyed.groupByKey().count();
          keyed.filter(Parts::keep).groupByKey().reduce(String::concat);
        };
    all.put("one-key-change-twice", twice);
    all.put(
        "one-key-change-twice-optimised",
        twice.andThen(p -> p.optimise(StreamsConfig.MERGE_REPARTITION_TOPICS)));
    all.put(
        "optimiser-stops-at-map-values",
        p -> {
          KStream<String, String> keyed = p.rekeyed("orders").mapValues(v -> v);
          keyed.groupByKey().count();
          keyed.groupByKey().reduce(String::concat);
          p.optimise(StreamsConfig.OPTIMIZE);
        });
    all.put(
        "size-follows-the-largest-source",
        p ->
            p.<String, String>stream(List.of("customers", "clicks"))
                .merge(p.read("staged"))
                .groupBy(Parts::value)
                .count());
    all.put(
        "size-is-not-passed-on-after-a-join",
        p ->
            p.rekeyed("orders").join(p.readTable("customers"), BOTH).groupBy(Parts::value).count());
    all.put(
        "pattern",
        p -> p.<String, String>stream(Pattern.compile("audit\\..*")).groupBy(Parts::value).count());
    all.put(
        "through-a-topic",
        p -> {
          p.rekeyed("orders").to("staged");
          p.read("staged").groupByKey().count(Materialized.as("counts"));
        });
    all.put(
        "own-topic-named-like-an-internal-one",
        p -> {
          p.rekeyed("orders").to("own-repartition");
          p.read("own-repartition").groupByKey().count(Materialized.as("counts"));
          p.topics.put("own-repartition", "own");
        });
    all.put(
        "window-then-map",
        p ->
            p.read("clicks")
                .groupByKey()
                .windowedBy(HOURLY)
                .reduce(String::concat, Materialized.as("hourly"))
                .toStream()
                .map((window, value) -> Parts.same(window.key(), value))
                .groupByKey()
                .count(Materialized.as("hours")));
  }

  /** Cases where operators can share a repartition, or where the optimiser wrongly shares one. */
  private static void addOptimiserCases(Map<String, Consumer<Program>> all) {
    Consumer<Program> optimise = p -> p.optimise(StreamsConfig.MERGE_REPARTITION_TOPICS);
    Consumer<Program> process =
        p -> {
          KStream<String, String> keyed = p.rekeyed("orders");
          keyed.groupByKey(Grouped.as("c1")).count(Materialized.as("c1"));
          keyed
              .process(Parts.Forward::new)
              .groupByKey(Grouped.as("c2"))
              .count(Materialized.as("c2"));
        };
    all.put("key-change-then-process", process);
    all.put("key-change-then-process-optimised", process.andThen(optimise));
    all.put(
        "key-change-then-process-values",
        p -> {
          KStream<String, String> keyed =
              p.rekeyed("orders").processValues(Parts.ForwardValue::new);
          keyed.groupByKey(Grouped.as("c1")).count(Materialized.as("c1"));
          keyed.groupByKey(Grouped.as("c2")).count(Materialized.as("c2"));
        });
    all.put(
        "process-then-aggregate-optimised",
        optimise.andThen(p -> p.read("orders").process(Parts.Forward::new).groupByKey().count()));
    all.put(
        "process-then-join-optimised",
        optimise.andThen(
            p ->
                p.rekeyed("orders")
                    .process(Parts.Forward::new)
                    .join(p.readTable("payments"), BOTH)
                    .to("out")));
    all.put(
        "process-then-named-count-optimised",
        optimise.andThen(
            p ->
                p.rekeyed("orders")
                    .process(Parts.Forward::new)
                    .groupByKey()
                    .count(Named.as("count"))
                    .toStream()
                    .to("out")));
    all.put(
        "process-then-named-state",
        p -> {
          p.addStateStore(Parts.store("seen"));
          p.read("orders")
              .process(Parts.Forward::new)
              .process(Parts.Forward::new, Named.as(p.processor("once")), "seen")
              .to("out");
        });
    all.put(
        "one-key-change-for-tables-of-two-sizes",
        p -> {
          KStream<String, String> keyed = p.rekeyed("orders");
          keyed.join(p.readTable("customers"), BOTH, Joined.as(p.join("with-customer"))).to("out");
          keyed.join(p.readTable("products"), BOTH, Joined.as(p.join("with-product"))).to("out");
        });
    all.put(
        "key-change-then-merge",
        p -> {
          KStream<String, String> keyed = p.rekeyed("orders");
          keyed.groupByKey().count();
          keyed.merge(p.rekeyed("refunds")).groupByKey().count();
        });
    all.put(
        "map-then-join-of-another-size",
        p -> p.read("orders").map(Parts::same).join(p.readTable("customers"), BOTH).to("out"));
  }

  private static void addRepartitionsInARow(Map<String, Consumer<Program>> all) {
    all.put("repartition-then-group-by", p -> first(p).groupBy(Parts::value).count());
    all.put("repartition-twice", p -> first(p).selectKey(Parts::value).repartition().to("out"));
    all.put(
        "repartition-merge-then-join",
        p ->
            first(p)
                .merge(p.read("refunds"))
                .selectKey(Parts::value)
                .join(p.readTable("payments"), BOTH)
                .to("out"));
    all.put(
        "repartition-then-named-steps",
        p ->
            first(p)
                .mapValues(v -> v, Named.as("price"))
                .groupBy(Parts::value, Grouped.as("by-region"))
                .count());
    all.put(
        "repartition-then-state-then-group-by",
        p -> {
          p.addStateStore(Parts.store("seen"));
          first(p).processValues(Parts.ForwardValue::new, "seen").groupBy(Parts::value).count();
        });
    all.put(
        "repartition-for-an-output-too",
        p -> {
          KStream<String, String> keyed = first(p);
          keyed.groupBy(Parts::value).count();
          keyed.to("out");
        });
    all.put(
        "repartition-for-a-store-too",
        p -> {
          KStream<String, String> keyed = first(p);
          keyed.groupBy(Parts::value).count();
          keyed.groupByKey().count();
        });
    all.put(
        "named-to-table-then-group-by",
        p ->
            p.rekeyed("orders")
                .toTable(Named.as("latest"))
                .toStream(Named.as("changes"))
                .groupBy(Parts::value)
                .count());
  }

  private static KStream<String, String> first(Program p) {
    return p.rekeyed("orders").repartition(Repartitioned.as(p.repartition("first")));
  }
}
