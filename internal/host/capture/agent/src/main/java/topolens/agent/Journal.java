package topolens.agent;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * This JVM's raw file, with one JSON event on each line. An event is appended at once and in one
 * write, so a JVM that is killed can lose only its last line.
 */
final class Journal {
  private static final Set<String> WRITTEN = ConcurrentHashMap.newKeySet();
  private static File file;

  private Journal() {}

  /**
   * Avoids File.createTempFile, which would start the security providers before the application.
   */
  static synchronized void open(File folder) throws IOException {
    File candidate;
    do {
      candidate = new File(folder.getAbsoluteFile(), "jvm-" + System.nanoTime() + ".jsonl");
    } while (!candidate.createNewFile());
    file = candidate;
    String working = new File("").getAbsoluteFile().getName();
    write("started", Json.object("format", 1, "folder", working));
  }

  static void write(String event, Map<String, Object> content) {
    append(line(event, content));
  }

  /** Writes a short event, unless the same event has been written before. */
  static void writeOnce(String event, Map<String, Object> content) {
    String line = line(event, content);
    if (WRITTEN.add(line)) {
      append(line);
    }
  }

  /** Leaves out the exception's message, because that can contain the application's data. */
  static void failed(String step, Throwable failure) {
    try {
      writeOnce("failed", Json.object("step", step, "exception", failure.getClass().getName()));
    } catch (Throwable ignored) {
      // The JVM is out of memory or stack, and the application must not see that from here.
    }
  }

  private static String line(String event, Map<String, Object> content) {
    return Json.text(Json.object(event, content)) + "\n";
  }

  private static synchronized void append(String line) {
    if (file == null) {
      return;
    }
    try (OutputStream out = new FileOutputStream(file, true)) {
      out.write(line.getBytes(StandardCharsets.US_ASCII));
    } catch (IOException gone) {
      // A Gradle daemon outlives the capture and its folder. After a full disk, the cut line must
      // stay the last one, so that the reader notices it.
      file = null;
    }
  }
}
