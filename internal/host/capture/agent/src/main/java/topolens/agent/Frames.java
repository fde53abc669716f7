package topolens.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes stacks into indexes of one table of frames. */
final class Frames {
  private static final int MAX_DEPTH = 64;

  final List<Object> table = new ArrayList<>();
  private final Map<StackTraceElement, Integer> indexes = new HashMap<>();

  /** Returns the frames from the caller of Kafka outwards, without those of the JDK. */
  List<Integer> of(Throwable stack) {
    List<Integer> path = new ArrayList<>();
    for (StackTraceElement frame : stack.getStackTrace()) {
      String name = frame.getClassName();
      boolean isSkipped = Reflect.isJdk(name) || path.isEmpty() && isInside(name);
      if (!isSkipped && path.size() < MAX_DEPTH) {
        path.add(indexes.computeIfAbsent(frame, this::add));
      }
    }
    return path;
  }

  /** Returns the class and the method of Kafka that the application called. */
  static String call(Throwable stack) {
    String call = null;
    for (StackTraceElement frame : stack.getStackTrace()) {
      if (isInside(frame.getClassName())) {
        call = frame.getClassName() + "." + frame.getMethodName();
      } else if (!Reflect.isJdk(frame.getClassName())) {
        break;
      }
    }
    return call;
  }

  private static boolean isInside(String className) {
    return Reflect.isKafka(className) || className.startsWith("topolens.agent.");
  }

  private int add(StackTraceElement frame) {
    Map<String, Object> entry = Json.object("class", frame.getClassName());
    entry.put("method", frame.getMethodName());
    entry.put("file", frame.getFileName());
    entry.put("line", Math.max(0, frame.getLineNumber()));
    table.add(entry);
    return table.size() - 1;
  }
}
