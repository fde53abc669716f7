package topolens;

import static topolens.FactChange.IN;
import static topolens.FactChange.OTHER;
import static topolens.FactChange.OUT;
import static topolens.FactChange.START;
import static topolens.FactChange.of;
import static topolens.FactChange.topic;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.Suppressed.BufferConfig;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.ValueJoiner;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.WindowStore;

/** Changes of windows, joins, suppression and time. All times are in minutes. */
final class WindowChanges {
  private static final int DAY = 24 * 60;

  /** Kafka derives the retention from the window and the grace period. */
  private static final int DERIVED = 0;

  private static final ValueJoiner<String, String, String> PAIR =
      (left, right) -> left + "+" + right;

  private WindowChanges() {}

  static void addTo(List<FactChange> all) {
    addKinds(all);
    addTimes(all);
    addEmitting(all);
    addJoins(all);
  }

  /** The retention is fixed, so that the kind of window is the only change. */
  private static void addKinds(List<FactChange> all) {
    String records = "k=a@1 k=b@7 | k=c@8 k=d@9";
    List<Map.Entry<String, Consumer<Program>>> kinds =
        List.of(
            Map.entry("plain", totals(in -> in.reduce(String::concat, store(DERIVED)))),
            Map.entry("tumbling", time(tumbling(10, 10), DAY)),
            Map.entry("hopping", time(tumbling(10, 10).advanceBy(minutes(5)), DAY)),
            Map.entry("sliding", sliding(10)),
            Map.entry("session", session(10, DAY)));
    for (var from : kinds) {
      for (var to : kinds) {
        all.add(of(from.getKey() + "-to-" + to.getKey(), records, from.getValue(), to.getValue()));
      }
    }
    // A window store reads the last bytes of a long key as the window.
    all.add(
        of(
            "plain-to-tumbling-long-key",
            records.replace("k=", "customer-0000042="),
            kinds.get(0).getValue(),
            kinds.get(1).getValue()));
  }

  private static void addTimes(List<FactChange> all) {
    String open = "k=a@1 k=b@7 | k=c@8 k=d@3";
    FactChange larger =
        of("size-larger", open, time(tumbling(5, 10), DAY), time(tumbling(10, 10), DAY));
    all.add(larger);
    all.add(larger.reversed("size-smaller"));
    all.add(
        of(
            "size-larger-derived-retention",
            open,
            time(tumbling(5, 10), DERIVED),
            time(tumbling(10, 10), DERIVED)));
    all.add(of("sliding-size-larger", "k=a@1 k=b@7 | k=c@8", sliding(5), sliding(10)));
    FactChange advance =
        of(
            "advance-smaller",
            open,
            time(tumbling(20, 10).advanceBy(minutes(10)), DAY),
            time(tumbling(20, 10).advanceBy(minutes(5)), DAY));
    all.add(advance);
    all.add(advance.reversed("advance-larger"));
    FactChange gap = of("gap-larger", "k=a@1 k=b@9 | k=c@10", session(5, DAY), session(10, DAY));
    all.add(gap);
    all.add(gap.reversed("gap-smaller"));

    String late = "k=a@1 k=b@21 | k=c@22 k=d@3";
    FactChange grace =
        of("grace-longer", late, time(tumbling(10, 5), DAY), time(tumbling(10, 30), DAY));
    all.add(grace);
    all.add(grace.reversed("grace-shorter"));
    FactChange derived =
        of(
            "grace-longer-derived-retention",
            "k=a@1 k=b@11 | k=c@12",
            time(tumbling(10, 10), DERIVED),
            time(tumbling(10, 30), DERIVED));
    all.add(derived);
    all.add(derived.reversed("grace-shorter-derived-retention"));
    all.add(
        of(
            "grace-longer-other-segments",
            "k=a@1 k=b@11 | k=c@12",
            time(tumbling(10, 5), DERIVED),
            time(tumbling(10, 10), DERIVED)));
    all.add(of("grace-longer-suppressed", late + " k=e@70", untilClosed(5), untilClosed(30)));

    // RocksDB's segments are half of the retention long, but at least a minute.
    String sinceMorning = "k=z@-200 " + open;
    FactChange retention =
        of(
            "retention-longer",
            sinceMorning,
            time(tumbling(10, 10), DAY),
            time(tumbling(10, 10), 2 * DAY));
    all.add(retention);
    all.add(retention.reversed("retention-shorter"));
    all.add(of("retention-longer-one-segment", open, retention.old(), retention.updated()));
    all.add(of("retention-longer-in-memory", open, inMemory(DAY), inMemory(2 * DAY)));
    all.add(of("retention-shorter-in-memory", open, inMemory(2 * DAY), inMemory(DAY)));
    all.add(of("session-retention-longer", sinceMorning, session(10, DAY), session(10, 2 * DAY)));

    Consumer<Program> byPayload =
        p ->
            p.config.put(
                StreamsConfig.DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG, AnHourEarlier.class);
    FactChange extractor =
        of(
            "extractor-earlier",
            open,
            time(tumbling(10, 10), DERIVED),
            byPayload.andThen(time(tumbling(10, 10), DERIVED)));
    all.add(extractor);
    all.add(extractor.reversed("extractor-later"));
  }

  private static void addEmitting(List<FactChange> all) {
    FactChange emit =
        of(
            "emit-on-close",
            "k=a@1 k=b@11 k=c@21 l=d@22 | k=e@23 k=f@31 k=g@41",
            emitting(EmitStrategy.onWindowUpdate()),
            emitting(EmitStrategy.onWindowClose()));
    all.add(emit);
    all.add(emit.reversed("emit-on-update"));

    String buffered = "k=a@1 l=b@2 m=c@3 | n=d@9 o=e@40";
    Consumer<Program> unbounded = limited(20, BufferConfig.unbounded());
    FactChange shorter =
        of("suppress-shorter", buffered, unbounded, limited(5, BufferConfig.unbounded()));
    all.add(shorter);
    all.add(of("suppress-longer", buffered, unbounded, limited(35, BufferConfig.unbounded())));
    all.add(
        of(
            "suppress-buffer-emits",
            buffered,
            unbounded,
            limited(20, BufferConfig.maxRecords(2).emitEarlyWhenFull())));
    all.add(
        of(
            "suppress-buffer-shuts-down",
            buffered,
            unbounded,
            limited(20, BufferConfig.maxRecords(2).shutDownWhenFull())));
  }

  private static void addJoins(List<FactChange> all) {
    String records = "k=a@1 k=b@18 | other:k=c@20";
    all.add(of("join-unchanged", records, streamJoin(5, false), streamJoin(5, false)));
    FactChange larger =
        of("join-window-larger", records, streamJoin(5, false), streamJoin(30, false));
    all.add(larger);
    all.add(larger.reversed("join-window-smaller"));

    String unmatched = "k=a@1 other:l=b@2 | l=c@3 m=d@4 m=e@60";
    all.add(of("stream-join-inner-to-left", unmatched, streamJoin(5, false), streamJoin(5, true)));
    FactChange left = of("table-join-inner-to-left", unmatched, tableJoin(false), tableJoin(true));
    all.add(left);
    all.add(left.reversed("table-join-left-to-inner"));
  }

  private static Duration minutes(int count) {
    return Duration.ofMinutes(count);
  }

  private static TimeWindows tumbling(int size, int grace) {
    return TimeWindows.ofSizeAndGrace(minutes(size), minutes(grace));
  }

  private static <S extends StateStore> Materialized<String, String, S> store(int retention) {
    Materialized<String, String, S> store = Materialized.as("totals");
    return retention == DERIVED ? store : store.withRetention(minutes(retention));
  }

  /** Joins the values of each key, and writes each result with its window. */
  private static Consumer<Program> totals(
      Function<KGroupedStream<String, String>, KTable<?, String>> aggregation) {
    return p ->
        aggregation
            .apply(
                p.read(topic(IN, p.id)).groupByKey(Grouped.with(Serdes.String(), Serdes.String())))
            .toStream((key, total) -> show(key))
            .to(topic(OUT, p.id));
  }

  private static String show(Object key) {
    if (key instanceof Windowed<?> windowed) {
      long start = (windowed.window().start() - START) / 60_000;
      long end = (windowed.window().end() - START) / 60_000;
      return "%s[%d..%d]".formatted(windowed.key(), start, end);
    }
    return key.toString();
  }

  private static Consumer<Program> time(TimeWindows windows, int retention) {
    return totals(in -> in.windowedBy(windows).reduce(String::concat, store(retention)));
  }

  private static Consumer<Program> inMemory(int retention) {
    return totals(
        in -> {
          Materialized<String, String, WindowStore<Bytes, byte[]>> store = store(retention);
          return in.windowedBy(tumbling(10, 10))
              .reduce(String::concat, store.withStoreType(Materialized.StoreType.IN_MEMORY));
        });
  }

  private static Consumer<Program> sliding(int difference) {
    SlidingWindows windows =
        SlidingWindows.ofTimeDifferenceAndGrace(minutes(difference), minutes(10));
    return totals(in -> in.windowedBy(windows).reduce(String::concat, store(DAY)));
  }

  private static Consumer<Program> session(int gap, int retention) {
    SessionWindows windows = SessionWindows.ofInactivityGapAndGrace(minutes(gap), minutes(10));
    return totals(in -> in.windowedBy(windows).reduce(String::concat, store(retention)));
  }

  private static Consumer<Program> untilClosed(int grace) {
    return totals(
        in ->
            in.windowedBy(tumbling(10, grace))
                .reduce(String::concat, store(DAY))
                .suppress(
                    Suppressed.untilWindowCloses(BufferConfig.unbounded()).withName("final")));
  }

  private static Consumer<Program> emitting(EmitStrategy strategy) {
    Consumer<Program> promptly =
        p ->
            p.config.put(
                StreamsConfig.InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_WINDOWED_AGGREGATION, 0L);
    return promptly.andThen(
        totals(
            in ->
                in.windowedBy(tumbling(10, 0))
                    .emitStrategy(strategy)
                    .reduce(String::concat, store(DAY))));
  }

  private static Consumer<Program> limited(int time, BufferConfig<?> buffer) {
    return totals(
        in ->
            in.reduce(String::concat, store(DERIVED))
                .suppress(
                    Suppressed.<String>untilTimeLimit(minutes(time), buffer).withName("limit")));
  }

  private static Consumer<Program> streamJoin(int difference, boolean left) {
    return p -> {
      p.config.put(
          StreamsConfig.InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_OUTER_JOIN_SPURIOUS_RESULTS_FIX,
          0L);
      JoinWindows windows = JoinWindows.ofTimeDifferenceAndGrace(minutes(difference), minutes(5));
      StreamJoined<String, String, String> names =
          StreamJoined.<String, String, String>as("pairs").withName("pair");
      KStream<String, String> in = p.read(topic(IN, p.id));
      KStream<String, String> other = p.read(topic(OTHER, p.id));
      (left ? in.leftJoin(other, PAIR, windows, names) : in.join(other, PAIR, windows, names))
          .to(topic(OUT, p.id));
    };
  }

  static Consumer<Program> tableJoin(boolean left) {
    return p -> {
      KTable<String, String> table = p.table(topic(OTHER, p.id), store(DERIVED));
      KStream<String, String> in = p.read(topic(IN, p.id));
      Joined<String, String, String> name = Joined.as("pair");
      (left ? in.leftJoin(table, PAIR, name) : in.join(table, PAIR, name)).to(topic(OUT, p.id));
    };
  }

  /** Stands for an extractor that reads the time of the event, which is before the record's. */
  public static final class AnHourEarlier implements TimestampExtractor {
    @Override
    public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
      return record.timestamp() - Duration.ofHours(1).toMillis();
    }
  }
}
