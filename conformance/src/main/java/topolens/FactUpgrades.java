package topolens;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deploys each {@link FactChange} on one broker, once with the local state and once on a new disk.
 * The arguments are the file to write and, optionally, a pattern for the ids to run.
 */
final class FactUpgrades {
  private static final int SIDE_BY_SIDE = 6;

  /** The records are old on purpose, so the broker must not expire them. */
  private static final Map<String, String> NO_CLEANING =
      Map.of("log.initial.task.delay.ms", "86400000", "log.cleaner.backoff.ms", "86400000");

  private FactUpgrades() {}

  /** What a deploy did, worst first. */
  enum Result {
    FAILS_AT_START,
    FAILS_ON_RECORD,
    /** The output is the same as with no state. */
    LOST,
    /** The output is neither the same as with no state, nor the same as with the right state. */
    WRONG,
    /** A key that each version would have written by itself is never written. */
    OMITS,
    /** A key goes to another partition of the output. */
    MOVES,
    /** The output is the same as if the new version had always run. */
    KEPT
  }

  record Deployed(Result result, List<String> output, String failure, boolean restores) {}

  /**
   * The outputs are those for the records that arrive after the deploy.
   *
   * @param before what the old version wrote before the deploy
   * @param oldAlways the output if the old version had stayed
   * @param newAlways the output if the new version had always run
   * @param newEmpty the output of the new version with no state
   */
  record Case(
      String id,
      int partitions,
      List<String> before,
      List<String> oldAlways,
      List<String> newAlways,
      List<String> newEmpty,
      Deployed local,
      Deployed restored,
      Map<String, Outcome.Topic> topicsBefore,
      Map<String, Outcome.Topic> topicsAfter) {}

  /** The three runs without a deploy, with which a deploy is compared. */
  private record Controls(Rehearsal oldAlways, Rehearsal newAlways, Rehearsal newEmpty) {
    Deployed judge(FactChange change, Deploy deploy) {
      Deploy.Run run = deploy.updated;
      return new Deployed(
          result(change, deploy.old, run), run.output(), run.failure(), run.restored() > 0);
    }

    List<String> expected(FactChange change) {
      return change.leavesUnread() ? both(newAlways).sorted().toList() : newAlways.second();
    }

    private Result result(FactChange change, Deploy.Run old, Deploy.Run run) {
      if (run.failure() != null) {
        return run.onRecord() ? Result.FAILS_ON_RECORD : Result.FAILS_AT_START;
      }
      if (!run.output().equals(expected(change))) {
        return run.output().equals(newEmpty.second()) ? Result.LOST : Result.WRONG;
      }
      Set<String> due = keys(both(oldAlways));
      due.retainAll(keys(both(newAlways)));
      if (!keys(Stream.concat(old.output().stream(), run.output().stream())).containsAll(due)) {
        return Result.OMITS;
      }
      boolean moves =
          run.partitions().entrySet().stream()
              .anyMatch(
                  key ->
                      !key.getValue()
                          .equals(old.partitions().getOrDefault(key.getKey(), key.getValue())));
      return moves ? Result.MOVES : Result.KEPT;
    }

    private static Stream<String> both(Rehearsal rehearsal) {
      return Stream.concat(rehearsal.first().stream(), rehearsal.second().stream());
    }

    private static Set<String> keys(Stream<String> records) {
      return records
          .map(record -> record.split("=")[0])
          .collect(Collectors.toCollection(HashSet::new));
    }
  }

  public static void main(String[] args) {
    Proof.run(
        () -> new Broker(1, NO_CLEANING),
        broker -> {
          List<Callable<Case>> trials = new ArrayList<>();
          for (FactChange change : FactChange.all()) {
            if (args.length < 2 || change.id().matches(args[1])) {
              trials.add(() -> observe(broker, change));
            }
          }
          List<Case> cases = new ArrayList<>();
          for (Future<Case> trial : Executors.newFixedThreadPool(SIDE_BY_SIDE).invokeAll(trials)) {
            cases.add(trial.get());
          }
          Main.write(Path.of(args[0]), cases);
        });
  }

  private static Case observe(Broker broker, FactChange change) throws Exception {
    Controls controls =
        new Controls(
            Rehearsal.of(change.id(), change.old(), change.first(), change.second()),
            Rehearsal.of(change.id(), change.updated(), change.first(), change.second()),
            Rehearsal.of(change.id(), change.updated(), List.of(), change.second()));
    Deploy local = new Deploy(broker, change, true);
    Deploy restored = new Deploy(broker, change, false);
    Case observed =
        new Case(
            change.id(),
            change.partitions(),
            local.old.output(),
            controls.oldAlways().second(),
            controls.expected(change),
            controls.newEmpty().second(),
            controls.judge(change, local),
            controls.judge(change, restored),
            local.old.topics(),
            local.updated.topics());
    System.out.printf(
        "%s: %s with local state, %s after a restore%n",
        change.id(), observed.local().result(), observed.restored().result());
    return observed;
  }
}
