package platform;

import java.util.function.Predicate;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;

/** A company's own layer over the DSL. Its services never call Kafka themselves. */
public record Flow(KStream<String, String> stream) {
  public static Flow read(StreamsBuilder builder, String topic) {
    return new Flow(builder.stream(topic, Consumed.with(Serdes.String(), Serdes.String())));
  }

  public Flow keep(Predicate<String> isWanted) {
    return new Flow(stream.filter((key, value) -> isWanted.test(value)));
  }

  public void countInto(String store) {
    stream.groupByKey().count(Materialized.as(store));
  }
}
