package topolens.agent;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Reads a class from its file. Unlike reflection, that runs no static initialiser. */
final class ClassFiles {
  private static final int MAJOR_VERSION_OFFSET = 7;

  private ClassFiles() {}

  /** Returns null if the class has no readable file. */
  static ClassNode read(String name, ClassLoader loader, int options) {
    try {
      byte[] bytes = bytes(name, loader);
      // ASM refuses a version that is newer than itself, although fields have not changed.
      bytes[MAJOR_VERSION_OFFSET] = Opcodes.V17;
      ClassNode type = new ClassNode();
      new ClassReader(bytes).accept(type, options | ClassReader.SKIP_FRAMES);
      return type;
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }

  static byte[] bytes(String name, ClassLoader loader) throws IOException {
    String path = name.replace('.', '/') + ".class";
    try (InputStream in = loader == null ? null : loader.getResourceAsStream(path)) {
      if (in == null) {
        throw new FileNotFoundException(path);
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        out.write(buffer, 0, length);
      }
      return out.toByteArray();
    }
  }
}
