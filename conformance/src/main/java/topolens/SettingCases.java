package topolens;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.UnlimitedWindows;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;

/** Programs whose internal topics depend on settings that only a snapshot shows. */
final class SettingCases {
  private static final Duration HOUR = Duration.ofHours(1);

  private SettingCases() {}

  static void addTo(Map<String, Consumer<Program>> all) {
    Map<String, String> shared =
        Map.of(
            "topic.cleanup.policy", "compact,delete",
            "topic.retention.ms", "777000000",
            "topic.min.compaction.lag.ms", "5000",
            "topic.segment.bytes", "10485760",
            "topic.compression.type", "zstd");
    Map<String, String> own =
        Map.of("retention.ms", "999000000", "min.compaction.lag.ms", "7000", "segment.ms", "60000");
    all.put("no-settings", everyStore(Map.of(), null));
    all.put("topic-settings", everyStore(shared, null));
    all.put("store-configs", everyStore(Map.of(), own));
    all.put("empty-store-configs", everyStore(Map.of(), Map.of()));
    all.put("topic-settings-and-store-configs", everyStore(shared, own));
    all.put(
        "additional-retention",
        everyStore(Map.of("windowstore.changelog.additional.retention.ms", "60000"), null));
    all.put(
        "prefix-override", everyStore(Map.of("__internal.override.topic.prefix__", "team"), null));
    all.put(
        "unlimited-window",
        p -> p.read("orders").groupByKey().windowedBy(UnlimitedWindows.of()).count());
  }

  /** Has each kind of internal topic. The stores get the configs, unless those are null. */
  private static Consumer<Program> everyStore(
      Map<String, String> settings, Map<String, String> configs) {
    return p -> {
      p.config.putAll(settings);
      var counts = Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as("counts");
      var hourly = Materialized.<String, Long, WindowStore<Bytes, byte[]>>as("hourly");
      var visits = Materialized.<String, Long, SessionStore<Bytes, byte[]>>as("visits");
      var history =
          Materialized.<String, String>as(Stores.persistentVersionedKeyValueStore("history", HOUR));
      var paid =
          StreamJoined.with(Serdes.String(), Serdes.String(), Serdes.String())
              .withStoreName("paid");
      var buffer = Suppressed.BufferConfig.unbounded();
      if (configs != null) {
        counts.withLoggingEnabled(configs);
        hourly.withLoggingEnabled(configs);
        visits.withLoggingEnabled(configs);
        history.withLoggingEnabled(configs);
        paid = paid.withLoggingEnabled(configs);
        buffer = buffer.withLoggingEnabled(configs);
      }
      var orders = p.read("orders");
      orders.groupBy((key, value) -> value, Grouped.as("by-customer")).count(counts);
      orders
          .groupByKey()
          .windowedBy(TimeWindows.ofSizeAndGrace(HOUR, Duration.ofMinutes(5)))
          .count(hourly)
          .suppress(Suppressed.untilWindowCloses(buffer).withName("final"));
      orders.groupByKey().windowedBy(SessionWindows.ofInactivityGapWithNoGrace(HOUR)).count(visits);
      orders.leftJoin(
          p.read("payments"), String::concat, JoinWindows.ofTimeDifferenceWithNoGrace(HOUR), paid);
      p.table("customers", history);
    };
  }
}
