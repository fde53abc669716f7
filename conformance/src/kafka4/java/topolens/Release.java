package topolens;

import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.Stores;

/** The calls that differ between Kafka 3 and Kafka 4. */
final class Release {
  private Release() {}

  static void closeAndLeaveGroup(KafkaStreams streams) {
    streams.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }

  static Optional<KeyValueBytesStoreSupplier> storeWithHeaders(String name) {
    return Optional.of(Stores.persistentTimestampedKeyValueStoreWithHeaders(name));
  }

  /** Partitions by the first letter of the key. */
  static final class ByLetter implements StreamPartitioner<String, String> {
    @Override
    @SuppressWarnings("removal") // it is still the method that a partitioner must have
    public Optional<Set<Integer>> partitions(String topic, String key, String value, int count) {
      return Optional.of(Set.of(key.charAt(0) % count));
    }
  }
}
