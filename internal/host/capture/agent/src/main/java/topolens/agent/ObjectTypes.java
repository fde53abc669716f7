package topolens.agent;

import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Names the type of a key or a value. It looks only at classes, and calls no getter. */
final class ObjectTypes {
  /** The fields in which Kafka's wrappers, such as Change and Windowed, keep the user's object. */
  private static final List<String> WRAPPED =
      Arrays.asList(
          "key value newValue oldValue aggregation leftValue rightValue primaryKey foreignValue"
              .split(" "));

  private static final Set<String> UNKNOWN = Collections.singleton(TypeNames.ANY);
  private static final int MAX_ELEMENTS = 32;
  private static final int MAX_DEPTH = 4;

  /** The type of each object of a class, or an empty set if the objects have to be looked at. */
  private static final ClassValue<Set<String>> FIXED =
      new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          boolean varies =
              isWrapper(type)
                  || isContainer(type)
                  || type.getTypeParameters().length > 0 && !ClassShapes.isOpaque(type.getName())
                  || Reflect.isSubtype(type, "org.apache.avro.generic.GenericContainer")
                  || Reflect.isSubtype(type, "com.google.protobuf.Message");
          return varies ? Collections.emptySet() : Collections.singleton(TypeNames.of(named(type)));
        }
      };

  private ObjectTypes() {}

  /** Returns several types for a collection whose elements have different classes. */
  static Set<String> of(Object object) throws ReflectiveOperationException {
    return of(object, 0);
  }

  /** Returns the first elements. Only the JDK's collections are safe to iterate. */
  static List<Object> sample(Collection<?> collection) {
    List<Object> sample = new ArrayList<>();
    if (collection == null || !Reflect.isJdk(collection.getClass())) {
      return sample;
    }
    try {
      for (Iterator<?> i = collection.iterator(); i.hasNext() && sample.size() < MAX_ELEMENTS; ) {
        sample.add(i.next());
      }
    } catch (ConcurrentModificationException shared) {
      // Another thread of the application changes it. The elements so far are enough.
    }
    return sample;
  }

  private static Set<String> of(Object object, int depth) throws ReflectiveOperationException {
    if (object == null || depth > MAX_DEPTH) {
      return Collections.emptySet();
    }
    Class<?> type = object.getClass();
    Set<String> fixed = FIXED.get(type);
    if (!fixed.isEmpty()) {
      return fixed;
    }
    if (isWrapper(type)) {
      return ofWrapped(object, depth);
    }
    String schema = Schemas.namedBy(object);
    if (schema != null) {
      return Collections.singleton(schema);
    }
    if (!isContainer(type)) {
      return ofGeneric(object, depth);
    }
    if (object instanceof Map) {
      Map<?, ?> map = Reflect.isJdk(type) ? (Map<?, ?>) object : Collections.emptyMap();
      Set<String> keys = ofAll(sample(map.keySet()), depth);
      return combine("java.util.Map", Arrays.asList(keys, ofAll(sample(map.values()), depth)));
    }
    Set<String> elements = ofAll(sample((Collection<?>) object), depth);
    String name = object instanceof Set ? "java.util.Set" : "java.util.List";
    return combine(name, Collections.singletonList(elements));
  }

  private static Set<String> ofWrapped(Object wrapper, int depth)
      throws ReflectiveOperationException {
    Set<String> types = Collections.emptySet();
    for (Field field : Reflect.fields(wrapper.getClass()).values()) {
      if (field.getType() == Object.class && WRAPPED.contains(field.getName())) {
        Set<String> more = of(Reflect.read(field, wrapper), depth);
        if (types.isEmpty()) {
          types = more;
        } else if (!types.containsAll(more)) {
          types = new TreeSet<>(types);
          types.addAll(more);
        }
      }
    }
    return types;
  }

  /**
   * Finds each argument of a class such as Envelope&lt;T&gt; in a field of type T or List&lt;T&gt;.
   */
  private static Set<String> ofGeneric(Object object, int depth)
      throws ReflectiveOperationException {
    List<Set<String>> arguments = new ArrayList<>();
    for (Type parameter : object.getClass().getTypeParameters()) {
      List<Object> values = new ArrayList<>();
      for (Field field : Reflect.fields(object.getClass()).values()) {
        Object value = Reflect.read(field, object);
        if (field.getGenericType().equals(parameter)) {
          values.add(value);
        } else if (value instanceof Collection
            && hasOnlyArgument(field.getGenericType(), parameter)) {
          values.addAll(sample((Collection<?>) value));
        }
      }
      arguments.add(ofAll(values, depth));
    }
    return combine(TypeNames.of(object.getClass()), arguments);
  }

  private static boolean hasOnlyArgument(Type type, Type argument) {
    return type instanceof ParameterizedType
        && Arrays.equals(
            ((ParameterizedType) type).getActualTypeArguments(), new Type[] {argument});
  }

  private static Set<String> ofAll(List<Object> objects, int depth)
      throws ReflectiveOperationException {
    Set<String> types = new TreeSet<>();
    for (Object object : objects) {
      types.addAll(of(object, depth + 1));
    }
    return types.isEmpty() ? UNKNOWN : types;
  }

  private static Set<String> combine(String name, List<Set<String>> arguments) {
    Set<String> types = Collections.singleton(name + "<");
    for (int i = 0; i < arguments.size(); i++) {
      String end = i + 1 < arguments.size() ? ", " : ">";
      Set<String> longer = new TreeSet<>();
      for (String start : types) {
        arguments.get(i).forEach(argument -> longer.add(start + argument + end));
      }
      types = longer;
    }
    return types;
  }

  private static boolean isWrapper(Class<?> type) {
    return type.getName().startsWith("org.apache.kafka.streams.")
        && Reflect.isKafka(type.getName())
        && !type.getName().endsWith(".KeyValue");
  }

  private static boolean isContainer(Class<?> type) {
    return (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
        && ClassShapes.isOpaque(type.getName());
  }

  /** An enum's constant with a body, and any other anonymous class, counts as its superclass. */
  private static Class<?> named(Class<?> type) {
    return type.isAnonymousClass() && type.getSuperclass() != Object.class
        ? type.getSuperclass()
        : type;
  }
}
