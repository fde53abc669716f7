package beans;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;

/**
 * Makes each class the key of a store for each library. It prints what the libraries really write:
 * the rules, the class, its type id or serialVersionUID, and its properties.
 */
public final class Main {
  private Main() {}

  record WithJackson<T>(Class<T> type, ObjectMapper mapper) implements Serializer<T> {
    @Override
    public byte[] serialize(String topic, T value) {
      try {
        return mapper.writeValueAsBytes(value);
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  record WithGson<T>(Class<T> type, Gson gson) implements Serializer<T> {
    @Override
    public byte[] serialize(String topic, T value) {
      return gson.toJson(value).getBytes(StandardCharsets.UTF_8);
    }
  }

  record WithJava<T>(Class<T> type) implements Serializer<T> {
    @Override
    public byte[] serialize(String topic, T value) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return bytes.toByteArray();
    }
  }

  static final class Idle implements Processor<Object, Object, Void, Void> {
    @Override
    public void process(Record<Object, Object> record) {}
  }

  public static void main(String[] arguments) {
    StreamsBuilder builder = new StreamsBuilder();
    int stores = 0;
    for (Object bean : Beans.ALL) {
      @SuppressWarnings("unchecked")
      Class<Object> type = (Class<Object>) bean.getClass();
      Serializer<Object> jackson = new WithJackson<>(type, new ObjectMapper());
      Serializer<Object> gson = new WithGson<>(type, new Gson());
      printJson("jackson", bean, jackson);
      printJson("gson", bean, gson);
      ObjectStreamClass written = ObjectStreamClass.lookup(type);
      print(
          "java",
          bean,
          type.isRecord() ? "" : Long.toString(written.getSerialVersionUID()),
          Arrays.stream(written.getFields()).map(ObjectStreamField::getName).toList());
      for (Serializer<Object> serializer : List.of(jackson, gson, new WithJava<>(type))) {
        var supplier = Stores.inMemoryKeyValueStore("store" + stores++);
        var keys = Serdes.serdeFrom(serializer, (topic, bytes) -> null);
        builder.addStateStore(Stores.keyValueStoreBuilder(supplier, keys, Serdes.Long()));
      }
    }
    String[] names = new String[stores];
    Arrays.setAll(names, i -> "store" + i);
    ProcessorSupplier<Object, Object, Void, Void> idle = Idle::new;
    builder.stream("in").process(idle, names);
    Properties settings = new Properties();
    settings.put("state.dir", arguments[1]);
    settings.put("default.key.serde", Serdes.StringSerde.class);
    settings.put("default.value.serde", Serdes.StringSerde.class);
    new TopologyTestDriver(builder.build(), settings).close();
  }

  private static void printJson(String rules, Object bean, Serializer<Object> serializer) {
    String text = new String(serializer.serialize("", bean), StandardCharsets.UTF_8);
    JsonObject written = JsonParser.parseString(text).getAsJsonObject();
    String id = written.has("@id") ? written.remove("@id").getAsString() : "";
    print(rules, bean, id, written.keySet());
  }

  private static void print(String rules, Object bean, String id, Iterable<String> names) {
    System.out.println(
        String.join(";", rules, bean.getClass().getName(), id, String.join(", ", names)));
  }
}
