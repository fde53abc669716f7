package topolens;

import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;

/** Asks about groups of any type, which the admin client of Kafka 3 cannot. */
final class Groups {
  private Groups() {}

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
