package topolens.agent;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Copies a fixed list of fields from Kafka's own objects, whatever their classes. It copies no
 * string. Of any other object it copies the name of the class, and what SerdeClues finds in a
 * serde.
 */
final class Dump {
  private static final Set<String> FIELDS =
      names(
          // Nodes.
          "supplier delegate keySerializer valSerializer keyDeserializer valDeserializer",
          "timestampExtractor partitioner otherPartitioner numberOfPartitions filterNot",
          // Windows, joins and suppression.
          "windows sizeMs advanceMs gapMs timeDifferenceMs graceMs emitStrategy gracePeriod",
          "joinBeforeMs joinAfterMs joinGraceMs joinThisBeforeMs joinThisAfterMs",
          "isLeftSide leftJoin outer suppress timeDefinition timeToWaitForMoreEvents",
          "bufferConfig maxRecords maxBytes bufferFullStrategy",
          // Stores.
          "storeSupplier keySerde valueSerde enableCaching logConfig retentionPeriod",
          "historyRetentionMs windowSize retainDuplicates",
          // The serdes that wrap another serde.
          "serializer deserializer inner valueSerializer valueDeserializer",
          "aggregationSerializer aggregationDeserializer primaryKeySerializer",
          "primaryKeyDeserializer leftSerializer leftDeserializer rightSerializer rightDeserializer");
  private static final Set<String> CACHING_FIELDS =
      names("builder materialized enableCaching cachingEnabled");
  private static final String WRAPPER = "org.apache.kafka.common.serialization.Serdes$WrapperSerde";
  private static final int MAX_DEPTH = 12;

  private final Set<String> names;

  /** The objects that contain the one that is being copied. */
  private final List<Object> around = new ArrayList<>();

  private boolean isInsideUsersSerde;

  private Dump(Set<String> names) {
    this.names = names;
  }

  static Object of(Object value) {
    return new Dump(FIELDS).copy(value);
  }

  static Object caching(Object storeFactory) {
    return new Dump(CACHING_FIELDS).copy(storeFactory);
  }

  /** Returns the classes of a store and of the stores inside it, from the outside in. */
  static List<String> layers(Object store) {
    List<String> layers = new ArrayList<>();
    while (store != null && layers.size() < MAX_DEPTH) {
      layers.add(store.getClass().getName());
      Object wrapped = Reflect.get(store, "wrapped");
      boolean isKafka = Reflect.isKafka(store.getClass().getName());
      store = !isKafka ? null : wrapped != null ? wrapped : Reflect.get(store, "store");
    }
    return layers;
  }

  private Object copy(Object value) {
    if (value == null
        || value instanceof Boolean
        || value instanceof Integer
        || value instanceof Long) {
      return value;
    }
    if (value instanceof Optional) {
      return copy(((Optional<?>) value).orElse(null));
    }
    if (value instanceof Duration) {
      return millis((Duration) value);
    }
    Map<String, Object> object = named(value);
    if (around.size() < MAX_DEPTH) {
      around.add(value);
      addContent(value, object);
      around.remove(around.size() - 1);
    }
    return object;
  }

  private static Map<String, Object> named(Object value) {
    Class<?> type = value.getClass();
    Map<String, Object> object = Json.object("class", type.getName());
    String[] method = Callees.hasCode(type) ? Lambdas.methodOf(type) : null;
    if (method != null) {
      object.put("owner", method[0].replace('/', '.'));
      object.put("method", method[1]);
    }
    return object;
  }

  private void addContent(Object value, Map<String, Object> object) {
    boolean isKafka = Reflect.isKafka(value.getClass().getName());
    if (isKafka && value instanceof Enum) {
      object.put("constant", ((Enum<?>) value).name());
    }
    Map<String, Object> fields = isKafka ? fields(value) : Json.object();
    // Kafka may never call the getters of a serde inside another, so the agent must not either.
    boolean hasHalves =
        Reflect.is(value, SerdeClues.SERDE) && (!isInsideUsersSerde || Reflect.is(value, WRAPPER));
    if (SerdeClues.isSerde(value)) {
      List<Object> inner = SerdeClues.add(value, around, object);
      if (!hasHalves) {
        addInner(inner, object);
      }
    }
    if (hasHalves) {
      object.put("isSerde", true);
      if (!fields.containsKey("serializer")) {
        addHalf(value, "serializer", fields);
        addHalf(value, "deserializer", fields);
      }
    }
    if (!fields.isEmpty()) {
      object.put("fields", fields);
    }
  }

  private void addInner(List<Object> serdes, Map<String, Object> object) {
    boolean wasInside = isInsideUsersSerde;
    isInsideUsersSerde = true;
    List<Object> inner = new ArrayList<>();
    for (Object serde : serdes) {
      boolean isBoth = Reflect.is(serde, SerdeClues.SERDE);
      boolean writes = isBoth || Reflect.is(serde, SerdeClues.SERIALIZER);
      boolean reads = isBoth || Reflect.is(serde, SerdeClues.DESERIALIZER);
      inner.add(Json.object("writes", writes, "reads", reads, "serde", copy(serde)));
    }
    isInsideUsersSerde = wasInside;
    if (!inner.isEmpty()) {
      object.put("inner", inner);
    }
  }

  private Map<String, Object> fields(Object object) {
    Map<String, Object> fields = Json.object();
    boolean isLambda = Reflect.isLambda(object.getClass());
    for (Field field : Reflect.fields(object.getClass()).values()) {
      if (!isLambda && !names.contains(field.getName())) {
        continue;
      }
      Object value = Reflect.read(field, object);
      if (field.getName().equals("logConfig") && value instanceof Map) {
        Map<String, Object> configs =
            Settings.topicConfigs(object.getClass(), (Map<?, ?>) value, "");
        fields.put("logConfig", Json.object("configs", configs));
      } else if (!isLambda || value != null && !Reflect.isJdk(value.getClass())) {
        fields.put(field.getName(), copy(value));
      }
    }
    return fields;
  }

  /** Kafka calls these two getters for every record, so one more call changes nothing. */
  private void addHalf(Object serde, String half, Map<String, Object> fields) {
    try {
      Object value = isInsideUsersSerde ? Reflect.get(serde, half) : Reflect.call(serde, half);
      if (value != null) {
        fields.put(half, value == serde ? selfAsHalf(serde) : copy(value));
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unsupported) {
      // A serde may support only one direction, or nothing before it is configured.
    }
  }

  private Object selfAsHalf(Object serde) {
    Map<String, Object> object = named(serde);
    addInner(SerdeClues.add(serde, around, object), object);
    return object;
  }

  private static long millis(Duration duration) {
    try {
      return duration.toMillis();
    } catch (ArithmeticException tooLong) {
      return Long.MAX_VALUE;
    }
  }

  private static Set<String> names(String... lines) {
    return new HashSet<>(Arrays.asList(String.join(" ", lines).split(" ")));
  }
}
