package topolens.agent;

import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Says what the declaration of a serde's field shows about its value. */
final class SerdeFields {
  private static final ClassValue<Set<String>> FILLED_ON_USE =
      new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> names = new HashSet<>();
          ClassNode code = Callees.read(type);
          for (MethodNode method : code == null ? new ArrayList<MethodNode>() : code.methods) {
            if (Reflect.startsWithAny(method.name, "<init>", "configure", "set", "with")) {
              continue;
            }
            for (AbstractInsnNode instruction : method.instructions) {
              if (instruction.getOpcode() == Opcodes.PUTFIELD) {
                names.add(((FieldInsnNode) instruction).name);
              }
            }
          }
          return names;
        }
      };

  private SerdeFields() {}

  /** The value of such a field depends on the tests that ran before. */
  static boolean isFilledOnUse(Field field) {
    return !Modifier.isFinal(field.getModifiers())
        && FILLED_ON_USE.get(field.getDeclaringClass()).contains(field.getName());
  }

  /** Whether the field's type mentions the type parameter that the serde writes, as Class of T. */
  static boolean isTiedToSerde(Field field) {
    Set<Type> variables = variablesIn(field.getGenericType(), new HashSet<>());
    Class<?> owner = field.getDeclaringClass();
    if (variables.isEmpty() || !SerdeClues.isSerde(owner)) {
      return !variables.isEmpty();
    }
    List<Type> parents = new ArrayList<>(Arrays.asList(owner.getGenericInterfaces()));
    parents.add(owner.getGenericSuperclass());
    Set<Type> written = new HashSet<>();
    for (Type parent : parents) {
      if (parent instanceof ParameterizedType
          && SerdeClues.isSerde((Class<?>) ((ParameterizedType) parent).getRawType())) {
        variablesIn(parent, written);
      }
    }
    return !Collections.disjoint(variables, written);
  }

  private static Set<Type> variablesIn(Type type, Set<Type> found) {
    Type[] inside = {};
    if (type instanceof TypeVariable) {
      found.add(type);
    } else if (type instanceof ParameterizedType) {
      inside = ((ParameterizedType) type).getActualTypeArguments();
    } else if (type instanceof GenericArrayType) {
      inside = new Type[] {((GenericArrayType) type).getGenericComponentType()};
    } else if (type instanceof WildcardType) {
      Type[] lower = ((WildcardType) type).getLowerBounds();
      inside = lower.length > 0 ? lower : ((WildcardType) type).getUpperBounds();
    }
    for (Type part : inside) {
      variablesIn(part, found);
    }
    return found;
  }
}
