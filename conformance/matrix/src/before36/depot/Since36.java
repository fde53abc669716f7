package depot;

import java.time.Duration;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.JoinWindows;

/** Kafka 3.0 has none of the operators that Kafka 3.6 has here. */
final class Since36 {
  private Since36() {}

  static JoinWindows joinWindows(Duration difference, Duration grace) {
    return JoinWindows.of(difference).grace(grace);
  }

  static void add(StreamsBuilder builder) {}
}
