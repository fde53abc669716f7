package depot;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.*;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.state.Stores;

/** One store for each style of serde that a class name alone does not identify. No record runs. */
final class Styles {
  private static final Gson GSON = new Gson();
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Styles() {}

  static void run(Properties settings) {
    StreamsBuilder builder = new StreamsBuilder();
    var consumed = Consumed.with(Depot.TEXT, Depot.TEXT).withTimestampExtractor(Styles::byEvent);
    builder.stream("in", consumed).foreach((key, value) -> {});
    add(builder, "jackson", jackson(Model.Van.class));
    add(builder, "gson", gson(Model.Van.class));
    add(builder, "java", java());
    add(builder, "binary", by(number -> ByteBuffer.allocate(8).putLong((Long) number).array()));
    add(builder, "reference", Serdes.serdeFrom(Styles::write, new StringDeserializer()));
    add(builder, "wrapped-long", new Encoded<>(Serdes.Long()));
    add(builder, "wrapped-gson", new Encoded<>(gson(Model.Van.class)));
    add(builder, "wrapped-twice", new Encoded<>(new Encoded<>(new Untouchable())));
    add(builder, "unrelated", halves(new Audited<>(Model.Parcel.class, null)));
    add(builder, "passed", halves(new Audited<>(Model.Parcel.class, Model.Van.class)));
    add(builder, "logged", logged(Model.Parcel.class));
    new TopologyTestDriver(builder.build(), settings).close();
    // The agent has used the JDK's internals by now, and the application must still not be able to.
    Module own = Styles.class.getModule();
    System.out.print("open: " + Object.class.getModule().isOpen("java.lang", own));
  }

  private static void add(StreamsBuilder builder, String name, Serde<?> serde) {
    var store = Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(name), Depot.TEXT, serde);
    builder.addStateStore(store);
    builder.stream(name, Consumed.with(Depot.TEXT, Depot.TEXT)).process(() -> new Idle(), name);
  }

  private static final class Idle
      implements org.apache.kafka.streams.processor.api.Processor<String, String, Void, Void> {
    @Override
    public void process(org.apache.kafka.streams.processor.api.Record<String, String> record) {}
  }

  private static long byEvent(ConsumerRecord<Object, Object> record, long previous) {
    return record.timestamp();
  }

  private static byte[] write(String topic, String text) {
    return text.getBytes(StandardCharsets.UTF_16);
  }

  private interface Work<T> {
    T run() throws IOException;
  }

  private static <T> T unchecked(Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> Serde<T> jackson(Class<T> type) {
    return Serdes.serdeFrom(
        (topic, value) -> unchecked(() -> MAPPER.writeValueAsBytes(value)),
        (topic, bytes) -> unchecked(() -> MAPPER.readValue(bytes, type)));
  }

  private static <T> Serde<T> gson(Class<T> type) {
    return Serdes.serdeFrom(
        (topic, value) -> GSON.toJson(value).getBytes(),
        (topic, bytes) -> GSON.fromJson(new String(bytes), type));
  }

  private static Serde<Object> java() {
    return Serdes.serdeFrom(
        (topic, value) ->
            unchecked(
                () -> {
                  ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                  try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                    out.writeObject(value);
                  }
                  return bytes.toByteArray();
                }),
        (topic, bytes) -> null);
  }

  private static Serde<Object> by(Function<Object, byte[]> writer) {
    return Serdes.serdeFrom((topic, value) -> writer.apply(value), (topic, bytes) -> null);
  }

  private static Serde<Object> logged(Class<?> owner) {
    return Serdes.serdeFrom(
        (topic, value) -> {
          throw new IllegalStateException(owner.getName());
        },
        (topic, bytes) -> null);
  }

  private static <T> Serde<T> halves(Audited<T> both) {
    return Serdes.serdeFrom(both, both);
  }

  private record Encoded<T>(Serde<T> inner) implements Serde<T> {
    @Override
    public Serializer<T> serializer() {
      return (topic, value) ->
          Base64.getEncoder().encode(inner.serializer().serialize(topic, value));
    }

    @Override
    public Deserializer<T> deserializer() {
      return (topic, bytes) -> inner.deserializer().deserialize(topic, bytes);
    }
  }

  /** Kafka never calls these getters without a record, so the agent must not call them either. */
  private static final class Untouchable implements Serde<String> {
    @Override
    public Serializer<String> serializer() {
      System.out.println("touched");
      return new StringSerializer();
    }

    @Override
    public Deserializer<String> deserializer() {
      System.out.println("touched");
      return new StringDeserializer();
    }
  }

  /** Only the code shows which of the two classes is stored. */
  private record Audited<T>(Class<?> owner, Class<?> type)
      implements Serializer<T>, Deserializer<T> {
    @Override
    public byte[] serialize(String topic, T value) {
      throw new IllegalStateException(owner.getName());
    }

    @Override
    @SuppressWarnings("unchecked")
    public T deserialize(String topic, byte[] bytes) {
      return (T) unchecked(() -> MAPPER.readValue(bytes, type));
    }

    @Override
    public void configure(java.util.Map<String, ?> settings, boolean isKey) {}

    @Override
    public void close() {}
  }
}
