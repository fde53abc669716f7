package topolens;

import java.util.concurrent.Callable;

/** Shared code for the programs that test Topolens's scripts on a broker. */
final class Proof {
  private Proof() {}

  interface Body {
    void prove(Broker broker) throws Exception;
  }

  /** Runs the body on a broker of its own, and ends the process, as Kafka leaves threads behind. */
  static void run(Body body) {
    run(Broker::new, body);
  }

  static void run(Callable<Broker> start, Body body) {
    try (Broker broker = start.call()) {
      body.prove(broker);
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  static void check(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("not so: " + claim);
    }
    System.out.println("ok: " + claim);
  }
}
