package depot;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import depot.Model.Parcel;
import java.time.Duration;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.*;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.Stores;

/** The operators and stores that Kafka 3.0 does not have. */
final class Since36 {
  private Since36() {}

  // With these windows, a left join keeps its unmatched records in a third store.
  // > store d-left-shared-join-store: key.type = String; value.type = Model$Parcel | String
  // > store d-left-shared-join-store: value.serde = LeftOrRightValueSerializer(Formats$Json,
  // >   StringSerializer)
  static JoinWindows joinWindows(Duration difference, Duration grace) {
    return JoinWindows.ofTimeDifferenceAndGrace(difference, grace);
  }

  static void add(StreamsBuilder builder) {
    // > makes source
    KStream<String, Parcel> returns = builder.stream("returns");
    // > makes processValues
    returns.processValues(Ignore::new, Named.as("checked"));
    // > makes process
    // > process: call = process
    returns.process(() -> new Parts.Keep<Parcel>("rates", null));
    returns
        .groupByKey()
        // > window
        .windowedBy(TimeWindows.ofSizeWithNoGrace(ofMinutes(1)))
        .emitStrategy(EmitStrategy.onWindowClose())
        // > makes aggregate
        // > aggregate: emit = on-window-close; window = tumbling
        // > store: kind = window; engine = rocksdb; retention.ms = 60000
        .count();

    var history = Stores.persistentVersionedKeyValueStore("prices", ofMinutes(30));
    // > makes source, table
    // > store: kind = versioned; retention.ms = 1800000; engine = rocksdb; caching = false
    // > store: format = timestamped; value.serde = Formats$Json; value.type = Model$Parcel
    KTable<String, Parcel> prices = builder.table("prices", Materialized.as(history));
    Joined<String, Parcel, Parcel> late = Joined.as("priced");
    // > makes join
    // > join: grace.ms = 7000
    // > store: kind = buffer; engine = rocksdb; value.type = Model$Parcel
    returns.join(prices, (parcel, price) -> parcel, late.withGracePeriod(ofSeconds(7)));

    // > makes source, table
    KTable<String, Parcel> boxes = builder.table("boxes");
    TableJoined<String, String> byLength = TableJoined.<String, String>as("boxed");
    TableJoined<String, String> joined = byLength.withOtherPartitioner(new Major.ByLength<>());
    // > makes FK subscribe, sink, source, FK receive, FK lookup, FK lookup
    // > makes sink, source, FK resolve, FK result
    // > FK resolve: join = inner
    // > topic boxed-subscription-registration-topic: partitioner = Major$ByLength
    // > topic boxed-subscription-response-topic: partitioner = none; value.type = Model$Parcel
    boxes.join(prices, Parcel::id, (box, price) -> box, joined);

    // > makes source
    KStream<String, Parcel> pairs = builder.stream("pairs");
    JoinWindows near = JoinWindows.ofTimeDifferenceAndGrace(ofSeconds(4), ofSeconds(2));
    // The optimiser keeps one of the two stores, and joins in the merge.
    // > makes join window, merge
    // > merge: join = inner; window.before.ms = 1000; window.after.ms = 4000; grace.ms = 2000
    pairs.join(pairs, (one, other) -> one, near.before(ofSeconds(1)));
  }

  static class Ignore implements FixedKeyProcessor<String, Parcel, Parcel> {
    @Override
    public void process(FixedKeyRecord<String, Parcel> record) {}
  }
}
