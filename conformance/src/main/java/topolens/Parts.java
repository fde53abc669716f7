package topolens;

import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.ValueJoiner;
import org.apache.kafka.streams.kstream.ValueTransformerWithKey;
import org.apache.kafka.streams.processor.ProcessorContext;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Dummy application logic, which does not affect the topology. */
final class Parts {
  static final Duration MINUTE = Duration.ofMinutes(1);
  static final Duration HOUR = Duration.ofHours(1);
  static final TimeWindows HOURLY = TimeWindows.ofSizeAndGrace(HOUR, MINUTE);
  static final JoinWindows NEAR = JoinWindows.ofTimeDifferenceAndGrace(MINUTE, MINUTE);
  static final ValueJoiner<String, String, String> BOTH = (left, right) -> left + right;

  private Parts() {}

  static KeyValue<String, String> same(String key, String value) {
    return KeyValue.pair(key, value);
  }

  static boolean keep(Object key, Object value) {
    return true;
  }

  static void ignore(Object key, Object value) {}

  static String value(String key, String value) {
    return value;
  }

  static String append(String key, String value, String total) {
    return total + value;
  }

  static StoreBuilder<?> store(String name) {
    return Stores.keyValueStoreBuilder(
        Stores.inMemoryKeyValueStore(name), Serdes.String(), Serdes.String());
  }

  /** Forwards each record. */
  static final class Forward extends ContextualProcessor<String, String, String, String> {
    @Override
    public void process(Record<String, String> record) {
      context().forward(record);
    }
  }

  /** Forwards each record, and cannot change its key. */
  static final class ForwardValue extends ContextualFixedKeyProcessor<String, String, String> {
    @Override
    public void process(FixedKeyRecord<String, String> record) {
      context().forward(record);
    }
  }

  /** Forwards nothing. */
  static final class Swallow implements Processor<String, String, Void, Void> {
    @Override
    public void process(Record<String, String> record) {}
  }

  /** Leaves each value as it is. */
  static final class SameValue implements ValueTransformerWithKey<String, String, String> {
    @Override
    public void init(ProcessorContext context) {}

    @Override
    public String transform(String key, String value) {
      return value;
    }

    @Override
    public void close() {}
  }
}
