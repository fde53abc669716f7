package topolens.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Reads objects whose classes the agent cannot link against. */
final class Reflect {
  static volatile Instrumentation instrumentation;

  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<Map<String, Field>>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new TreeMap<>();
          for (Class<?> c = type; c != null && !isJdk(c); c = c.getSuperclass()) {
            addFields(c, fields);
          }
          return fields;
        }
      };

  private static final ClassValue<Set<String>> SUPERTYPES =
      new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> names = new HashSet<>();
          names.add(type.getName());
          if (type.getSuperclass() != null) {
            names.addAll(get(type.getSuperclass()));
          }
          for (Class<?> implemented : type.getInterfaces()) {
            names.addAll(get(implemented));
          }
          return names;
        }
      };

  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Reflect() {}

  /** Returns the readable instance fields by name. It has none that the JDK declares. */
  static Map<String, Field> fields(Class<?> type) {
    return FIELDS.get(type);
  }

  /** Returns null if the object is null or has no such field. */
  static Object get(Object object, String name) {
    Field field = object == null ? null : fields(object.getClass()).get(name);
    return field == null ? null : read(field, object);
  }

  /** Returns an empty map if the object has no such field. */
  @SuppressWarnings("unchecked")
  static Map<String, Object> getMap(Object object, String name) {
    Object value = get(object, name);
    return value instanceof Map ? (Map<String, Object>) value : Collections.emptyMap();
  }

  static Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Calls a public method that has no parameters. Pass a class to call a static method. */
  static Object call(Object target, String name) throws ReflectiveOperationException {
    boolean isStatic = target instanceof Class;
    Class<?> type = isStatic ? (Class<?>) target : target.getClass();
    Method method = METHODS.get(type).get(name);
    if (method == null) {
      method = type.getMethod(name);
      open(method, method.getDeclaringClass());
      METHODS.get(type).put(name, method);
    }
    return method.invoke(isStatic ? null : target);
  }

  static boolean is(Object object, String className) {
    return object != null && isSubtype(object.getClass(), className);
  }

  static boolean isSubtype(Class<?> type, String className) {
    return SUPERTYPES.get(type).contains(className);
  }

  static boolean isJdk(Class<?> type) {
    return isJdk(type.getName());
  }

  static boolean isJdk(String className) {
    return startsWithAny(className, "java.", "javax.", "jdk.", "sun.", "com.sun.");
  }

  /** Kafka's examples are applications, although they are in Kafka's package. */
  static boolean isKafka(String className) {
    return className.startsWith("org.apache.kafka.") && !className.contains(".examples.");
  }

  static boolean isLambda(Class<?> type) {
    return type.getName().contains("$$Lambda");
  }

  static boolean startsWithAny(String text, String... prefixes) {
    for (String prefix : prefixes) {
      if (text.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static void addFields(Class<?> type, Map<String, Field> fields) {
    try {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && open(field, type)) {
          fields.putIfAbsent(field.getName(), field);
        }
      }
    } catch (LinkageError missing) {
      // The type of one field is an optional dependency that the application does not have.
    }
  }

  private static boolean open(AccessibleObject member, Class<?> owner) {
    try {
      member.setAccessible(true);
      return true;
    } catch (RuntimeException closed) {
      try {
        openPackage(owner);
        member.setAccessible(true);
        return true;
      } catch (ReflectiveOperationException | RuntimeException stillClosed) {
        return false;
      }
    }
  }

  /** Opens one package of the application's module to the agent. Java 8 has no such API. */
  private static void openPackage(Class<?> owner) throws ReflectiveOperationException {
    if (isJdk(owner)) {
      return;
    }
    Method getModule = Class.class.getMethod("getModule");
    Set<Object> agent = Collections.singleton(getModule.invoke(Reflect.class));
    open(getModule.invoke(owner), Collections.singletonMap(owner.getPackage().getName(), agent));
  }

  /** Opens each of these packages of a module to a set of modules. */
  static void open(Object module, Map<String, Object> opens) throws ReflectiveOperationException {
    Class<?>[] parameters = {
      module.getClass(), Set.class, Map.class, Map.class, Set.class, Map.class
    };
    Object noSet = Collections.emptySet();
    Object noMap = Collections.emptyMap();
    Instrumentation.class
        .getMethod("redefineModule", parameters)
        .invoke(instrumentation, module, noSet, noMap, opens, noSet, noMap);
  }
}
