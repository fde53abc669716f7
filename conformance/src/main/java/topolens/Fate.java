package topolens;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What an edit does to the state, worst first. The names come from Kafka's builder. The keys and
 * routes come from the {@link Service}.
 */
enum Fate {
  /**
   * A changelog is renamed, moves to another operator, or is removed while another starts empty. Or
   * the keys of a store change.
   */
  LOSES,
  /**
   * The keys of a store change in a named operator or a custom processor, which hides the change.
   */
  LOSES_UNSEEN,
  /** A repartition topic is renamed or moves to another operator, with its unread records. */
  STRANDS,
  /** Every store stays, but one store now gets its records from different operators. */
  FEEDS_OTHERS,
  /**
   * As LOSES_UNSEEN, but before the store of a custom processor. Kafka adds no repartition there,
   * so the description shows nothing.
   */
  UP_TO_THE_PROCESSOR,
  KEEPS;

  static Fate of(Service old, Built before, Service updated, Built after) {
    if (changesHands(before.stores, after.stores)
        || !after.stores.keySet().containsAll(before.stores.keySet())
            && !before.stores.keySet().containsAll(after.stores.keySet())) {
      return LOSES;
    }
    Set<Fate> found = new TreeSet<>(Set.of(KEEPS));
    if (changesHands(before.topics, after.topics)) {
      found.add(STRANDS);
    }
    for (String gone : before.topics.keySet()) {
      for (String come :
          after.topics.containsKey(gone) ? Set.<String>of() : after.topics.keySet()) {
        if (!before.topics.containsKey(come)
            && isHandedOver(before, before.topics.get(gone), after, after.topics.get(come))) {
          found.add(STRANDS);
        }
      }
    }
    for (int id : new TreeSet<>(before.stores.values())) {
      if (!after.stores.containsValue(id)) {
        continue;
      }
      Set<Integer> lostKeys = minus(old.keysOf(old.step(id)), updated.keysOf(updated.step(id)));
      Set<Integer> newKeys = minus(updated.keysOf(updated.step(id)), old.keysOf(old.step(id)));
      Set<Integer> fedBefore = old.upstream(old.step(id));
      Set<Integer> fedAfter = updated.upstream(updated.step(id));
      for (int key : lostKeys) {
        found.add(ofKeyChange(old, old.step(key), old.step(id), updated, fedAfter));
      }
      for (int key : newKeys) {
        found.add(ofKeyChange(updated, updated.step(key), old.step(id), old, fedBefore));
      }
      boolean stopped =
          minus(fedBefore, fedAfter).stream().anyMatch(step -> updated.step(step) != null);
      boolean started =
          minus(fedAfter, fedBefore).stream().anyMatch(step -> old.step(step) != null);
      boolean swapped =
          lostKeys.stream().anyMatch(key -> updated.step(key) != null)
              && newKeys.stream().anyMatch(key -> old.step(key) != null);
      if (stopped && started || swapped) {
        found.add(FEEDS_OTHERS);
      }
    }
    return found.iterator().next();
  }

  /** An added or removed repartition() replaces the repartition that Kafka adds without it. */
  static boolean isHandedOver(Built before, int from, Built after, int to) {
    return before.repartitions.contains(from) && !after.repartitions.contains(from)
        || after.repartitions.contains(to) && !before.repartitions.contains(to);
  }

  /**
   * An operator changes the keys of a store if only one version has the operator, and its records
   * reach the store in the other version too.
   */
  private static Fate ofKeyChange(
      Service in, Step step, Step store, Service other, Set<Integer> fedInOther) {
    if (!step.setsKey()
        || other.step(step.id) != null
        || Collections.disjoint(in.recordSources(step), fedInOther)) {
      return KEEPS;
    }
    return !step.hidesKeyChange()
        ? LOSES
        : store.kind == Step.Kind.CUSTOM_STATE ? UP_TO_THE_PROCESSOR : LOSES_UNSEEN;
  }

  /** Whether a name moves to another operator, or an operator gets a different name. */
  static boolean changesHands(Map<String, Integer> before, Map<String, Integer> after) {
    return !unkept(before, after).isEmpty();
  }

  /** The old names that now belong to another operator, or whose operator has a new name. */
  static Set<String> unkept(Map<String, Integer> before, Map<String, Integer> after) {
    Set<Integer> renamed = new HashSet<>();
    after.forEach(
        (name, step) -> {
          if (!step.equals(before.get(name))) {
            renamed.add(step);
          }
        });
    Set<String> unkept = new TreeSet<>();
    before.forEach(
        (name, step) -> {
          if (after.containsKey(name) ? !step.equals(after.get(name)) : renamed.contains(step)) {
            unkept.add(name);
          }
        });
    return unkept;
  }

  private static Set<Integer> minus(Set<Integer> all, Set<Integer> drop) {
    Set<Integer> left = new TreeSet<>(all);
    left.removeAll(drop);
    return left;
  }
}
