package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.kafka.streams.errors.StreamsException;

/**
 * Edits random services, asks Kafka's builder what happens to their state, and tries the pins that
 * Topolens offers.
 */
final class Edits {
  /**
   * @param harmless no store, topic, sub-topology id, key or route changes
   * @param pinned null if Topolens offers no call
   * @param couldKeep Topolens says that no pins keep some names, but a search finds some that do
   */
  record Case(
      String id,
      List<String> edits,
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

  /** A random service before and after its edits. One service in five has two edits. */
  record Versions(Service old, Service updated, List<String> edits, boolean mayBeHarmless) {
    static Versions of(long seed, Random random) throws Edit.NoPlace {
      List<Service> versions = new ArrayList<>();
      List<String> edits = new ArrayList<>();
      if (seed % 10 == 2) {
        SimilarPipelines pipelines = new SimilarPipelines(random, seed % 100 == 92);
        versions.addAll(List.of(pipelines.all, pipelines.fewer));
        edits.add("SIMILAR_PIPELINE");
      } else {
        Service service = seed % 10 == 9 ? Service.large(random, 450) : Service.small(random);
        versions.addAll(List.of(service, service.copy()));
      }
      int editCount = random.nextInt(5) == 0 ? 2 : 1;
      boolean mayBeHarmless = editCount == 1 && edits.isEmpty();
      while (edits.size() < editCount) {
        Edit edit = Edit.values()[random.nextInt(Edit.values().length)];
        edit.apply(versions.get(1), random);
        edits.add(edit.name());
        mayBeHarmless &= HARMLESS.contains(edit);
      }
      if (random.nextBoolean()) {
        Collections.reverse(versions);
      }
      return new Versions(versions.get(0), versions.get(1), edits, mayBeHarmless);
    }

    boolean isHarmless(Fate fate, Built before, Built after) {
      return fate == Fate.KEEPS
          && mayBeHarmless
          && before.footprint.equals(after.footprint)
          && before.globalStores.equals(after.globalStores);
    }
  }

  private final Cli topolens;

  Edits(Cli topolens) {
    this.topolens = topolens;
  }

  /**
   * Of ten seeds, one gives a large service, one adds or removes a similar pipeline, and one
   * reorders a split. A seed is skipped if its edit does not change the description.
   */
  List<Case> make(long firstSeed, int count) throws Exception {
    List<Case> cases = new ArrayList<>();
    for (long seed = firstSeed; cases.size() < count; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      try {
        Case made = seed % 10 == 4 ? reorderSplit(seed, random) : editService(seed, random);
        if (made != null) {
          cases.add(made);
        }
      } catch (Edit.NoPlace | StreamsException e) {
        continue;
      }
    }
    return cases;
  }

  private static Case reorderSplit(long seed, Random random) {
    RandomSplit split = new RandomSplit(random, seed % 100 == 94);
    if (split.old.equals(split.updated)) {
      return null;
    }
    List<String> edits = List.of(split.showsOrder ? "BRANCH_ORDER" : "HIDDEN_BRANCH_ORDER");
    int nodes = split.updated.split("(Source|Processor|Sink): ").length - 1;
    return new Case(
        "seed-" + seed, edits, nodes, split.old, split.updated, Fate.KEEPS, false, null, false);
  }

  private Case editService(long seed, Random random) throws Exception {
    Versions versions = Versions.of(seed, random);
    Built before = new Built(versions.old());
    Built after = new Built(versions.updated());
    if (before.describe.equals(after.describe)) {
      return null;
    }
    Fate fate = Fate.of(versions.old(), before, versions.updated(), after);
    List<JsonNode> calls = new ArrayList<>();
    JsonNode plan = topolens.json("diff", before.describe, after.describe).get("plan");
    plan.get("calls").forEach(calls::add);
    Pinned pinned = calls.isEmpty() ? null : Pinned.of(before, versions.updated(), after, calls);
    return new Case(
        "seed-" + seed,
        versions.edits(),
        after.size,
        before.describe,
        after.describe,
        fate,
        versions.isHarmless(fate, before, after),
        pinned,
        !plan.get("unkept").isEmpty()
            && Pinned.anyKeep(before, versions.updated(), after, plan.get("unkept")));
  }
}
