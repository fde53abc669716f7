package topolens.agent;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;

/**
 * Adds calls of hooks to a class. Each call passes an array: the result, the receiver, the name of
 * the method, and then the arguments. A primitive, and whatever does not exist yet, is null.
 */
final class Weaver {
  private static final String BRIDGE = "$topolens";
  private static final String BRIDGE_TYPE = "(I[Ljava/lang/Object;)Ljava/lang/Object;";
  private static final String FUNCTION = "java/util/function/BiFunction";
  private static final String OBJECT = "java/lang/Object";

  private Weaver() {}

  /** Returns null if the class is unchanged, and collects the hooks whose methods it has. */
  static byte[] weave(byte[] bytes, List<Hook> hooks, Set<Hook> placed) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    if ((type.access & ACC_INTERFACE) != 0) {
      return null;
    }
    for (MethodNode method : type.methods) {
      if (method.name.equals(BRIDGE)) {
        // Another agent redefines the class with bytes that have the hooks already.
        placed.addAll(hooks);
        return null;
      }
      if ((method.access & (ACC_ABSTRACT | ACC_NATIVE | ACC_BRIDGE)) != 0) {
        continue;
      }
      for (Hook hook : hooks) {
        if (hook.methods.matcher(method.name).matches()) {
          add(hook, type.name, method);
          placed.add(hook);
        }
      }
    }
    if (placed.isEmpty()) {
      return null;
    }
    addBridge(type);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static void add(Hook hook, String owner, MethodNode method) {
    if (hook.when != Hook.When.RETURN) {
      method.instructions.insert(call(hook, owner, method, false));
      return;
    }
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      int opcode = instruction.getOpcode();
      if (opcode >= IRETURN && opcode <= RETURN) {
        method.instructions.insertBefore(instruction, call(hook, owner, method, opcode == ARETURN));
      }
    }
  }

  private static InsnList call(Hook hook, String owner, MethodNode method, boolean hasResult) {
    MethodNode code = new MethodNode();
    Type[] arguments = Type.getArgumentTypes(method.desc);
    code.visitInsn(hasResult ? DUP : ACONST_NULL);
    code.visitLdcInsn(Call.FIRST_ARGUMENT + arguments.length);
    code.visitTypeInsn(ANEWARRAY, OBJECT);
    // The result is under the array on the stack, and becomes its first element.
    code.visitInsn(DUP_X1);
    code.visitInsn(SWAP);
    code.visitInsn(ICONST_0);
    code.visitInsn(SWAP);
    code.visitInsn(AASTORE);

    boolean isStatic = (method.access & ACC_STATIC) != 0;
    boolean isUnborn = method.name.equals("<init>") && hook.when != Hook.When.RETURN;
    if (!isStatic && !isUnborn) {
      store(code, Call.RECEIVER, 0);
    }
    code.visitInsn(DUP);
    code.visitLdcInsn(Call.METHOD);
    code.visitLdcInsn(Type.getObjectType(owner).getClassName() + "." + method.name);
    code.visitInsn(AASTORE);
    int local = isStatic ? 0 : 1;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i].getSort() >= Type.ARRAY) {
        store(code, Call.FIRST_ARGUMENT + i, local);
      }
      local += arguments[i].getSize();
    }

    code.visitLdcInsn(hook.ordinal());
    code.visitInsn(SWAP);
    code.visitMethodInsn(INVOKESTATIC, owner, BRIDGE, BRIDGE_TYPE, false);
    if (hook.changesBehaviour()) {
      endWithAnswer(code, hook, Type.getReturnType(method.desc));
    }
    code.visitInsn(POP);
    return code.instructions;
  }

  private static void store(MethodVisitor code, int index, int local) {
    code.visitInsn(DUP);
    code.visitLdcInsn(index);
    code.visitVarInsn(ALOAD, local);
    code.visitInsn(AASTORE);
  }

  /** The method goes on if the answer is null. */
  private static void endWithAnswer(MethodVisitor code, Hook hook, Type result) {
    Label goOn = new Label();
    code.visitInsn(DUP);
    code.visitJumpInsn(IFNULL, goOn);
    if (hook.when == Hook.When.THROW) {
      code.visitTypeInsn(CHECKCAST, "java/lang/Throwable");
      code.visitInsn(ATHROW);
    } else if (result.getSort() == Type.VOID) {
      code.visitInsn(RETURN);
    } else if (result.getSort() == Type.OBJECT) {
      code.visitTypeInsn(CHECKCAST, result.getInternalName());
      code.visitInsn(ARETURN);
    } else {
      throw new IllegalStateException("The method returns a primitive.");
    }
    code.visitLabel(goOn);
    code.visitFrame(F_SAME1, 0, null, 1, new Object[] {OBJECT});
  }

  /** Adds a method that finds Agent.hooks once, calls it, and swallows whatever is thrown. */
  private static void addBridge(ClassNode type) {
    int access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
    String fieldType = "L" + FUNCTION + ";";
    type.visitField(access | ACC_TRANSIENT, BRIDGE, fieldType, null, null);
    MethodVisitor code = type.visitMethod(access, BRIDGE, BRIDGE_TYPE, null, null);
    Label start = new Label();
    Label found = new Label();
    Label failed = new Label();
    code.visitTryCatchBlock(start, failed, failed, "java/lang/Throwable");
    code.visitLabel(start);
    code.visitFieldInsn(GETSTATIC, type.name, BRIDGE, fieldType);
    code.visitInsn(DUP);
    code.visitJumpInsn(IFNONNULL, found);
    code.visitInsn(POP);
    invoke(code, INVOKESTATIC, ClassLoader.class, "getSystemClassLoader", ClassLoader.class);
    code.visitLdcInsn(Agent.class.getName());
    invoke(code, INVOKEVIRTUAL, ClassLoader.class, "loadClass", Class.class, String.class);
    code.visitLdcInsn("hooks");
    Class<?> field = java.lang.reflect.Field.class;
    invoke(code, INVOKEVIRTUAL, Class.class, "getField", field, String.class);
    code.visitInsn(ACONST_NULL);
    invoke(code, INVOKEVIRTUAL, field, "get", Object.class, Object.class);
    code.visitTypeInsn(CHECKCAST, FUNCTION);
    code.visitInsn(DUP);
    code.visitFieldInsn(PUTSTATIC, type.name, BRIDGE, fieldType);
    code.visitLabel(found);
    code.visitFrame(F_SAME1, 0, null, 1, new Object[] {FUNCTION});
    code.visitVarInsn(ILOAD, 0);
    invoke(code, INVOKESTATIC, Integer.class, "valueOf", Integer.class, int.class);
    code.visitVarInsn(ALOAD, 1);
    Class<?> function = java.util.function.BiFunction.class;
    invoke(code, INVOKEINTERFACE, function, "apply", Object.class, Object.class, Object.class);
    code.visitInsn(ARETURN);
    code.visitLabel(failed);
    code.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
    code.visitInsn(ACONST_NULL);
    code.visitInsn(ARETURN);
  }

  private static void invoke(
      MethodVisitor code,
      int opcode,
      Class<?> owner,
      String name,
      Class<?> result,
      Class<?>... in) {
    Type[] parameters = new Type[in.length];
    for (int i = 0; i < in.length; i++) {
      parameters[i] = Type.getType(in[i]);
    }
    String descriptor = Type.getMethodDescriptor(Type.getType(result), parameters);
    code.visitMethodInsn(
        opcode, Type.getInternalName(owner), name, descriptor, owner.isInterface());
  }
}
