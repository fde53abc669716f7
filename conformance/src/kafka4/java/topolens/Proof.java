package topolens;

import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;

/** What the programs that prove Topolens's scripts on a broker have in common. */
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

  /** Waits until the group, of either protocol, has no members. */
  static void awaitEmpty(Broker broker, String group) throws Exception {
    Broker.await(
        () ->
            broker.admin.listGroups().all().get().stream()
                .filter(listing -> listing.groupId().equals(group))
                .map(GroupListing::groupState)
                .allMatch(state -> state.orElseThrow() == GroupState.EMPTY));
  }
}
