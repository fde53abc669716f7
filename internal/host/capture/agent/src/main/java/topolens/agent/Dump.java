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
  private static final int MAX_DEPTH = 8;

  private Dump() {}

  static Object of(Object value) {
    return copy(value, FIELDS, 0);
  }

  static Object caching(Object storeFactory) {
    return copy(storeFactory, CACHING_FIELDS, 0);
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

  private static Object copy(Object value, Set<String> names, int depth) {
    if (value == null
        || value instanceof Boolean
        || value instanceof Integer
        || value instanceof Long) {
      return value;
    }
    if (value instanceof Optional) {
      return copy(((Optional<?>) value).orElse(null), names, depth);
    }
    if (value instanceof Duration) {
      return millis((Duration) value);
    }
    Class<?> type = value.getClass();
    Map<String, Object> object = Json.object("class", type.getName());
    if (depth >= MAX_DEPTH) {
      return object;
    }
    boolean isKafka = Reflect.isKafka(type.getName());
    if (isKafka && value instanceof Enum) {
      object.put("constant", ((Enum<?>) value).name());
    }
    Map<String, Object> fields = isKafka ? fields(value, names, depth) : Json.object();
    if (SerdeClues.isSerde(value)) {
      SerdeClues.add(value, object);
    }
    if (Reflect.is(value, SerdeClues.SERDE)) {
      object.put("isSerde", true);
      if (!fields.containsKey("serializer")) {
        addHalf(value, "serializer", fields, depth);
        addHalf(value, "deserializer", fields, depth);
      }
    }
    if (!fields.isEmpty()) {
      object.put("fields", fields);
    }
    return object;
  }

  private static Map<String, Object> fields(Object object, Set<String> names, int depth) {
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
        fields.put(field.getName(), copy(value, names, depth + 1));
      }
    }
    return fields;
  }

  /** Kafka calls these two getters for every record, so one more call changes nothing. */
  private static void addHalf(Object serde, String half, Map<String, Object> fields, int depth) {
    try {
      Object value = Reflect.call(serde, half);
      if (value != null) {
        fields.put(half, value == serde ? selfAsHalf(serde) : copy(value, FIELDS, depth + 1));
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unsupported) {
      // A serde may support only one direction, or nothing before it is configured.
    }
  }

  private static Object selfAsHalf(Object serde) {
    Map<String, Object> object = Json.object("class", serde.getClass().getName());
    SerdeClues.add(serde, object);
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
