package topolens;

/** Shared code for the programs that test Topolens's scripts on a broker. */
final class Proof {
  private Proof() {}

  interface Body {
    void prove(Broker broker) throws Exception;
  }

  /** Runs the body on a broker of its own, and ends the process, as Kafka leaves threads behind. */
  static void run(Body body) {
    try (Broker broker = new Broker()) {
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
