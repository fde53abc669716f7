package topolens.agent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Follows a serde's code through its own methods, and lists what it calls outside them. Code is the
 * serde's own if it has the same root package, such as shop or com.acme. Nothing is run.
 */
final class Callees {
  private static final String[] ENTRIES = {"serialize", "deserialize"};
  private static final String[] GETTERS = {"serializer", "deserializer"};
  private static final int MAX_STEPS = 2000;
  private static final Pattern ROOT =
      Pattern.compile("((com|org|net|dev|edu|gov|tools|[a-z]{2})/[^/]+|[^/]+)/");
  private static final Pattern LAST_ARGUMENT_IS_TYPE =
      Pattern.compile("(java/lang/Class|java/lang/reflect/Type|kotlin/reflect/KClass);\\)");

  private static final WeakIdentityMap<Map<String, Optional<ClassNode>>> FILES =
      new WeakIdentityMap<>();
  private static final ClassValue<Map<List<String>, Callees>> KNOWN =
      new ClassValue<Map<List<String>, Callees>>() {
        @Override
        protected Map<List<String>, Callees> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** The outside methods and constants, by the root package of the code that uses them. */
  final Map<String, Set<String>> calls = new TreeMap<>();

  /** False if some of the code could not be read. */
  boolean isComplete = true;

  /**
   * Whether the code gives a library a type from a variable, such as one that a lambda captured.
   */
  boolean passesVariable;

  private final Set<String> fieldsForLibrary = new HashSet<>();
  private final Set<String> fieldsForOwnCode = new HashSet<>();
  private final Set<String> virtualNames = new TreeSet<>();
  private final Set<String> visited = new HashSet<>();
  private final Deque<Runnable> waiting = new ArrayDeque<>();

  private Callees() {}

  /** Takes the class of a serde, and then those of the objects that are parts of it. */
  static Callees of(List<Class<?>> parts) {
    List<String> names = new ArrayList<>();
    parts.forEach(part -> names.add(part.getName()));
    return KNOWN.get(parts.get(0)).computeIfAbsent(names, key -> new Callees().follow(parts));
  }

  /** Whether the code gives the type in this field to a library. */
  boolean passes(String field) {
    return fieldsForLibrary.contains(field) || passesVariable && fieldsForOwnCode.contains(field);
  }

  /** Returns null if the class has no readable file. */
  static ClassNode read(Class<?> type) {
    return read(internalName(type), type.getClassLoader());
  }

  private static ClassNode read(String name, ClassLoader loader) {
    if (loader == null) {
      return null;
    }
    return FILES
        .getOrAdd(loader, ConcurrentHashMap::new)
        .computeIfAbsent(
            name, key -> Optional.ofNullable(ClassFiles.read(key, loader, ClassReader.SKIP_DEBUG)))
        .orElse(null);
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private Callees follow(List<Class<?>> parts) {
    for (String entry : ENTRIES) {
      enter(parts.get(0), entry);
    }
    if (!Reflect.isSubtype(parts.get(0), SerdeClues.SERIALIZER)) {
      for (String getter : GETTERS) {
        enter(parts.get(0), getter);
      }
    }
    parts.stream().filter(Reflect::isLambda).forEach(this::enterLambda);
    // A virtual call may reach any of the parts, and that code may make further virtual calls.
    while (!waiting.isEmpty()) {
      while (!waiting.isEmpty()) {
        waiting.remove().run();
      }
      for (Class<?> part : parts) {
        new ArrayList<>(virtualNames).forEach(name -> enter(part, name));
      }
    }
    return this;
  }

  private void enterLambda(Class<?> lambda) {
    String[] body = Lambdas.methodOf(lambda);
    if (body == null) {
      isComplete = false;
      return;
    }
    String host = internalName(lambda).substring(0, lambda.getName().indexOf("$$Lambda"));
    new Scope(host, lambda.getClassLoader()).call(body[0], body[1], body[2]);
  }

  /**
   * Follows the methods of that name in a class and its superclasses, unless they are overridden.
   */
  private void enter(Class<?> type, String name) {
    Set<String> overridden = new HashSet<>();
    for (Class<?> c = type; !Reflect.isLambda(c) && hasCode(c); c = c.getSuperclass()) {
      ClassNode code = read(c);
      if (code == null) {
        isComplete = false;
        continue;
      }
      Scope scope = new Scope(code.name, c.getClassLoader());
      for (MethodNode method : code.methods) {
        if (method.name.equals(name) && overridden.add(method.desc)) {
          scope.visit(code, method);
        }
      }
    }
  }

  static boolean hasCode(Class<?> type) {
    return !Reflect.isJdk(type) && !Reflect.isKafka(type.getName());
  }

  private static String rootOf(String name) {
    Matcher root = ROOT.matcher(name);
    return root.lookingAt() ? root.group() : "";
  }

  /** The code under one root package. */
  private final class Scope {
    private final String root;
    private final ClassLoader loader;
    private final Set<String> outside;

    Scope(String className, ClassLoader loader) {
      this.root = rootOf(className);
      this.loader = loader;
      outside = calls.computeIfAbsent(root.replace('/', '.'), key -> new TreeSet<>());
    }

    private boolean isOwn(String owner) {
      return rootOf(owner).equals(root)
          && !owner.startsWith("[")
          && !Reflect.isKafka(owner.replace('/', '.'));
    }

    private ClassNode readOwn(String owner) {
      ClassNode code = read(owner, loader);
      isComplete &= code != null;
      return code;
    }

    void call(String owner, String name, String descriptor) {
      if (!isOwn(owner)) {
        outside.add(owner.replace('/', '.') + "." + name);
        return;
      }
      ClassNode code = readOwn(owner);
      if (code == null) {
        return;
      }
      // The code that Avro or Protobuf generates changes with the schema, and is judged by that.
      if (Reflect.startsWithAny(code.superName, "com/google/protobuf/", "org/apache/avro/")) {
        outside.add(code.superName.replace('/', '.') + "." + name);
        return;
      }
      boolean isDeclared = false;
      for (MethodNode method : code.methods) {
        boolean isCalled = method.name.equals(name) && method.desc.equals(descriptor);
        boolean mayBeCalled =
            code.outerClass != null || Reflect.startsWithAny(method.name, ENTRIES);
        isDeclared |= isCalled;
        if (isCalled || name.equals("<init>") && mayBeCalled) {
          visit(code, method);
        }
      }
      if (!isDeclared) {
        call(code.superName, name, descriptor);
      }
    }

    void visit(ClassNode owner, MethodNode method) {
      if (isNew(owner.name + "." + method.name + method.desc)) {
        waiting.add(() -> method.instructions.forEach(this::look));
      }
    }

    private boolean isNew(String member) {
      isComplete &= visited.size() < MAX_STEPS;
      return visited.size() < MAX_STEPS && visited.add(member);
    }

    private void look(AbstractInsnNode instruction) {
      if (instruction instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) instruction;
        boolean isVirtual =
            call.getOpcode() == Opcodes.INVOKEVIRTUAL
                || call.getOpcode() == Opcodes.INVOKEINTERFACE;
        if (isVirtual && (isOwn(call.owner) || call.owner.matches(".*/[Ff]unctions?/.*"))) {
          virtualNames.add(call.name);
        }
        noteType(call);
        call(call.owner, call.name, call.desc);
      } else if (instruction instanceof InvokeDynamicInsnNode) {
        for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
          if (argument instanceof Handle && ((Handle) argument).getTag() > Opcodes.H_PUTSTATIC) {
            Handle body = (Handle) argument;
            call(body.getOwner(), body.getName(), body.getDesc());
          }
        }
      } else if (instruction.getOpcode() == Opcodes.GETSTATIC) {
        lookAtStatic((FieldInsnNode) instruction);
      }
    }

    private void noteType(MethodInsnNode call) {
      if (call.owner.equals("java/lang/Class")) {
        passesVariable |= call.name.matches("cast|newInstance|get(Declared)?Constructor");
        return;
      }
      boolean isLibrary = !Reflect.startsWithAny(call.owner, "java/", "org/slf4j/", "kotlin/");
      if (!isLibrary || !LAST_ARGUMENT_IS_TYPE.matcher(call.desc).find()) {
        return;
      }
      AbstractInsnNode argument = call.getPrevious();
      if (argument.getOpcode() == Opcodes.CHECKCAST) {
        argument = argument.getPrevious();
      }
      if (argument.getOpcode() == Opcodes.GETFIELD) {
        (isOwn(call.owner) ? fieldsForOwnCode : fieldsForLibrary)
            .add(((FieldInsnNode) argument).name);
      }
      passesVariable |= argument.getOpcode() == Opcodes.ALOAD && !isOwn(call.owner);
    }

    /** Follows the code that gives a static field its value, such as the set-up of a mapper. */
    private void lookAtStatic(FieldInsnNode field) {
      if (!isOwn(field.owner)) {
        outside.add(field.owner.replace('/', '.') + "." + field.name);
        return;
      }
      ClassNode code = isNew(field.owner + "." + field.name) ? readOwn(field.owner) : null;
      if (code == null) {
        return;
      }
      for (MethodNode method : code.methods) {
        if (method.name.equals("<clinit>")) {
          initialiser(method, field.name).forEach(this::look);
        }
      }
    }

    /**
     * Returns the instructions between the assignment of the field before, and that of this one.
     */
    private List<AbstractInsnNode> initialiser(MethodNode method, String field) {
      List<AbstractInsnNode> part = new ArrayList<>();
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction.getOpcode() != Opcodes.PUTSTATIC) {
          part.add(instruction);
        } else if (((FieldInsnNode) instruction).name.equals(field)) {
          return part;
        } else {
          part.clear();
        }
      }
      return new ArrayList<>();
    }
  }
}
