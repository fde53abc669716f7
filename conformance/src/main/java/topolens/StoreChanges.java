package topolens;

import static topolens.FactChange.IN;
import static topolens.FactChange.OUT;
import static topolens.FactChange.of;
import static topolens.FactChange.topic;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.ValueAndTimestamp;

/** Changes of how a key-value store is kept and logged. */
final class StoreChanges {
  private static final String RECORDS = "k=a@1 k=b@2 | k=c@3";
  private static final String STORE = "totals";
  private static final Consumer<Program> DEFAULT = totals(StoreChanges::store);

  private StoreChanges() {}

  static void addTo(List<FactChange> all) {
    addBoth(all, "logging-off", "logging-on", DEFAULT, totals(() -> store().withLoggingDisabled()));
    addBoth(
        all,
        "caching-off",
        "caching-on",
        cached(DEFAULT),
        cached(totals(() -> store().withCachingDisabled())));
    addBoth(
        all,
        "rocksdb-to-memory",
        "memory-to-rocksdb",
        DEFAULT,
        totals(() -> Materialized.as(Stores.inMemoryKeyValueStore(STORE))));
    addBoth(
        all,
        "key-value-to-versioned",
        "versioned-to-key-value",
        DEFAULT,
        totals(
            () ->
                Materialized.as(
                    Stores.persistentVersionedKeyValueStore(STORE, Duration.ofDays(1)))));
    addBoth(all, "store-plain-to-timestamped", "store-timestamped-to-plain", own(false), own(true));
    addBoth(
        all,
        "supplier-plain-to-timestamped",
        "supplier-timestamped-to-plain",
        totals(() -> Materialized.as(Stores.persistentKeyValueStore(STORE))),
        DEFAULT);
    Release.storeWithHeaders(STORE)
        .ifPresent(
            headers ->
                addBoth(
                    all,
                    "store-timestamped-to-headers",
                    "store-headers-to-timestamped",
                    DEFAULT,
                    totals(() -> Materialized.as(headers))));
    addBoth(
        all,
        "exactly-once-on",
        "exactly-once-off",
        DEFAULT,
        with(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2));

    all.add(of("changelog-config", RECORDS, lagging("1000"), lagging("2000")));
    all.add(of("topic-setting", RECORDS, DEFAULT, with("topic.min.compaction.lag.ms", "2000")));
    Consumer<Program> prefix =
        p -> p.config.put(StreamsConfig.InternalConfig.TOPIC_PREFIX_ALTERNATIVE, p.id + "-v2");
    all.add(of("topic-prefix", RECORDS, DEFAULT, prefix.andThen(DEFAULT)));

    Consumer<Program> lookup = WindowChanges.tableJoin(true);
    Consumer<Program> reuse = p -> p.optimise(StreamsConfig.REUSE_KTABLE_SOURCE_TOPICS);
    FactChange on = of("source-reuse-on", "other:k=a@1 | k=b@2", lookup, reuse.andThen(lookup));
    all.add(on);
    all.add(on.reversed("source-reuse-off"));
  }

  private static void addBoth(
      List<FactChange> all,
      String there,
      String back,
      Consumer<Program> one,
      Consumer<Program> other) {
    all.add(of(there, RECORDS, one, other));
    all.add(of(back, RECORDS, other, one));
  }

  private static Materialized<String, String, KeyValueStore<Bytes, byte[]>> store() {
    return Materialized.as(STORE);
  }

  private static Consumer<Program> totals(
      Supplier<Materialized<String, String, KeyValueStore<Bytes, byte[]>>> store) {
    return p ->
        p.read(topic(IN, p.id))
            .groupByKey()
            .reduce(String::concat, store.get())
            .toStream()
            .to(topic(OUT, p.id));
  }

  private static Consumer<Program> with(String setting, String value) {
    return DEFAULT.andThen(p -> p.config.put(setting, value));
  }

  private static Consumer<Program> cached(Consumer<Program> version) {
    return version.andThen(
        p -> p.config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 1 << 20));
  }

  private static Consumer<Program> lagging(String milliseconds) {
    return totals(() -> store().withLoggingEnabled(Map.of("min.compaction.lag.ms", milliseconds)));
  }

  /** The same totals, from a processor with its own store. */
  private static Consumer<Program> own(boolean timestamped) {
    return p -> {
      p.addStateStore(
          timestamped
              ? Stores.timestampedKeyValueStoreBuilder(
                  Stores.persistentTimestampedKeyValueStore(STORE),
                  Serdes.String(),
                  Serdes.String())
              : Stores.keyValueStoreBuilder(
                  Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.String()));
      p.read(topic(IN, p.id)).process(() -> new Append(timestamped), STORE).to(topic(OUT, p.id));
    };
  }

  private static final class Append extends ContextualProcessor<String, String, String, String> {
    private final boolean timestamped;

    Append(boolean timestamped) {
      this.timestamped = timestamped;
    }

    @Override
    public void process(Record<String, String> record) {
      KeyValueStore<String, Object> store = context().getStateStore(STORE);
      Object stored = store.get(record.key());
      Object before = stored instanceof ValueAndTimestamp<?> both ? both.value() : stored;
      String total = (before == null ? "" : before) + record.value();
      store.put(
          record.key(), timestamped ? ValueAndTimestamp.make(total, record.timestamp()) : total);
      context().forward(record.withValue(total));
    }
  }
}
