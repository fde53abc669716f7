package depot;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.TextFormat;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Serdes in the styles that applications use. Some cannot read, because only the writing counts.
 */
public final class Formats {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Formats() {}

  /** Has its type in a field. */
  public static class Json<T> implements Serde<T>, Serializer<T>, Deserializer<T> {
    private final JavaType type;

    Json(Class<T> type) {
      this.type = MAPPER.constructType(type);
    }

    Json(TypeReference<T> type) {
      this.type = MAPPER.constructType(type);
    }

    @Override
    public Serializer<T> serializer() {
      return this;
    }

    @Override
    public Deserializer<T> deserializer() {
      return this;
    }

    @Override
    public byte[] serialize(String topic, T value) {
      return value == null ? null : unchecked(() -> MAPPER.writeValueAsBytes(value));
    }

    @Override
    public T deserialize(String topic, byte[] bytes) {
      return bytes == null ? null : read(bytes);
    }

    private T read(byte[] bytes) {
      return unchecked(() -> MAPPER.readValue(bytes, type));
    }

    @Override
    public void configure(java.util.Map<String, ?> settings, boolean isKey) {}

    @Override
    public void close() {}
  }

  /** Has its type in its generic supertypes. It is the default value serde. */
  public static class ParcelSerde extends Serdes.WrapperSerde<Model.Parcel> {
    static int instances;

    public ParcelSerde() {
      super(new Json<>(Model.Parcel.class), new Json<>(Model.Parcel.class));
      instances++;
    }
  }

  /** Has its type in a lambda's captures. */
  static <T> Serde<T> gson(Class<T> type) {
    Gson gson = new Gson();
    return Serdes.serdeFrom(
        (topic, value) -> gson.toJson(value).getBytes(StandardCharsets.UTF_8),
        (topic, bytes) -> gson.fromJson(new String(bytes, StandardCharsets.UTF_8), type));
  }

  /** Shows no type at all. */
  static <T> Serde<T> anyJson() {
    return Serdes.serdeFrom(
        new Serializer<T>() {
          @Override
          public byte[] serialize(String topic, T value) {
            try {
              return MAPPER.writeValueAsBytes(value);
            } catch (java.io.IOException e) {
              throw new SerializationException(e);
            }
          }
        },
        (topic, bytes) -> null);
  }

  /** Has the schema in a field, or else takes it from each record. */
  static class AvroWriter<T extends IndexedRecord> implements Serializer<T> {
    private final Object schemaOrClass;

    AvroWriter(Object schemaOrClass) {
      this.schemaOrClass = schemaOrClass;
    }

    @Override
    public byte[] serialize(String topic, T value) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      Encoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
      return unchecked(
          () -> {
            new GenericDatumWriter<T>(value.getSchema()).write(value, encoder);
            return out.toByteArray();
          });
    }
  }

  static <T extends IndexedRecord> Serde<T> avroSerde(Object schemaOrClass) {
    return Serdes.serdeFrom(new AvroWriter<>(schemaOrClass), (topic, bytes) -> null);
  }

  static Schema avro(String json) {
    return new Schema.Parser().parse(json.replace('\'', '"'));
  }

  static class ProtobufWriter<T extends Message> implements Serializer<T> {
    @Override
    public byte[] serialize(String topic, T value) {
      return value.toByteArray();
    }
  }

  static <T extends Message> Serde<T> protobuf(Parser<T> parser) {
    return Serdes.serdeFrom(
        new ProtobufWriter<>(), (topic, bytes) -> parser == null ? null : parse(parser, bytes));
  }

  private static <T> T parse(Parser<T> parser, byte[] bytes) {
    return unchecked(() -> parser.parseFrom(bytes));
  }

  static Descriptors.Descriptor message(String file) {
    return unchecked(
        () ->
            Descriptors.FileDescriptor.buildFrom(
                    TextFormat.parse(file, FileDescriptorProto.class),
                    new Descriptors.FileDescriptor[0])
                .getMessageTypes()
                .get(0));
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new SerializationException(e);
    }
  }
}
