package topolens.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/** Chooses the classes that get hooks. It never changes a class of the application. */
final class Transformer implements ClassFileTransformer {
  /** When the JVM last loaded a class, in the time of System.nanoTime. */
  static volatile long lastLoad;

  private final boolean stops;
  private volatile boolean hasSeenStreams;

  Transformer(boolean stops) {
    this.stops = stops;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (stops) {
      lastLoad = System.nanoTime();
    }
    if (name == null || !name.startsWith("org/apache/kafka/")) {
      return null;
    }
    boolean isStreams = name.startsWith("org/apache/kafka/streams/");
    if (!isStreams && !stops) {
      return null;
    }
    try {
      if (isStreams && !hasSeenStreams) {
        hasSeenStreams = true;
        Journal.writeOnce("loaded", Json.object());
      }
      List<Hook> hooks = new ArrayList<>();
      for (Hook hook : Hook.values()) {
        if ((stops || !hook.changesBehaviour()) && hook.classes.matcher(name).matches()) {
          hooks.add(hook);
        }
      }
      return hooks.isEmpty() ? null : Weaver.weave(bytes, hooks);
    } catch (Throwable failure) {
      Journal.failed("instrument " + name, failure);
      return null;
    }
  }
}
