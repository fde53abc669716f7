package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.kafka.streams.errors.StreamsException;

/**
 * Edits random services, asks Kafka's builder what became of their state, and tries the pins that
 * Topolens offers.
 */
final class Edits {
  /**
   * @param harmless every store, topic and sub-topology id is as it was, and so is every key and
   *     route
   * @param pinned null if Topolens offers no call
   * @param couldKeep Topolens says that no pins keep some names, but a search finds some that do
   */
  record Case(
      String id,
      List<Edit> edits,
      int nodes,
      String old,
      String updated,
      Fate fate,
      boolean harmless,
      Pinned pinned,
      boolean couldKeep) {}

  private static final List<Edit> HARMLESS =
      List.of(
          Edit.STATELESS,
          Edit.SIDE_EFFECT,
          Edit.RENAME,
          Edit.NAME,
          Edit.REORDER,
          Edit.REPLACE,
          Edit.OPTIMISE);

  private final Cli topolens;

  Edits(Cli topolens) {
    this.topolens = topolens;
  }

  /**
   * One service in ten is large, and one edit in five is two at once. A seed whose edit leaves the
   * text as it was is skipped.
   */
  List<Case> make(long firstSeed, int count) throws Exception {
    List<Case> cases = new ArrayList<>();
    for (long seed = firstSeed; cases.size() < count; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Service service = seed % 10 == 9 ? Service.large(random, 450) : Service.small(random);
      List<Service> versions = new ArrayList<>(List.of(service, service.copy()));
      List<Edit> edits = new ArrayList<>();
      Built before;
      Built after;
      try {
        for (int i = random.nextInt(5) == 0 ? 2 : 1; i > 0; i--) {
          edits.add(Edit.values()[random.nextInt(Edit.values().length)]);
          edits.get(edits.size() - 1).apply(versions.get(1), random);
        }
        if (random.nextBoolean()) {
          Collections.reverse(versions);
        }
        before = new Built(versions.get(0));
        after = new Built(versions.get(1));
      } catch (Edit.NoPlace | StreamsException e) {
        continue;
      }
      if (before.describe.equals(after.describe)) {
        continue;
      }
      Fate fate = Fate.of(versions.get(0), before, versions.get(1), after);
      boolean harmless =
          fate == Fate.KEEPS
              && edits.size() == 1
              && HARMLESS.containsAll(edits)
              && before.footprint.equals(after.footprint)
              && before.globalStores.equals(after.globalStores);
      List<JsonNode> calls = new ArrayList<>();
      JsonNode plan = topolens.json("diff", before.describe, after.describe).get("plan");
      plan.get("calls").forEach(calls::add);
      Pinned pinned = calls.isEmpty() ? null : Pinned.of(before, versions.get(1), after, calls);
      cases.add(
          new Case(
              "seed-" + seed,
              edits,
              after.size,
              before.describe,
              after.describe,
              fate,
              harmless,
              pinned,
              !plan.get("unkept").isEmpty()
                  && Pinned.anyKeep(before, versions.get(1), after, plan.get("unkept"))));
    }
    return cases;
  }
}
