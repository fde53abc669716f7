package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOUR;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.TimeWindows;

/** Changes of topology to try on a streams group. */
final class ProtocolCases {
  private ProtocolCases() {}

  record Change(String id, Consumer<Program> old, Consumer<Program> updated) {}

  private static final Consumer<Program> COPY = p -> p.read("orders").to("staged");
  private static final Consumer<Program> COUNT = p -> count(p.read("orders"), "totals");
  private static final Consumer<Program> TWO_INPUTS =
      p -> count(p.stream(List.of("orders", "payments")), "totals");
  private static final Consumer<Program> SECOND = p -> p.read("products").to("retries");
  private static final Consumer<Program> GLOBAL =
      p -> p.globalTable("rates", Materialized.as("rates"));

  /** Changes that describe() shows. */
  static final List<Change> SHOWN =
      List.of(
          new Change("unchanged", COUNT, COUNT),
          new Change("input-added", COUNT, TWO_INPUTS),
          new Change("input-removed", TWO_INPUTS, COUNT),
          new Change("input-replaced", COUNT, p -> count(p.read("payments"), "totals")),
          new Change(
              "source-split",
              TWO_INPUTS,
              p -> count(p.read("payments").merge(p.read("orders")), "totals")),
          new Change("sub-topology-added", COUNT, COUNT.andThen(SECOND)),
          new Change("sub-topology-removed", COUNT.andThen(SECOND), COUNT),
          new Change("sub-topologies-renumbered", COUNT.andThen(SECOND), SECOND.andThen(COUNT)),
          new Change("store-added", COPY, COUNT),
          new Change("store-removed", COUNT, COPY),
          new Change("store-renamed", COUNT, p -> count(p.read("orders"), "sums")),
          new Change("repartition-added", COUNT, regrouped("by-value")),
          new Change("repartition-removed", regrouped("by-value"), COUNT),
          new Change("repartition-renamed", regrouped("by-value"), regrouped("by-customer")),
          new Change(
              "step-crosses-repartition",
              p ->
                  p.read("orders")
                      .mapValues(v -> v)
                      .repartition(Repartitioned.as("r"))
                      .to("staged"),
              p ->
                  p.read("orders")
                      .repartition(Repartitioned.as("r"))
                      .mapValues(v -> v)
                      .to("staged")),
          new Change(
              "output-added",
              COPY,
              p -> {
                KStream<String, String> orders = p.read("orders");
                orders.to("staged");
                orders.to("retries");
              }),
          new Change("output-changed", COPY, p -> p.read("orders").to("retries")),
          new Change(
              "stateless-step-added",
              COUNT,
              p -> count(p.read("orders").filter(Parts::keep), "totals")),
          new Change(
              "stateless-step-renames-store",
              p -> p.read("orders").groupByKey().count(),
              p -> p.read("orders").filter(Parts::keep).groupByKey().count()),
          new Change("global-store-added-last", COUNT, COUNT.andThen(GLOBAL)),
          new Change("global-store-added-first", COUNT, GLOBAL.andThen(COUNT)),
          new Change("global-store-removed-last", COUNT.andThen(GLOBAL), COUNT),
          new Change(
              "merge-becomes-join",
              p ->
                  p.read("orders")
                      .merge(
                          p.<String, String>table("payments", Materialized.as("paid")).toStream())
                      .to("staged"),
              p ->
                  p.read("orders")
                      .join(p.<String, String>table("payments", Materialized.as("paid")), BOTH)
                      .to("staged")),
          new Change(
              "pattern-source", COUNT, p -> count(p.stream(Pattern.compile("orders")), "totals")));

  /** Changes that leave describe() as it was, and that the group refuses. */
  static final List<Change> HIDDEN =
      List.of(
          new Change("window-resized", windowed(HOUR), windowed(HOUR.multipliedBy(2))),
          new Change(
              "topic-config-set",
              COUNT,
              COUNT.andThen(p -> p.config.put("topic.segment.ms", "600000"))),
          new Change(
              "replication-factor-set",
              COUNT,
              COUNT.andThen(p -> p.config.put("replication.factor", 1))));

  private static void count(KStream<String, String> stream, String store) {
    stream.groupByKey().count(Materialized.as(store));
  }

  private static Consumer<Program> regrouped(String name) {
    return p ->
        p.read("orders").groupBy(Parts::value, Grouped.as(name)).count(Materialized.as("totals"));
  }

  private static Consumer<Program> windowed(Duration size) {
    return p ->
        p.read("orders")
            .groupByKey()
            .windowedBy(TimeWindows.ofSizeWithNoGrace(size))
            .count(Materialized.as("totals"));
  }
}
