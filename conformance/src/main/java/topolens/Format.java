package topolens;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TextFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import javax.tools.ToolProvider;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Utils;

/** A serde, and the one value that an application stores with it. */
record Format<T>(Serde<T> serde, T sample) implements Model {
  private static final String SOURCE =
      """
      package %s;

      import com.fasterxml.jackson.annotation.*;
      import com.fasterxml.jackson.databind.*;
      import java.util.*;
      import org.apache.kafka.common.serialization.*;

      %s

      final class JsonSerde<T> implements Serde<T>, Serializer<T>, Deserializer<T> {
        private final %s;
        private final Class<T> type;

        JsonSerde(Class<T> type) { this.type = type; }

        public byte[] serialize(String topic, T value) {
          try { return %s; } catch (Exception e) { throw new IllegalStateException(e); }
        }

        public T deserialize(String topic, byte[] bytes) {
          try { return bytes == null ? null : %s; } catch (Exception e) { throw new IllegalStateException(e); }
        }

        public Serializer<T> serializer() { return this; }
        public Deserializer<T> deserializer() { return this; }
        public void configure(Map<String, ?> configs, boolean isKey) {}
        public void close() {}
      }

      public class Sample implements java.util.function.Supplier<Object> {
        public Object get() {
          var sample = %s;
          return Map.entry(new JsonSerde<>(sample.getClass()), sample);
        }
      }
      """;

  /** The library inside the class JsonSerde, as the code that declares it, writes and reads. */
  enum Json {
    /** Jackson's default, which fails on an unknown field. */
    STRICT("ObjectMapper mapper = new ObjectMapper()"),
    LENIENT(
        "ObjectMapper mapper = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)"),
    GSON(
        "com.google.gson.Gson gson = new com.google.gson.Gson()",
        "gson.toJson(value).getBytes()",
        "gson.fromJson(new String(bytes), type)");

    private final String field;
    private final String write;
    private final String read;

    Json(String field) {
      this(field, "mapper.writeValueAsBytes(value)", "mapper.readValue(bytes, type)");
    }

    Json(String field, String write, String read) {
      this.field = field;
      this.write = write;
      this.read = read;
    }
  }

  @Override
  public Format<T> inPackage(String name) {
    return this;
  }

  static Model json(Json library, String classes, String sample) {
    return name -> compile(name, library, classes, sample);
  }

  /**
   * Compiles the classes into a loader of their own, so that two versions can share their names.
   */
  @SuppressWarnings("unchecked") // SOURCE says what it returns
  private static Format<Object> compile(String name, Json library, String classes, String sample) {
    try {
      Path folder = Files.createTempDirectory("topolens-model");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      String source =
          SOURCE.formatted(name, classes, library.field, library.write, library.read, sample);
      Path file = Files.writeString(folder.resolve("Sample.java"), source);
      if (ToolProvider.getSystemJavaCompiler()
              .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString())
          != 0) {
        throw new IllegalArgumentException("this does not compile: " + classes);
      }
      ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
      var model =
          (Supplier<Map.Entry<Serde<Object>, Object>>)
              loader.loadClass(name + ".Sample").getConstructor().newInstance();
      return new Format<>(model.get().getKey(), model.get().getValue());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void delete(Path folder) {
    try {
      Utils.delete(folder.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The fields are Avro's JSON, with single quotes. The values are in the order of the fields. */
  static GenericRecord avro(String fields, Object... values) {
    String json = "{'type':'record','name':'shop.Total','fields':[" + fields + "]}";
    GenericRecord record =
        new GenericData.Record(new Schema.Parser().parse(json.replace('\'', '"')));
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }

  /** The fields are as in a .proto file, such as "int64 cents = 1; string note = 2". */
  static Model protobuf(String fields, String sample) {
    return name -> message(name, fields, sample);
  }

  private static Format<DynamicMessage> message(String name, String fields, String sample) {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName("Total");
    for (String field : fields.split("; ")) {
      String[] words = field.split(" ");
      message
          .addFieldBuilder()
          .setType(FieldDescriptorProto.Type.valueOf("TYPE_" + words[0].toUpperCase(Locale.ROOT)))
          .setName(words[1])
          .setNumber(Integer.parseInt(words[3]));
    }
    FileDescriptorProto file =
        FileDescriptorProto.newBuilder()
            .setName("total.proto")
            .setSyntax("proto3")
            .setPackage(name)
            .addMessageType(message)
            .build();
    try {
      Descriptors.Descriptor type =
          Descriptors.FileDescriptor.buildFrom(file, new Descriptors.FileDescriptor[0])
              .getMessageTypes()
              .get(0);
      DynamicMessage.Builder value = DynamicMessage.newBuilder(type);
      TextFormat.merge(sample, value);
      return new Format<>(new ProtobufSerde(type), value.build());
    } catch (Descriptors.DescriptorValidationException | TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Shows the fields that the application can read. */
  static String show(Object value) {
    return String.valueOf(value instanceof DynamicMessage message ? message.getAllFields() : value);
  }

  private abstract static class OwnSerde<T> implements Serde<T>, Serializer<T>, Deserializer<T> {
    abstract byte[] write(T value) throws IOException;

    abstract T read(byte[] bytes) throws IOException;

    @Override
    public byte[] serialize(String topic, T value) {
      try {
        return write(value);
      } catch (IOException e) {
        throw new SerializationException(e);
      }
    }

    @Override
    public T deserialize(String topic, byte[] bytes) {
      try {
        return bytes == null ? null : read(bytes);
      } catch (IOException e) {
        throw new SerializationException(e);
      }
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
    public void configure(Map<String, ?> configs, boolean isKey) {}

    @Override
    public void close() {}
  }

  /** Writes the schema's fingerprint before each value, and so can find the writer's schema. */
  static final class SingleObjectAvroSerde extends OwnSerde<GenericRecord> {
    private final BinaryMessageEncoder<GenericRecord> encoder;
    private final BinaryMessageDecoder<GenericRecord> decoder;

    SingleObjectAvroSerde(Schema schema, Schema earlier) {
      encoder = new BinaryMessageEncoder<>(GenericData.get(), schema);
      decoder = new BinaryMessageDecoder<>(GenericData.get(), schema);
      decoder.addSchema(earlier);
    }

    @Override
    byte[] write(GenericRecord value) throws IOException {
      return Utils.toArray(encoder.encode(value));
    }

    @Override
    GenericRecord read(byte[] bytes) throws IOException {
      return decoder.decode(bytes);
    }
  }

  /** Writes only the value, and so reads every value with its own schema. */
  static final class RawAvroSerde extends OwnSerde<GenericRecord> {
    private final Schema schema;

    RawAvroSerde(Schema schema) {
      this.schema = schema;
    }

    @Override
    byte[] write(GenericRecord value) throws IOException {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      new GenericDatumWriter<>(schema)
          .write(value, EncoderFactory.get().directBinaryEncoder(out, null));
      return out.toByteArray();
    }

    @Override
    GenericRecord read(byte[] bytes) throws IOException {
      return new GenericDatumReader<GenericRecord>(schema)
          .read(null, DecoderFactory.get().binaryDecoder(bytes, null));
    }
  }

  private static final class ProtobufSerde extends OwnSerde<DynamicMessage> {
    private final Descriptors.Descriptor type;

    ProtobufSerde(Descriptors.Descriptor type) {
      this.type = type;
    }

    @Override
    byte[] write(DynamicMessage value) {
      return value.toByteArray();
    }

    @Override
    DynamicMessage read(byte[] bytes) throws InvalidProtocolBufferException {
      return DynamicMessage.parseFrom(type, bytes);
    }
  }
}
