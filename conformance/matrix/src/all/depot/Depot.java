package depot;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.apache.kafka.streams.kstream.Suppressed.BufferConfig.maxBytes;
import static org.apache.kafka.streams.kstream.Suppressed.BufferConfig.maxRecords;
import static org.apache.kafka.streams.kstream.Suppressed.BufferConfig.unbounded;

import depot.Formats.Json;
import depot.Model.Load;
import depot.Model.Parcel;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.*;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;

/**
 * Uses every operator. The comments that start with ">" say what the next line of code makes, and
 * were written from that code. expected_test.go explains them.
 */
public final class Depot {
  static final Serde<String> TEXT = Serdes.String();
  static final Serde<Parcel> PARCEL = new Json<>(Parcel.class);
  static final Serde<Load> LOAD = new Json<>(Load.class);

  private Depot() {}

  public static Topology build(Properties settings) {
    StreamsBuilder builder = new StreamsBuilder();
    // > makes source
    // > source: call = stream; key.serde = StringDeserializer; value.serde = Formats$Json
    // > source: value.library = com.fasterxml.jackson.databind; key.library = absent
    // > source: timestamp.extractor = FailOnInvalidTimestamp; offset.reset = none
    KStream<String, Parcel> parcels = builder.stream("parcels");
    stateless(builder, parcels);
    aggregations(parcels);
    windows(parcels);
    streamJoins(builder);
    tables(builder, parcels);
    Since36.add(builder);
    Major.add(builder);
    Topology topology = builder.build(settings);
    Shelves.add(topology);
    return topology;
  }

  private static void stateless(StreamsBuilder builder, KStream<String, Parcel> parcels) {
    KStream<String, String> ids =
        parcels
            // > makes filter
            // > filter: call = filter
            .filter((key, parcel) -> parcel != null, Named.as("present"))
            // > makes filter
            // > filter: call = filterNot
            .filterNot((key, parcel) -> parcel.grams() < 0)
            // > makes peek
            .peek((key, parcel) -> {}, Named.as("looked-at"))
            // > makes flatMapValues
            .flatMapValues(parcel -> List.of(parcel), Named.as("unpacked"))
            // > makes mapValues
            .mapValues(Parcel::id, Named.as("ids"))
            // > makes map
            .map((key, id) -> KeyValue.pair(id, key), Named.as("swapped"))
            // > makes flatMap
            .flatMap((id, key) -> List.of(KeyValue.pair(key, id)))
            // > makes selectKey
            .selectKey((key, id) -> id, Named.as("by-id"));
    // > makes foreach
    ids.foreach((key, id) -> {}, Named.as("ignored"));
    // > makes filter
    KStream<String, String> never = ids.filter((key, id) -> false);
    // > makes print
    never.print(Printed.toSysOut());
    Map<String, KStream<String, String>> sizes =
        // > makes split
        ids.split(Named.as("size-"))
            // > makes branch
            .branch((key, id) -> id.length() < 3, Branched.as("short"))
            // > makes branch
            .defaultBranch(Branched.as("long"));
    // > makes merge
    KStream<String, String> all = sizes.get("size-short").merge(sizes.get("size-long"));
    Repartitioned<String, String> spread =
        Repartitioned.with(TEXT, TEXT).withName("spread").withNumberOfPartitions(12);
    // > makes null-key filter, sink, source
    // > sink: call = repartition; value.serde = absent
    // > topic spread-repartition: partitions = 12; partitioner = Major$ByLength
    // > topic spread-repartition: value.serde = StringSerializer; value.type = String
    KStream<String, String> even = all.repartition(spread.withStreamPartitioner(Major.BY_LENGTH));
    // > makes mapValues
    KStream<String, Model.Van> vans = ids.mapValues(Model.Van::new);
    // Only the records show this type.
    // > makes null-key filter, sink, source
    // > topic: value.serde = Formats$anyJson$anonymous; value.type = Model$Van
    vans.repartition(Repartitioned.with(TEXT, Formats.anyJson()));
    // > makes sink
    // > sink: call = to; partitioner = Major$ByLength; value.serde = StringSerializer
    even.to("ids", Produced.with(TEXT, TEXT, Major.BY_LENGTH));

    Consumed<String, Parcel> scanned =
        Consumed.with(TEXT, PARCEL, new Parts.ScanTime(), Topology.AutoOffsetReset.LATEST);
    // > makes source
    // > source: timestamp.extractor = Parts$ScanTime; offset.reset = latest
    // > source: copartition = absent; value.serde = Formats$Json
    KStream<String, Parcel> scans = builder.stream(Pattern.compile("scans-.*"), scanned);
    // > makes sink
    // > sink: partitioner = none; key.serde = StringSerializer; value.serde = Formats$Json
    scans.to((key, parcel, context) -> "routed-" + parcel.state());
  }

  private static void aggregations(KStream<String, Parcel> parcels) {
    KGroupedStream<String, Parcel> grouped = parcels.groupByKey();
    // > makes aggregate
    // > aggregate: call = count; window = none; emit = absent
    // > store: kind = key-value; engine = rocksdb; format = timestamped; caching = true
    // > store: logging = true; source.topic = none; key.serde = StringSerializer
    // > store: key.type = String; value.serde = LongSerializer; value.type = Long
    grouped.count();
    Materialized<String, Parcel, KeyValueStore<Bytes, byte[]>> last =
        Materialized.<String, Parcel>as(Stores.persistentKeyValueStore("last"))
            .withCachingDisabled()
            .withLoggingEnabled(Map.of("segment.ms", "60000", "password", Main.SECRET));
    // > makes reduce
    // > store: format = plain; caching = false; changelog.segment.ms = 60000
    // > store: changelog.password = absent; value.serde = Formats$Json; value.type = Model$Parcel
    grouped.reduce((old, parcel) -> parcel, Named.as("latest"), last);

    // > makes selectKey
    // > selectKey: call = groupBy
    KGroupedStream<String, Parcel> byId = parcels.groupBy((key, p) -> p.id(), Grouped.as("ided"));
    // The optimiser replaces the repartitions of the next two lines with one.
    // > makes null-key filter, sink, source, aggregate
    // > aggregate: call = aggregate
    // > topic ided-repartition: partitions = none; partitioner = none; key.type = String
    // > topic ided-repartition: value.serde = Formats$Json; value.type = Model$Parcel
    // > store: value.type = Model$Load; value.library = com.fasterxml.jackson.databind
    byId.aggregate(Load::new, (id, p, load) -> load.add(p), Materialized.with(TEXT, LOAD));
    // > makes aggregate
    // > store: engine = lru
    byId.count(Materialized.as(Stores.lruMap("recent", 100)));

    CogroupedKStream<String, Load> both = grouped.cogroup((key, p, load) -> load.add(p));
    // > makes cogroup, cogroup merge
    // > cogroup: window = none
    both.aggregate(Load::new, Named.as("together"), Materialized.with(TEXT, LOAD));
    // > window
    var hourly = both.windowedBy(TimeWindows.ofSizeWithNoGrace(ofMinutes(60)));
    // > makes cogroup, cogroup merge
    // > cogroup: window = tumbling; window.size.ms = 3600000; grace.ms = 0
    // > store: kind = window; value.type = Model$Load
    hourly.aggregate(Load::new, Materialized.with(TEXT, LOAD));
  }

  private static void windows(KStream<String, Parcel> parcels) {
    KGroupedStream<String, Parcel> grouped = parcels.groupByKey(Grouped.with(TEXT, PARCEL));
    grouped
        // > window
        .windowedBy(TimeWindows.ofSizeAndGrace(ofMinutes(5), ofMinutes(1)))
        // > makes aggregate
        // > aggregate: window = tumbling; window.size.ms = 300000; window.advance.ms = 300000
        // > aggregate: grace.ms = 60000; emit = on-update
        // > store: kind = window; retention.ms = 360000; window.size.ms = 300000
        // > store: duplicates = false; format = timestamped; key.serde = StringSerializer
        .count(Materialized.as("per-five-minutes"))
        // > makes suppress
        // > suppress: suppress = until-window-closes; suppress.buffer = unbounded
        // > store: kind = buffer; engine = in-memory; caching = false; logging = true
        // > store: key.serde = TimeWindowedSerializer(StringSerializer); key.type = String
        // > store: value.serde = LongSerializer
        .suppress(Suppressed.untilWindowCloses(unbounded()))
        // > makes toStream, selectKey
        .toStream((window, count) -> window.key())
        // > makes sink
        .to("counts", Produced.with(TEXT, Serdes.Long()));
    Materialized<String, Parcel, WindowStore<Bytes, byte[]>> kept = Materialized.as("hops");
    grouped
        // > window
        .windowedBy(TimeWindows.ofSizeWithNoGrace(ofMinutes(10)).advanceBy(ofMinutes(2)))
        // > makes reduce
        // > reduce: window = hopping; window.size.ms = 600000; window.advance.ms = 120000
        // > store: retention.ms = 7200000; logging = false
        .reduce((old, p) -> p, kept.withRetention(ofMinutes(120)).withLoggingDisabled())
        // > makes suppress
        // > suppress: suppress = until-time-limit; suppress.time.ms = 30000
        // > suppress: suppress.buffer = records 1000, emit
        // > store: value.type = Model$Parcel
        .suppress(Suppressed.untilTimeLimit(ofSeconds(30), maxRecords(1000)));
    grouped
        // > window
        .windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(ofSeconds(20), ofSeconds(3)))
        // > makes aggregate
        // > aggregate: window = sliding; window.size.ms = 20000; grace.ms = 3000
        // > store: kind = window; retention.ms = 43000; window.size.ms = 20000
        .count()
        // > makes suppress
        // > suppress: suppress.buffer = bytes 40960, shut-down
        .suppress(Suppressed.untilWindowCloses(maxBytes(40960).shutDownWhenFull()));
    Materialized<String, Long, SessionStore<Bytes, byte[]>> inMemory =
        Materialized.as(Stores.inMemorySessionStore("visits", ofMinutes(90)));
    grouped
        // > window
        .windowedBy(SessionWindows.ofInactivityGapAndGrace(ofMinutes(15), ofSeconds(5)))
        // > makes aggregate
        // > aggregate: window = session; window.gap.ms = 900000; grace.ms = 5000
        // > aggregate: window.size.ms = absent
        // > store: kind = session; engine = in-memory; retention.ms = 5400000; format = plain
        .count(inMemory);
    grouped
        // > window
        .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(ofMinutes(1)))
        // > makes reduce
        // > store: kind = session; engine = rocksdb; retention.ms = 60000; format = plain
        // > store: value.serde = Formats$Json; value.type = Model$Parcel; caching = true
        .reduce((old, parcel) -> parcel);
    grouped
        // > window
        .windowedBy(UnlimitedWindows.of())
        // > makes aggregate
        // > aggregate: window = unlimited; grace.ms = 0
        .count();
  }

  private static void streamJoins(StreamsBuilder builder) {
    // > makes source
    // > source: copartition = a-sent
    KStream<String, Parcel> sent = builder.stream("sent", Consumed.as("a-sent"));
    // > makes source
    // > source: copartition = a-sent
    var signed = builder.stream("signed", Consumed.with(TEXT, TEXT).withName("b-signed"));
    JoinWindows window = Since36.joinWindows(ofSeconds(10), ofSeconds(1)).after(ofSeconds(40));
    StreamJoined<String, Parcel, String> serdes = StreamJoined.with(TEXT, null, TEXT);
    // > makes join window, join window, window join, window join, merge
    // > window join: join = inner; window = join; window.before.ms = 10000
    // > window join: window.after.ms = 40000; grace.ms = 1000
    // > store: kind = window; duplicates = true; format = plain; caching = false
    // > store: retention.ms = 51000; window.size.ms = 50000
    // > store paid-this-join-store: value.serde = Formats$Json; value.type = Model$Parcel
    // > store paid-other-join-store: value.serde = StringSerializer; value.type = String
    sent.join(signed, (parcel, name) -> name, window, serdes.withStoreName("paid"));
    // > makes join window, join window, window join, outer window join, merge
    // > window join: join = left; window.before.ms = 10000
    // > outer window join: join = left; window.before.ms = 10000; window.after.ms = 40000
    sent.leftJoin(signed, (parcel, name) -> name, window, serdes.withStoreName("d"));
    // > makes join window, join window, outer window join, outer window join, merge
    // > outer window join: join = outer; call = outerJoin
    sent.outerJoin(signed, (parcel, name) -> name, window, serdes.withName("any"));
  }

  private static void tables(StreamsBuilder builder, KStream<String, Parcel> parcels) {
    // > makes source, table
    // > store: source.topic = owners; logging = false; value.serde = StringSerializer
    KTable<String, String> owners = builder.table("owners", Consumed.with(TEXT, TEXT));
    // > makes toTable
    // > store: source.topic = none; logging = true; value.type = Model$Parcel
    KTable<String, Parcel> stock = parcels.toTable(Named.as("stock"), Materialized.as("stocked"));
    // > makes source, table
    // > table: call = globalTable
    // > store: source.topic = depots; logging = false; value.type = Model$Parcel
    GlobalKTable<String, Parcel> depots = builder.globalTable("depots");
    // > makes join
    // > join: join = inner; grace.ms = none
    parcels.join(owners, (parcel, owner) -> owner, Joined.as("owned"));
    // > makes leftJoin
    // > leftJoin: join = left
    parcels.leftJoin(owners, (parcel, owner) -> owner);
    // > makes global join
    // > global join: join = inner
    parcels.join(depots, (key, parcel) -> key, (parcel, depot) -> parcel);
    // > makes global join
    // > global join: join = left
    parcels.leftJoin(depots, (key, parcel) -> key, (parcel, depot) -> parcel);
    // > makes table join, table join, table join merge
    // > table join: join = inner
    stock.join(owners, (parcel, owner) -> owner, Named.as("known"));
    // > makes table join, table join, table join merge
    // > table join: join = left
    stock.leftJoin(owners, (parcel, owner) -> owner);
    // > makes table join, table join, table join merge
    // > table join: join = outer
    stock.outerJoin(owners, (parcel, owner) -> owner);
    // > makes FK subscribe, sink, source, FK receive, FK lookup, FK lookup
    // > makes sink, source, FK resolve, FK result
    // > FK subscribe: join = left
    // > topic: partitions = none; partitioner = none; key.serde = StringSerializer
    // > topic: value.type = String
    // > store: value.serde = SubscriptionWrapperSerializer(StringSerializer); format = timestamped
    stock.leftJoin(owners, Parcel::id, (parcel, owner) -> owner);

    KGroupedTable<String, Long> weights =
        stock
            // > makes table filter
            .filter((key, parcel) -> parcel.grams() > 0, Named.as("weighed"))
            // > makes table mapValues
            .mapValues(Parcel::grams)
            // > makes table transformValues
            .transformValues(Unchanged::new)
            // > makes table groupBy
            .groupBy(
                (key, grams) -> KeyValue.pair("all", grams), Grouped.with(TEXT, Serdes.Long()));
    // > makes sink, source, table aggregate
    // > topic: value.serde = ChangedSerializer(LongSerializer); value.type = Long
    weights.count();
    // > makes table groupBy
    KGroupedTable<String, Parcel> regrouped = stock.groupBy(KeyValue::pair);
    // > makes sink, source, table reduce
    // > topic: value.serde = ChangedSerializer(Formats$Json); value.type = Model$Parcel
    regrouped.reduce((old, parcel) -> parcel, (old, parcel) -> old);
  }

  static class Unchanged<V> implements ValueTransformerWithKey<String, V, V> {
    @Override
    public void init(org.apache.kafka.streams.processor.ProcessorContext context) {}

    @Override
    public V transform(String key, V value) {
      return value;
    }

    @Override
    public void close() {}
  }
}
