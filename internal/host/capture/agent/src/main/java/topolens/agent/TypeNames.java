package topolens.agent;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a type as in Java, with binary names, and has ClassShapes record each class in it. */
final class TypeNames {
  /** Stands for a type that is not known, such as a type variable. */
  static final String ANY = "?";

  private static final int MAX_DEPTH = 8;

  private TypeNames() {}

  static String of(Type type) {
    return of(type, Collections.emptyMap(), 0);
  }

  /** Returns the first type argument with which a class implements a generic supertype. */
  static String argumentOf(Class<?> type, String supertype) {
    return argumentOf(type, supertype, Collections.emptyMap());
  }

  static String withArguments(String name, List<String> arguments) {
    return arguments.isEmpty() ? name : name + "<" + String.join(", ", arguments) + ">";
  }

  private static String argumentOf(Class<?> type, String supertype, Map<Type, String> bound) {
    List<Type> parents = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
    if (type.getGenericSuperclass() != null) {
      parents.add(type.getGenericSuperclass());
    }
    for (Type parent : parents) {
      boolean isGeneric = parent instanceof ParameterizedType;
      Class<?> raw = (Class<?>) (isGeneric ? ((ParameterizedType) parent).getRawType() : parent);
      if (!Reflect.isSubtype(raw, supertype)) {
        continue;
      }
      Map<Type, String> arguments = new HashMap<>();
      TypeVariable<?>[] variables = raw.getTypeParameters();
      for (int i = 0; isGeneric && i < variables.length; i++) {
        arguments.put(
            variables[i], of(((ParameterizedType) parent).getActualTypeArguments()[i], bound, 0));
      }
      if (raw.getName().equals(supertype)) {
        return isGeneric ? arguments.get(variables[0]) : ANY;
      }
      return argumentOf(raw, supertype, arguments);
    }
    return ANY;
  }

  private static String of(Type type, Map<Type, String> bound, int depth) {
    if (depth > MAX_DEPTH) {
      return ANY;
    }
    if (type instanceof Class) {
      Class<?> raw = (Class<?>) type;
      return raw.isArray() ? of(raw.getComponentType()) + "[]" : ClassShapes.record(raw);
    }
    if (type instanceof ParameterizedType) {
      List<String> arguments = new ArrayList<>();
      for (Type argument : ((ParameterizedType) type).getActualTypeArguments()) {
        arguments.add(of(argument, bound, depth + 1));
      }
      return withArguments(of(((ParameterizedType) type).getRawType()), arguments);
    }
    if (type instanceof GenericArrayType) {
      return of(((GenericArrayType) type).getGenericComponentType(), bound, depth + 1) + "[]";
    }
    if (type instanceof WildcardType) {
      Type upper = ((WildcardType) type).getUpperBounds()[0];
      return upper == Object.class ? ANY : of(upper, bound, depth + 1);
    }
    if (Reflect.is(type, "com.fasterxml.jackson.databind.JavaType")
        || Reflect.is(type, "tools.jackson.databind.JavaType")) {
      return ofJacksonType(type, depth);
    }
    return bound.getOrDefault(type, ANY);
  }

  private static String ofJacksonType(Type type, int depth) {
    Class<?> raw = (Class<?>) Reflect.get(type, "_class");
    Type[] bindings = (Type[]) Reflect.get(Reflect.get(type, "_bindings"), "_types");
    List<String> arguments = new ArrayList<>();
    for (int i = 0; bindings != null && i < bindings.length && !raw.isArray(); i++) {
      String argument = of(bindings[i], Collections.emptyMap(), depth + 1);
      arguments.add(argument.equals("java.lang.Object") ? ANY : argument);
    }
    return withArguments(of(raw), arguments);
  }
}
