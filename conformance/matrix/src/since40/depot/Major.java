package depot;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.Stores;

/** What Kafka 4 added. */
final class Major {
  static final StreamPartitioner<String, String> BY_LENGTH = new ByLength<>();

  private Major() {}

  static void add(StreamsBuilder builder) {
    // > makes source
    // > source: offset.reset = by_duration:PT2H
    builder.stream("fresh", Consumed.with(AutoOffsetReset.byDuration(Duration.ofHours(2))));
    var withHeaders = Stores.persistentTimestampedKeyValueStoreWithHeaders("traced");
    // > makes source, table
    // > source: offset.reset = fail
    // > store: format = headers; engine = rocksdb; value.serde = Formats$Json
    builder.table("traced", Consumed.with(AutoOffsetReset.none()), Materialized.as(withHeaders));
  }

  static class ByLength<V> implements StreamPartitioner<String, V> {
    @Override
    public Optional<Set<Integer>> partitions(String topic, String key, V value, int partitions) {
      return Optional.of(Set.of(key.length() % partitions));
    }
  }
}
