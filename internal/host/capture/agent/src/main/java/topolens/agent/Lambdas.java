package topolens.agent;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.ClassNode;

/**
 * Finds the method behind a lambda. The class that the JVM generates for a lambda has no file, but
 * its constant pool names that method. So no class of the application has to be changed.
 */
final class Lambdas {
  private static final Pattern PLUMBING =
      Pattern.compile("java/lang/Object\\.<init>|java/lang/invoke/.*|java/io/NotSerializable.*");
  private static final Pattern BOXING = Pattern.compile("java/lang/\\w+\\.(valueOf|\\w+Value)");

  private static final ClassValue<String[]> BODIES =
      new ClassValue<String[]>() {
        @Override
        protected String[] computeValue(Class<?> type) {
          try {
            return Reflect.isLambda(type) ? findBody(type) : findEnclosing(type);
          } catch (ReflectiveOperationException | RuntimeException | LinkageError otherJvm) {
            return null;
          }
        }
      };

  private Lambdas() {}

  /**
   * Returns the owner, the name and the descriptor of a lambda's body, or of the method around an
   * anonymous class. Returns null if there is none, or if this JVM does not show it.
   */
  static String[] methodOf(Class<?> type) {
    return BODIES.get(type);
  }

  private static String[] findEnclosing(Class<?> type) {
    ClassNode code = type.isAnonymousClass() ? Callees.read(type) : null;
    return code == null || code.outerMethod == null
        ? null
        : new String[] {code.outerClass, code.outerMethod, code.outerMethodDesc};
  }

  private static String[] findBody(Class<?> lambda) throws ReflectiveOperationException {
    Object pool = Pool.OF_CLASS.invoke(lambda);
    String[] body = null;
    for (int i = 1; i < (Integer) Pool.SIZE.invoke(pool); i++) {
      String[] member;
      try {
        member = (String[]) Pool.MEMBER.invoke(pool, i);
      } catch (InvocationTargetException otherKindOfConstant) {
        continue;
      }
      String name = member[0] + "." + member[1];
      boolean isCall = member[2].startsWith("(") && !member[0].contains("$$Lambda");
      if (isCall && !PLUMBING.matcher(name).matches()) {
        body = body != null && BOXING.matcher(name).matches() ? body : member;
      }
    }
    return body;
  }

  /** The JDK's internal methods. */
  private static final class Pool {
    static final Method OF_CLASS;
    static final Method SIZE;
    static final Method MEMBER;

    static {
      try {
        OF_CLASS = Class.class.getDeclaredMethod("getConstantPool");
        Class<?> pool = OF_CLASS.getReturnType();
        SIZE = pool.getMethod("getSize");
        MEMBER = pool.getMethod("getMemberRefInfoAt", int.class);
        opener(pool).accept(new AccessibleObject[] {OF_CLASS, SIZE, MEMBER});
      } catch (ReflectiveOperationException | IOException failure) {
        throw new IllegalStateException(failure);
      }
    }

    /**
     * The agent shares its module with the application, which must not gain access to the JDK. So
     * the packages are opened only to one class in a class loader of its own.
     */
    @SuppressWarnings("unchecked")
    private static Consumer<AccessibleObject[]> opener(Class<?> pool)
        throws ReflectiveOperationException, IOException {
      if (pool.getName().startsWith("sun.")) {
        return new Opener(); // Java 8 has no modules.
      }
      Class<?> opener = new OwnLoader().copy(Opener.class);
      Method getModule = Class.class.getMethod("getModule");
      Set<Object> module = Collections.singleton(getModule.invoke(opener));
      Map<String, Object> opens = new HashMap<>();
      opens.put("java.lang", module);
      opens.put(pool.getPackage().getName(), module);
      Reflect.open(getModule.invoke(pool), opens);
      return (Consumer<AccessibleObject[]>) opener.getConstructor().newInstance();
    }
  }

  private static final class OwnLoader extends ClassLoader {
    OwnLoader() {
      super(null);
    }

    Class<?> copy(Class<?> type) throws IOException {
      byte[] bytes = ClassFiles.bytes(type.getName(), type.getClassLoader());
      return defineClass(type.getName(), bytes, 0, bytes.length);
    }
  }

  /** Makes members accessible, with the rights of its own module. */
  public static final class Opener implements Consumer<AccessibleObject[]> {
    public Opener() {}

    @Override
    public void accept(AccessibleObject[] members) {
      AccessibleObject.setAccessible(members, true);
    }
  }
}
