package topolens.agent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes the declaration of a class to the journal, with each class that it can contain. */
final class ClassShapes {
  /**
   * The fields of these classes say nothing about the stored data, and change with each release.
   */
  private static final String[] OPAQUE =
      ("com.fasterxml.jackson. tools.jackson. com.google.gson. com.google.protobuf."
              + " com.google.common. org.apache.avro. org.joda. org.json. org.slf4j. jakarta."
              + " kotlin. kotlinx. scala. groovy.")
          .split(" ");

  /** Only the annotations of serialization libraries are copied. */
  private static final String[] ANNOTATIONS =
      ("com.fasterxml.jackson. tools.jackson. com.google.gson. com.squareup.moshi."
              + " kotlinx.serialization. jakarta.json.bind. javax.json.bind.")
          .split(" ");

  private static final String[] GETTERS = {"get", "is"};
  private static final String KOTLIN_METADATA = "Lkotlin/Metadata;";
  private static final int MAX_CLASSES = 2000;
  private static final WeakIdentityMap<Set<String>> RECORDED = new WeakIdentityMap<>();

  private final ClassLoader loader;
  private final Deque<String> referred = new ArrayDeque<>();

  private ClassShapes(ClassLoader loader) {
    this.loader = loader;
  }

  static boolean isOpaque(String name) {
    return Reflect.isJdk(name) || Reflect.isKafka(name) || Reflect.startsWithAny(name, OPAQUE);
  }

  /** Returns the name of the class, or the schema's name for one of Protobuf's own messages. */
  static String record(Class<?> type) {
    if (isOpaque(type.getName()) && Reflect.isSubtype(type, "com.google.protobuf.Message")) {
      String schema = Schemas.ofGeneratedClass(type.getName(), type.getClassLoader());
      return schema == null ? type.getName() : schema;
    }
    if (type.getClassLoader() != null && !isOpaque(type.getName())) {
      new ClassShapes(type.getClassLoader()).recordFrom(type.getName());
    }
    return type.getName();
  }

  private void recordFrom(String first) {
    Set<String> recorded = RECORDED.getOrAdd(loader, ConcurrentHashMap::newKeySet);
    referred.add(first);
    for (int count = 0; !referred.isEmpty(); ) {
      String name = referred.remove();
      if (!isOpaque(name) && recorded.add(name)) {
        count++;
        Journal.write("class", count > MAX_CLASSES ? Json.object("name", name) : shape(name));
      }
    }
  }

  /** A class that cannot be read has only its name. */
  private Map<String, Object> shape(String name) {
    Map<String, Object> shape = Json.object("name", name);
    ClassNode type = ClassFiles.read(name, loader, 0);
    if (type == null) {
      return shape;
    }
    if (Schemas.isGenerated(type)) {
      shape.put("schema", Schemas.ofGeneratedClass(name, loader));
      return shape;
    }
    Signature signature =
        new Signature(
            type.signature == null ? "L" + type.superName + ";" : type.signature, referred);
    shape.put("parameters", signature.parameters);
    shape.put("superclass", signature.first());
    shape.put("access", type.access & 0xffff);
    shape.put("annotations", annotations(type.visibleAnnotations, type.invisibleAnnotations));
    List<Object> permitted = new ArrayList<>();
    orEmpty(type.permittedSubclasses).forEach(sub -> permitted.add(typeOf("L" + sub + ";")));
    shape.put("permitted", permitted);
    List<Object> fields = new ArrayList<>();
    type.fields.forEach(field -> addField(field, fields));
    shape.put("fields", fields);
    List<Object> methods = new ArrayList<>();
    List<Object> arguments = new ArrayList<>();
    for (MethodNode method : type.methods) {
      addMethod(method, methods);
      addArguments(method, arguments);
    }
    shape.put("methods", methods);
    shape.put("arguments", arguments);
    List<Object> interfaces = new ArrayList<>();
    type.interfaces.forEach(implemented -> interfaces.add(typeOf("L" + implemented + ";")));
    shape.put("interfaces", interfaces);
    shape.put(
        "isKotlin",
        orEmpty(type.visibleAnnotations).stream().anyMatch(a -> a.desc.equals(KOTLIN_METADATA)));
    addSerialVersion(type, shape);
    if ("java/lang/Record".equals(type.superName)) {
      shape.put("hasOldJackson", hasJackson("AnnotatedClass") && !hasJackson("PotentialCreator"));
    }
    return shape;
  }

  /** PotentialCreator came with Jackson 2.18, which writes a record's fields in another order. */
  private boolean hasJackson(String name) {
    String path = "com/fasterxml/jackson/databind/introspect/" + name + ".class";
    return loader.getResource(path) != null;
  }

  /** Without a declared number, Java computes one from the class's fields and methods. */
  private static void addSerialVersion(ClassNode type, Map<String, Object> shape) {
    String declared = serialVersionOf(type);
    if (declared != null) {
      shape.put("declaredVersion", declared);
    } else if (!type.interfaces.isEmpty() || !"java/lang/Object".equals(type.superName)) {
      ClassNode numbered = new ClassNode();
      type.accept(new SerialVersionUIDAdder(numbered));
      shape.put("computedVersion", serialVersionOf(numbered));
    }
  }

  private static String serialVersionOf(ClassNode type) {
    for (FieldNode field : type.fields) {
      if (field.name.equals("serialVersionUID")) {
        int constant = Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
        boolean isConstant = (field.access & constant) == constant && field.value != null;
        return isConstant ? field.value.toString() : "unknown";
      }
    }
    return null;
  }

  private void addField(FieldNode field, List<Object> fields) {
    int skipped = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    if ((field.access & skipped) == 0 || (field.access & Opcodes.ACC_ENUM) != 0) {
      Map<String, Object> entry = Json.object("name", field.name, "access", field.access & 0xffff);
      entry.put("type", typeOf(field.signature == null ? field.desc : field.signature));
      entry.put("annotations", annotations(field.visibleAnnotations, field.invisibleAnnotations));
      fields.add(entry);
    }
  }

  /** Adds a method that may be a getter, or that has annotations. Only a getter has a type. */
  private void addMethod(MethodNode method, List<Object> methods) {
    Map<String, Object> own = annotations(method.visibleAnnotations, method.invisibleAnnotations);
    boolean returnsValue =
        method.desc.startsWith("()")
            && !method.desc.equals("()V")
            && (method.access & Opcodes.ACC_STATIC) == 0;
    boolean isGetter = returnsValue && Reflect.startsWithAny(method.name, GETTERS);
    if ((isGetter || !own.isEmpty()) && (method.access & Opcodes.ACC_BRIDGE) == 0) {
      Map<String, Object> entry = Json.object("name", method.name, "annotations", own);
      entry.put("access", method.access & 0xffff);
      if (returnsValue) {
        String signature = method.signature == null ? method.desc : method.signature;
        entry.put("type", typeOf(signature.substring(signature.indexOf(')') + 1).split("\\^")[0]));
      }
      methods.add(entry);
    }
  }

  /** Adds each parameter of a constructor that has annotations, as these can rename a field. */
  private void addArguments(MethodNode method, List<Object> members) {
    Type[] arguments = Type.getArgumentTypes(method.desc);
    List<AnnotationNode>[] ofParameters = method.visibleParameterAnnotations;
    if (!method.name.equals("<init>") || ofParameters == null) {
      return;
    }
    int local = 1;
    for (int i = 0; i < arguments.length && i < ofParameters.length; i++) {
      Map<String, Object> found = annotations(ofParameters[i], null);
      if (!found.isEmpty()) {
        members.add(Json.object("name", parameterName(method, i, local), "annotations", found));
      }
      local += arguments[i].getSize();
    }
  }

  private static String parameterName(MethodNode method, int position, int local) {
    if (position < orEmpty(method.parameters).size()) {
      return method.parameters.get(position).name;
    }
    for (LocalVariableNode variable : orEmpty(method.localVariables)) {
      if (variable.index == local) {
        return variable.name;
      }
    }
    return "";
  }

  private Map<String, Object> annotations(List<AnnotationNode> some, List<AnnotationNode> more) {
    List<AnnotationNode> all = new ArrayList<>(orEmpty(some));
    all.addAll(orEmpty(more));
    Map<String, Object> copied = new TreeMap<>();
    for (AnnotationNode annotation : all) {
      String name = Type.getType(annotation.desc).getClassName();
      if (Reflect.startsWithAny(name, ANNOTATIONS)) {
        Map<String, List<String>> values = new TreeMap<>();
        flatten("", annotation, values, name.endsWith(".JsonSubTypes"));
        copied.put(name, values);
      }
    }
    return copied;
  }

  /**
   * Gives each element a list of strings. An element of a nested annotation is "outer.inner", or
   * "outer0.inner" in the first annotation of an array.
   */
  private void flatten(String key, Object value, Map<String, List<String>> out, boolean follows) {
    if (value instanceof AnnotationNode) {
      List<Object> pairs = orEmpty(((AnnotationNode) value).values);
      for (int i = 0; i < pairs.size(); i += 2) {
        flatten((key.isEmpty() ? "" : key + ".") + pairs.get(i), pairs.get(i + 1), out, follows);
      }
    } else if (value instanceof List) {
      List<?> elements = (List<?>) value;
      for (int i = 0; i < elements.size(); i++) {
        Object element = elements.get(i);
        flatten(element instanceof AnnotationNode ? key + i : key, element, out, follows);
      }
    } else {
      out.computeIfAbsent(key, absent -> new ArrayList<>()).add(text(value, follows));
    }
  }

  private String text(Object value, boolean follows) {
    if (value instanceof Type) {
      return follows ? typeOf(((Type) value).getDescriptor()) : ((Type) value).getClassName();
    }
    // ASM gives an enum's constant as its class and its name.
    return value instanceof String[] ? ((String[]) value)[1] : value.toString();
  }

  private String typeOf(String signature) {
    return new Signature(signature, referred).first();
  }

  private static <T> List<T> orEmpty(List<T> list) {
    return list == null ? Collections.emptyList() : list;
  }
}
