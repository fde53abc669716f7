package topolens.agent;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps every Kafka client of the JVM away from the network, and ends the JVM once the application
 * has started. Ending it at the first KafkaStreams would lose the others.
 */
final class Stopper {
  static final boolean IS_ON = "true".equals(System.getenv("TOPOLENS_CAPTURE_STOP"));

  /** How long an application that waits for its end must load no class. */
  private static final long QUIET = TimeUnit.SECONDS.toNanos(2);

  /** The same for an application that sleeps or works, and so may still create a KafkaStreams. */
  private static final long BUSY = TimeUnit.SECONDS.toNanos(10);

  /** The longest wait after the last work on a topology. */
  private static final long LIMIT = TimeUnit.SECONDS.toNanos(60);

  private static final Set<Thread> STARTERS = ConcurrentHashMap.newKeySet();
  private static final AtomicBoolean IS_WATCHING = new AtomicBoolean();

  private Stopper() {}

  /** Returns what the hooked method returns or throws instead of doing its work. */
  static Object answer(Hook hook, Call call) throws ReflectiveOperationException {
    switch (hook) {
      case RESOLVE_BROKERS:
        // Kafka would look up the brokers' names, and fail if it could not. Nothing has port 0.
        InetSocketAddress nowhere = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return new ArrayList<>(Collections.singleton(nowhere));
      case LOG_IN:
        // The real builder would read key stores, and log in to Kerberos or OAuth.
        ClassLoader loader = call.argument(1).getClass().getClassLoader();
        String plain = "org.apache.kafka.common.network.PlaintextChannelBuilder";
        return Class.forName(plain, true, loader).getConstructors()[0].newInstance((Object) null);
      case CONNECT:
        Journal.writeOnce("refused", Json.object());
        return new IOException("topolens capture lets no Kafka client connect");
      default:
        return Boolean.TRUE;
    }
  }

  /** Ends an application that would otherwise run against its broker. */
  static void giveUp() {
    Journal.write("unstoppable", Json.object());
    Runtime.getRuntime().halt(1);
  }

  static void captured() {
    if (!IS_ON) {
      return;
    }
    STARTERS.add(Thread.currentThread());
    if (IS_WATCHING.compareAndSet(false, true)) {
      Thread watcher = new Thread(Stopper::watch, "topolens-stop");
      watcher.setDaemon(true);
      watcher.start();
    }
  }

  /** It halts, because the shutdown hooks of an application may wait for a broker. */
  private static void watch() {
    long lastBusy = System.nanoTime();
    while (true) {
      pause();
      long now = System.nanoTime();
      if (!STARTERS.stream().allMatch(Stopper::isIdle)) {
        lastBusy = now;
      }
      long quiet = Math.min(now - Transformer.lastLoad, now - Building.lastActivity);
      boolean isIdle = Math.min(quiet, now - lastBusy) > QUIET;
      if (isIdle || quiet > BUSY || now - Building.lastActivity > LIMIT) {
        int unreached = Building.UNREACHED.get();
        Journal.write("stopped", Json.object("wasBusy", !isIdle, "unreached", unreached));
        Runtime.getRuntime().halt(0);
      }
    }
  }

  private static boolean isIdle(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.TERMINATED || state == Thread.State.WAITING;
  }

  private static void pause() {
    try {
      Thread.sleep(100);
    } catch (InterruptedException ignored) {
      // The application must not keep itself running by interrupting every thread.
    }
  }
}
