package topolens.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Looks inside a serde, a serializer or a deserializer for its type and its library. */
final class SerdeClues {
  static final String SERDE = "org.apache.kafka.common.serialization.Serde";
  static final String SERIALIZER = "org.apache.kafka.common.serialization.Serializer";
  static final String DESERIALIZER = "org.apache.kafka.common.serialization.Deserializer";
  private static final String[] INTERFACES = {SERDE, SERIALIZER, DESERIALIZER};
  private static final int MAX_DEPTH = 4;
  private static final int MAX_OBJECTS = 64;

  private static final ClassValue<String> DECLARED =
      new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
          for (String name : INTERFACES) {
            String argument = TypeNames.argumentOf(type, name);
            if (!argument.equals(TypeNames.ANY)) {
              return argument;
            }
          }
          return TypeNames.ANY;
        }
      };

  private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> holds = new TreeSet<>();
  private final List<Class<?>> parts = new ArrayList<>();
  private final List<Token> tokens = new ArrayList<>();
  private final List<Object> inner = new ArrayList<>();
  private final List<Object> around;
  private boolean lacksInner;

  /** A value in a field that may stand for a type. */
  private static final class Token {
    final Field field;
    final Object value;
    final int depth;

    Token(Field field, Object value, int depth) {
      this.field = field;
      this.value = value;
      this.depth = depth;
    }
  }

  private SerdeClues(List<Object> around) {
    this.around = around;
  }

  static boolean isSerde(Object object) {
    return object != null && isSerde(object.getClass());
  }

  static boolean isSerde(Class<?> type) {
    for (String name : INTERFACES) {
      if (Reflect.isSubtype(type, name)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Adds the type that the class declares, the types that the nearest fields name, the packages of
   * the objects that the serde holds, and what its code calls. Returns the other serdes that it
   * holds, except those around it.
   */
  static List<Object> add(Object serde, List<Object> around, Map<String, Object> out) {
    SerdeClues clues = new SerdeClues(around);
    try {
      clues.addOrFail(serde, out);
    } catch (RuntimeException | LinkageError unusual) {
      // Reflection fails on a generic signature that names a missing class. The serde shows less.
    }
    return clues.inner;
  }

  private void addOrFail(Object serde, Map<String, Object> out) {
    if (Reflect.isKafka(serde.getClass().getName())) {
      if (!serde.getClass().getName().startsWith("org.apache.kafka.streams.")) {
        out.put("declared", DECLARED.get(serde.getClass()));
      }
      return;
    }
    search(serde);
    Callees code = Callees.of(parts);
    out.put("holds", holds);
    out.put("calls", code.calls);
    out.put("isRead", code.isComplete);
    if (lacksInner) {
      out.put("lacksInner", true);
    }
    out.put("declared", DECLARED.get(serde.getClass()));
    out.put("named", nearestTypes(code));
  }

  private void search(Object serde) {
    List<Object> level = Collections.singletonList(serde);
    visited.add(serde);
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      List<Object> next = new ArrayList<>();
      for (Object object : level) {
        parts.add(object.getClass());
        for (Field field : Reflect.fields(object.getClass()).values()) {
          look(object, field, depth, next);
        }
      }
      level = next;
    }
  }

  private void look(Object holder, Field field, int depth, List<Object> next) {
    Object value = Reflect.read(field, holder);
    if (isSerde(field.getType()) && SerdeFields.isFilledOnUse(field)) {
      return;
    }
    hold(field.getType());
    if (value == null) {
      lacksInner |= isSerde(field.getType());
      return;
    }
    hold(value.getClass());
    // Jackson's factory says whether the bytes are JSON, CBOR or Smile.
    for (String name : new String[] {"_jsonFactory", "_streamFactory", "_generatorFactory"}) {
      Object factory = Reflect.get(value, name);
      if (factory != null) {
        hold(factory.getClass());
      }
    }
    if (isPlainType(value) || !isSerde(value) && namedBy(value) != null) {
      tokens.add(new Token(field, value, depth));
    } else if (isPartOfSerde(value) && visited.size() < MAX_OBJECTS && visited.add(value)) {
      (isSerde(value) && !encloses(value, holder) ? inner : next).add(value);
    }
  }

  /** A serializer often holds the serde that made it, which is not a serde inside it. */
  private boolean encloses(Object serde, Object holder) {
    for (Class<?> c = serde.getClass(); Callees.hasCode(c); c = c.getSuperclass()) {
      if (Reflect.is(serde, SERDE) && holder.getClass().getName().startsWith(c.getName() + "$")) {
        return true;
      }
    }
    return around.stream().anyMatch(outer -> outer == serde);
  }

  private Set<String> nearestTypes(Callees code) {
    Set<String> types = new TreeSet<>();
    int nearest = MAX_DEPTH;
    for (Token token : tokens) {
      String type = token.depth <= nearest && isTrusted(token, code) ? namedBy(token.value) : null;
      if (type != null) {
        types.add(type);
        nearest = token.depth;
      }
    }
    return types;
  }

  /** A schema or a generated class is there to be serialized, but a Class may name a logger. */
  private static boolean isTrusted(Token token, Callees code) {
    Field field = token.field;
    boolean isCaptured = field.isSynthetic() || Reflect.isLambda(field.getDeclaringClass());
    return !isPlainType(token.value)
        || code.passes(field.getName())
        || isCaptured && code.passesVariable
        || SerdeFields.isTiedToSerde(field);
  }

  private static boolean isPlainType(Object value) {
    if (value instanceof Class) {
      return !Reflect.isSubtype((Class<?>) value, "org.apache.avro.specific.SpecificRecord")
          && !Reflect.isSubtype((Class<?>) value, "com.google.protobuf.Message");
    }
    return Reflect.is(value, "kotlin.reflect.KClass");
  }

  private void hold(Class<?> type) {
    String name = type.getName();
    if (!Reflect.isJdk(name) && !Reflect.isKafka(name) && !type.isArray() && name.contains(".")) {
      holds.add(name.substring(0, name.lastIndexOf('.')));
    }
  }

  /** An enclosing configuration class is no part of the serde, and may name many other types. */
  private static boolean isPartOfSerde(Object value) {
    Class<?> type = value.getClass();
    if (isSerde(value)) {
      return true;
    }
    if (ClassShapes.isOpaque(type.getName())) {
      return false;
    }
    return Reflect.isLambda(type)
        || type.isAnonymousClass()
        || type.getTypeParameters().length > 0 && !Modifier.isAbstract(type.getModifiers());
  }

  /** Returns the type that a value stands for, such as a Class or a schema, or else null. */
  private static String namedBy(Object value) {
    try {
      String type = tokenOf(value);
      return TypeNames.ANY.equals(type) || "java.lang.Object".equals(type) ? null : type;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unusual) {
      return null;
    }
  }

  private static String tokenOf(Object value) throws ReflectiveOperationException {
    String name = value.getClass().getName();
    if (value instanceof Type) {
      return TypeNames.of((Type) value);
    }
    if (name.startsWith("kotlinx.serialization.") || name.endsWith("$$serializer")) {
      return ofKotlinSerializer(value);
    }
    if (Reflect.is(value, "com.google.protobuf.Parser")) {
      return TypeNames.argumentOf(value.getClass(), "com.google.protobuf.Parser");
    }
    String schema = Schemas.namedBy(value);
    if (schema != null) {
      return schema;
    }
    Object inside = typeInside(value);
    return inside == null ? null : tokenOf(inside);
  }

  private static Object typeInside(Object value) {
    for (String jackson : new String[] {"com.fasterxml.jackson.", "tools.jackson."}) {
      if (Reflect.is(value, jackson + "core.type.TypeReference")) {
        return Reflect.get(value, "_type");
      }
      if (Reflect.is(value, jackson + "databind.ObjectReader")) {
        return Reflect.get(value, "_valueType");
      }
      if (Reflect.is(value, jackson + "databind.ObjectWriter")) {
        return Reflect.get(Reflect.get(value, "_prefetch"), "rootType");
      }
    }
    if (Reflect.is(value, "com.google.gson.reflect.TypeToken")) {
      return Reflect.get(value, "type");
    }
    if (Reflect.is(value, "org.apache.avro.generic.GenericDatumWriter")) {
      return Reflect.get(value, "root");
    }
    if (Reflect.is(value, "org.apache.avro.generic.GenericDatumReader")) {
      return Reflect.get(value, "expected");
    }
    return Reflect.is(value, "kotlin.reflect.KClass") ? Reflect.get(value, "jClass") : null;
  }

  private static String ofKotlinSerializer(Object serializer) throws ReflectiveOperationException {
    Object element = Reflect.get(serializer, "elementSerializer");
    if (element != null && serializer.getClass().getName().endsWith(".ArrayListSerializer")) {
      String type = tokenOf(element);
      return type == null ? null : "java.util.List<" + type + ">";
    }
    Object base = Reflect.get(serializer, "baseClass");
    if (base != null) {
      return tokenOf(base);
    }
    Object constants = Reflect.get(serializer, "values");
    if (constants instanceof Enum[]) {
      return TypeNames.of(constants.getClass().getComponentType());
    }
    String generated = "kotlinx.serialization.internal.GeneratedSerializer";
    String type = TypeNames.argumentOf(serializer.getClass(), generated);
    // The serializer of a generic class holds one serializer for each type argument.
    List<String> arguments = new ArrayList<>();
    for (int i = 0; Reflect.get(serializer, "typeSerial" + i) != null; i++) {
      String argument = tokenOf(Reflect.get(serializer, "typeSerial" + i));
      arguments.add(argument == null ? TypeNames.ANY : argument);
    }
    return arguments.isEmpty() ? type : TypeNames.withArguments(type.split("<")[0], arguments);
  }
}
