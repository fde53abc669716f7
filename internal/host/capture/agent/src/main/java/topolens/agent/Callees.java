package topolens.agent;

import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the packages that a serde's code calls. That reveals a library in a static field. */
final class Callees {
  private static final ClassValue<Set<String>> PACKAGES =
      new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> packages = new TreeSet<>();
          if (!Reflect.isJdk(type) && !Reflect.isKafka(type.getName())) {
            add(type, packages);
            packages.addAll(get(type.getSuperclass()));
          }
          return packages;
        }
      };

  private Callees() {}

  static Set<String> of(Class<?> type) {
    return PACKAGES.get(type);
  }

  private static void add(Class<?> type, Set<String> packages) {
    boolean isLambda = Reflect.isLambda(type);
    String name = type.getName();
    String owner = isLambda ? name.substring(0, name.indexOf("$$Lambda")) : name;
    ClassNode code = ClassFiles.read(owner, type.getClassLoader(), ClassReader.SKIP_DEBUG);
    if (code == null) {
      return;
    }
    for (MethodNode method : code.methods) {
      // The JVM does not say which method is a lambda's body, but a serde's body handles bytes.
      boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
      boolean mayBeBody =
          method.desc.contains("[B") && (isStatic || method.name.contains("lambda"));
      if (!isLambda || mayBeBody) {
        addCalls(method, packages);
      }
    }
  }

  private static void addCalls(MethodNode method, Set<String> packages) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode) {
        String owner = ((MethodInsnNode) instruction).owner.replace('/', '.');
        if (owner.equals("java.io.ObjectOutputStream")
            || owner.equals("java.io.ObjectInputStream")) {
          packages.add("java.io");
        } else if (!Reflect.isJdk(owner) && !Reflect.isKafka(owner) && owner.contains(".")) {
          packages.add(owner.substring(0, owner.lastIndexOf('.')));
        }
      }
    }
  }
}
