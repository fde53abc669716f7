package depot;

import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Transformer;
import org.apache.kafka.streams.processor.ProcessorContext;
import org.apache.kafka.streams.processor.StreamPartitioner;

/** What Kafka 4.0 removed. */
final class Major {
  static final StreamPartitioner<String, String> BY_LENGTH = new ByLength<>();

  private Major() {}

  @SuppressWarnings("unchecked")
  static void add(StreamsBuilder builder) {
    // > makes source
    KStream<String, Iterable<String>> old = builder.stream("old");
    // > makes transform
    old.transform(() -> new Drop<KeyValue<String, String>>(), Named.as("changed"));
    // > makes transform
    // > transform: call = flatTransform
    old.flatTransform(() -> new Drop<Iterable<KeyValue<String, String>>>());
    // > makes transformValues
    old.transformValues(() -> new Depot.Unchanged<Iterable<String>>(), Named.as("same"));
    // > makes transformValues
    old.flatTransformValues(() -> new Depot.Unchanged<Iterable<String>>());
    // > makes split, branch, branch
    old.branch(Named.as("forked"), (key, value) -> true, (key, value) -> false);
    // > makes sink, source
    old.through("passed");
  }

  static class ByLength<V> implements StreamPartitioner<String, V> {
    @Override
    public Integer partition(String topic, String key, V value, int partitions) {
      return key.length() % partitions;
    }
  }

  static class Drop<R> implements Transformer<String, Iterable<String>, R> {
    @Override
    public void init(ProcessorContext context) {}

    @Override
    public R transform(String key, Iterable<String> value) {
      return null;
    }

    @Override
    public void close() {}
  }
}
