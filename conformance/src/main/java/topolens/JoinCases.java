package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOUR;
import static topolens.Parts.MINUTE;
import static topolens.Parts.NEAR;

import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.state.Stores;

/** Each kind of join, with its stores and its requirements for partition counts. */
final class JoinCases {
  private JoinCases() {}

  static void addTo(Map<String, Consumer<Program>> all) {
    all.put("stream-join", p -> p.read("orders").join(p.read("payments"), BOTH, NEAR).to("out"));
    all.put(
        "stream-left-join",
        p -> p.rekeyed("orders").leftJoin(p.read("clicks"), BOTH, NEAR).to("out"));
    all.put(
        "stream-outer-join",
        p -> p.rekeyed("orders").outerJoin(p.rekeyed("clicks"), BOTH, NEAR).to("out"));
    all.put(
        "stream-outer-join-named",
        p ->
            p.rekeyed("customers")
                .outerJoin(
                    p.rekeyed("clicks"),
                    BOTH,
                    NEAR,
                    StreamJoined.<String, String, String>as("visits").withName("match"))
                .to("out"));
    all.put(
        "stream-left-join-named-old-windows",
        p ->
            p.read("orders")
                .leftJoin(p.read("payments"), BOTH, JoinWindows.of(MINUTE), StreamJoined.as("paid"))
                .to("out"));
    all.put(
        "stream-left-join-unlogged",
        p ->
            p.read("orders")
                .leftJoin(
                    p.read("payments"),
                    BOTH,
                    NEAR,
                    StreamJoined.<String, String, String>as("paid").withLoggingDisabled())
                .to("out"));
    all.put(
        "stream-join-with-own-stores",
        p -> {
          p.ownJoinStores.add("ours");
          p.ownJoinStores.add("theirs");
          p.read("orders")
              .join(
                  p.read("payments"),
                  BOTH,
                  NEAR,
                  StreamJoined.<String, String, String>with(
                      Stores.inMemoryWindowStore(
                          "ours", MINUTE.multipliedBy(3), MINUTE.multipliedBy(2), true),
                      Stores.inMemoryWindowStore(
                          "theirs", MINUTE.multipliedBy(3), MINUTE.multipliedBy(2), true)))
              .to("out");
        });
    Consumer<Program> self =
        p -> {
          KStream<String, String> clicks = p.read("clicks");
          clicks.join(clicks, BOTH, NEAR).to("out");
        };
    all.put("self-join", self);
    all.put(
        "self-join-optimised", self.andThen(p -> p.optimise(StreamsConfig.SINGLE_STORE_SELF_JOIN)));
    all.put(
        "stream-table-join",
        p -> p.rekeyed("orders").mapValues(v -> v).join(p.readTable("customers"), BOTH).to("out"));
    all.put(
        "stream-table-join-named",
        p ->
            p.rekeyed("products")
                .leftJoin(
                    p.table(
                        "customers",
                        Consumed.<String, String>as("people"),
                        Materialized.as("people-store")),
                    BOTH,
                    Joined.as(p.join("enrich")))
                .to("out"));
    for (String name : new String[] {null, "late"}) {
      all.put(
          name == null ? "stream-table-join-with-grace" : "stream-table-join-with-grace-named",
          p ->
              p.read("orders")
                  .join(
                      p.table(
                          "payments",
                          Materialized.<String, String>as(
                              Stores.persistentVersionedKeyValueStore("history", HOUR))),
                      BOTH,
                      Joined.<String, String, String>as(name == null ? null : p.join(name))
                          .withGracePeriod(MINUTE))
                  .to("out"));
    }
    all.put(
        "table-join",
        p -> p.readTable("customers").join(p.readTable("accounts"), BOTH).toStream().to("out"));
    all.put(
        "table-outer-join-named",
        p ->
            p.rekeyed("orders")
                .toTable()
                .outerJoin(
                    p.readTable("accounts"), BOTH, Named.as("both"), Materialized.as("joined")));
    all.put(
        "table-join-with-a-generated-store",
        p ->
            p.readTable("customers")
                .leftJoin(
                    p.readTable("accounts"),
                    BOTH,
                    Materialized.with(Serdes.String(), Serdes.String()))
                .groupBy(Parts::same)
                .count());
    all.put(
        "foreign-key-join-unnamed",
        p ->
            p.readTable("orders")
                .join(p.readTable("customers"), (String v) -> v, BOTH)
                .toStream()
                .to("out"));
    all.put(
        "foreign-key-joins-chained",
        p ->
            p.readTable("products")
                .leftJoin(p.readTable("orders"), (String v) -> v, BOTH)
                .join(p.readTable("customers"), (String v) -> v, BOTH, Materialized.as("result")));
    all.put(
        "foreign-key-join-then-group-by",
        p ->
            p.readTable("products")
                .join(p.readTable("orders"), (String v) -> v, BOTH)
                .groupBy(Parts::same)
                .count());
    all.put(
        "global-join-keeps-the-flag",
        p ->
            p.rekeyed("orders")
                .leftJoin(p.<String, String>globalTable("customers"), Parts::value, BOTH)
                .groupByKey()
                .count());
    all.put(
        "global-join-only",
        p ->
            p.read("orders")
                .join(p.<String, String>globalTable("customers"), Parts::value, BOTH)
                .to("out"));
    all.put(
        "join-after-suppress",
        p ->
            p.rekeyed("orders")
                .join(
                    p.read("customers")
                        .groupByKey()
                        .reduce(String::concat)
                        .suppress(
                            Suppressed.untilTimeLimit(MINUTE, Suppressed.BufferConfig.unbounded())),
                    BOTH)
                .to("out"));
    all.put(
        "join-after-cogroup",
        p ->
            p.rekeyed("orders")
                .join(
                    p.read("customers").groupByKey().cogroup(Parts::append).aggregate(() -> ""),
                    BOTH)
                .to("out"));
    all.put(
        "second-join-reuses-a-repartition",
        p -> {
          KStream<String, String> keyed = p.rekeyed("orders");
          keyed.join(p.readTable("customers"), BOTH).to("out");
          keyed.join(p.readTable("products"), BOTH).to("out");
        });
    all.put(
        "join-takes-the-explicit-count",
        p ->
            p.rekeyed("orders")
                .join(p.read("clicks").repartition(Repartitioned.numberOfPartitions(5)), BOTH, NEAR)
                .to("out"));
    all.put(
        "mismatch-without-a-repartition",
        p -> p.read("orders").join(p.readTable("customers"), BOTH).to("out"));
    all.put(
        "mismatch-with-a-repartition",
        p -> p.read("orders").join(p.readTable("customers"), BOTH).groupBy(Parts::value).count());
    all.put(
        "mismatch-with-an-explicit-count",
        p ->
            p.read("orders")
                .repartition(Repartitioned.numberOfPartitions(5))
                .join(p.readTable("customers"), BOTH)
                .to("out"));
    all.put(
        "processor-shares-a-table-store",
        p -> {
          p.table("customers", Materialized.as("people"));
          p.rekeyed("orders")
              .repartition(Repartitioned.as("by-customer"))
              .processValues(Parts.ForwardValue::new, Named.as(p.processor("look-up")), "people")
              .to("out");
        });
    all.put(
        "mismatch-all-named",
        p ->
            p.stream("orders", Consumed.<String, String>as("read-orders"))
                .join(
                    p.table(
                        "customers",
                        Consumed.<String, String>as("people"),
                        Materialized.as("people-store")),
                    BOTH,
                    Joined.as(p.join("enrich")))
                .to("out", Produced.as("write")));
  }
}
