package topolens.agent;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.tree.ClassNode;

/** Writes Avro schemas and Protobuf descriptors to the journal. Each gets a name like schema#3. */
final class Schemas {
  private static final String AVRO = "org.apache.avro.Schema";
  private static final String DESCRIPTOR = "com.google.protobuf.Descriptors$Descriptor";

  private static final WeakIdentityMap<String> BY_OBJECT = new WeakIdentityMap<>();
  private static final Map<Map<String, Object>, String> BY_CONTENT = new HashMap<>();

  private Schemas() {}

  /** Returns the name of a schema or a descriptor, or of that of a record. Otherwise null. */
  static String namedBy(Object value) throws ReflectiveOperationException {
    if (Reflect.is(value, AVRO) || Reflect.is(value, DESCRIPTOR)) {
      return record(value);
    }
    if (Reflect.is(value, "org.apache.avro.generic.GenericContainer")) {
      return record(Reflect.call(value, "getSchema"));
    }
    if (Reflect.is(value, "com.google.protobuf.Message")) {
      return record(Reflect.call(value, "getDescriptorForType"));
    }
    return null;
  }

  static boolean isGenerated(ClassNode type) {
    return type.superName.startsWith("com/google/protobuf/GeneratedMessage")
        || type.interfaces.contains("com/google/protobuf/ProtocolMessageEnum")
        || type.fields.stream().anyMatch(field -> field.name.equals("SCHEMA$"));
  }

  /**
   * This is the only place that initialises a class of the application. The static initialiser of a
   * generated class only parses its schema. Returns null if the class has none, as in
   * protobuf-lite.
   */
  static String ofGeneratedClass(String name, ClassLoader loader) {
    try {
      Class<?> type = Class.forName(name, false, loader);
      boolean isProtobuf =
          Reflect.isSubtype(type, "com.google.protobuf.MessageLite")
              || Reflect.isSubtype(type, "com.google.protobuf.ProtocolMessageEnum");
      return record(Reflect.call(type, isProtobuf ? "getDescriptor" : "getClassSchema"));
    } catch (ReflectiveOperationException | LinkageError unreadable) {
      return null;
    }
  }

  private static String record(Object schema) throws ReflectiveOperationException {
    String name = BY_OBJECT.get(schema);
    if (name == null) {
      name = write(content(schema));
      BY_OBJECT.put(schema, name);
    }
    return name;
  }

  private static Map<String, Object> content(Object schema) throws ReflectiveOperationException {
    Map<String, Object> content = Json.object("fullName", Reflect.call(schema, "getFullName"));
    if (Reflect.is(schema, AVRO)) {
      content.put("avro", schema.toString());
    } else {
      Map<Object, String> files = new TreeMap<>();
      addFile(Reflect.call(schema, "getFile"), files);
      content.put("protobuf", new ArrayList<>(files.values()));
    }
    return content;
  }

  private static void addFile(Object file, Map<Object, String> files)
      throws ReflectiveOperationException {
    Object name = Reflect.call(file, "getName");
    if (files.containsKey(name)) {
      return;
    }
    byte[] bytes = (byte[]) Reflect.call(Reflect.call(file, "toProto"), "toByteArray");
    files.put(name, Base64.getEncoder().encodeToString(bytes));
    for (Object imported : (List<?>) Reflect.call(file, "getDependencies")) {
      addFile(imported, files);
    }
  }

  private static synchronized String write(Map<String, Object> content) {
    String name = BY_CONTENT.get(content);
    if (name == null) {
      name = "schema#" + BY_CONTENT.size();
      Map<String, Object> event = Json.object("name", name);
      event.putAll(content);
      Journal.write("schema", event);
      BY_CONTENT.put(content, name);
    }
    return name;
  }
}
