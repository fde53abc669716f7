package depot;

import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * The depot's own processors and suppliers. They count their uses, which the agent must not change.
 */
final class Parts {
  static int suppliersCalled;

  private Parts() {}

  static class ScanTime implements TimestampExtractor {
    @Override
    public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
      return record.timestamp();
    }
  }

  static class OwnSupplier implements KeyValueBytesStoreSupplier {
    @Override
    public String name() {
      suppliersCalled++;
      return "own";
    }

    @Override
    public KeyValueStore<Bytes, byte[]> get() {
      suppliersCalled++;
      return Stores.inMemoryKeyValueStore("own").get();
    }

    @Override
    public String metricsScope() {
      return "own";
    }
  }

  /** Puts a value into one store for each record, unless its function is null. */
  static class Keep<V> implements Processor<String, V, Void, Void> {
    private final String name;
    private final Function<V, ?> toValue;
    private KeyValueStore<String, Object> store;

    Keep(String name, Function<V, ?> toValue) {
      this.name = name;
      this.toValue = toValue;
      suppliersCalled++;
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
      store = context.getStateStore(name);
    }

    @Override
    public void process(Record<String, V> record) {
      if (toValue != null) {
        store.put(record.key(), toValue.apply(record.value()));
      }
    }
  }
}
