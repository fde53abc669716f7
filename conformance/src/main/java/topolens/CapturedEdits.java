package topolens;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.kafka.streams.errors.StreamsException;

/** Edits random services in ways that describe() shows, hides or both, for {@link Snapshots}. */
final class CapturedEdits {
  /**
   * @param edits those that the description shows
   * @param hidden null if there is no hidden edit
   * @param places the names that the edited operator's stores, topic or node have in both versions
   */
  record Case(
      String id,
      List<String> edits,
      HiddenEdit hidden,
      List<String> places,
      int nodes,
      Fate fate,
      boolean harmless) {}

  private CapturedEdits() {}

  /** Of three seeds, one gets a hidden edit, one gets structural edits, and one gets both. */
  static List<Case> make(long firstSeed, int count) throws Exception {
    List<Case> cases = new ArrayList<>();
    for (long seed = firstSeed; cases.size() < count; seed++) {
      try {
        cases.add(make(seed, new Random(new SplittableRandom(seed).nextLong())));
      } catch (Edit.NoPlace | StreamsException e) {
        continue;
      }
    }
    return cases;
  }

  private static Case make(long seed, Random random) throws Exception {
    Edits.Versions versions = Edits.Versions.of(seed, random);
    Service old = versions.old();
    Service updated = seed % 3 == 0 ? old.copy() : versions.updated();
    List<String> edits = seed % 3 == 0 ? List.of() : versions.edits();
    HiddenEdit.vary(old, seed);
    HiddenEdit.vary(updated, seed);
    HiddenEdit hidden = null;
    Step step = null;
    if (seed % 3 != 1) {
      List<Step> shared = old.steps.stream().filter(one -> updated.step(one.id) != null).toList();
      hidden = pick(shared, random);
      List<Step.Kind> kinds = hidden.kinds;
      step = Edit.any(random, shared.stream().filter(one -> kinds.contains(one.kind)).toList());
      hidden.apply(step, updated.step(step.id));
    }
    Built before = new Built(old);
    Built after = new Built(updated);
    List<String> places =
        hidden == null ? List.of() : places(hidden, step, updated.step(step.id), before, after);
    if (hidden == null ? before.describe.equals(after.describe) : places.isEmpty()) {
      throw new Edit.NoPlace();
    }
    String id = "seed-" + seed;
    Snapshots.reachWithoutRunning(Built.program(Snapshots.pick(old, updated)), id);
    Fate fate = Fate.of(old, before, updated, after);
    return new Case(
        id,
        edits,
        hidden,
        places,
        after.size,
        fate,
        hidden == null && versions.isHarmless(fate, before, after));
  }

  /** The edit of a rare operator gets a higher chance, so that each edit is about as frequent. */
  private static HiddenEdit pick(List<Step> steps, Random random) throws Edit.NoPlace {
    List<HiddenEdit> possible = new ArrayList<>();
    for (HiddenEdit edit : HiddenEdit.values()) {
      if (steps.stream().anyMatch(step -> edit.kinds.contains(step.kind))) {
        int chance = edit.on == HiddenEdit.On.OWN_TOPIC ? 1 : edit.kinds.size() > 2 ? 2 : 6;
        possible.addAll(Collections.nCopies(chance, edit));
      }
    }
    return Edit.any(random, possible);
  }

  /** A store or a topic that gets a new name has no old data for the edit to harm. */
  private static List<String> places(
      HiddenEdit edit, Step old, Step updated, Built before, Built after) {
    return switch (edit.on) {
      case STORE -> keptNames(old.id, before.stores, after.stores);
      case REPARTITION -> keptNames(old.id, before.topics, after.topics);
      case NODE -> keptNames(old.id, after.nodes, after.nodes);
      case OWN_TOPIC -> old.topic.equals(updated.topic) ? List.of(old.topic) : List.of();
    };
  }

  private static List<String> keptNames(
      Integer step, Map<String, Integer> before, Map<String, Integer> after) {
    return before.keySet().stream()
        .filter(name -> step.equals(before.get(name)) && step.equals(after.get(name)))
        .sorted()
        .toList();
  }
}
