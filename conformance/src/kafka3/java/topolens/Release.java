package topolens;

import java.util.Optional;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;

/** The calls that differ between Kafka 3 and Kafka 4. */
final class Release {
  private Release() {}

  /** The instance must have the setting internal.leave.group.on.close. */
  static void closeAndLeaveGroup(KafkaStreams streams) {
    streams.close();
  }

  static Optional<KeyValueBytesStoreSupplier> storeWithHeaders(String name) {
    return Optional.empty();
  }

  /** Partitions by the first letter of the key. */
  static final class ByLetter implements StreamPartitioner<String, String> {
    @Override
    public Integer partition(String topic, String key, String value, int count) {
      return key.charAt(0) % count;
    }
  }
}
