package topolens.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
    List<Hook> hooks = new ArrayList<>();
    Set<Hook> placed = new HashSet<>();
    byte[] woven = null;
    try {
      if (isStreams && !hasSeenStreams) {
        hasSeenStreams = true;
        Journal.writeOnce("loaded", Json.object());
      }
      for (Hook hook : Hook.values()) {
        if ((stops || !hook.changesBehaviour()) && hook.classes.matcher(name).matches()) {
          hooks.add(hook);
        }
      }
      woven = hooks.isEmpty() ? null : Weaver.weave(bytes, hooks, placed);
    } catch (Throwable failure) {
      placed.clear();
      Journal.failed("instrument " + name, failure);
    }
    for (Hook hook : hooks) {
      if (hook.keepsOffBroker() && !placed.contains(hook)) {
        Stopper.giveUp();
      }
    }
    return woven;
  }
}
