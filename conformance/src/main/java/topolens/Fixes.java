package topolens;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * Compiles and runs the code before and after each piece of advice. fixes_test.go lists the trials,
 * and judges the records.
 *
 * <p>Usage: Fixes TRIALS RECORDS [--changed]. With --changed, a trial that is recorded as it stands
 * is not run again.
 */
final class Fixes {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Fixes() {}

  /**
   * A piece of code, and the setting to run it in.
   *
   * @param over code that has run under the same application id, or blank
   * @param existing internal topics that are there already, without the id
   * @param failover whether a second instance takes over from the first
   */
  record Trial(
      String id, String code, String over, Map<String, Integer> existing, boolean failover) {}

  record Recorded(Trial trial, List<Trials.Application> applications) {}

  public static void main(String[] args) {
    try {
      record(Path.of(args[0]), Path.of(args[1]), List.of(args).contains("--changed"));
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0); // Kafka leaves threads behind
  }

  private static void record(Path from, Path to, boolean onlyChanged) throws Exception {
    List<Trial> trials = List.of(JSON.readValue(from.toFile(), Trial[].class));
    Map<Trial, Recorded> kept = new HashMap<>();
    for (String line : onlyChanged ? Files.readAllLines(to) : List.<String>of()) {
      Recorded old = JSON.readValue(line, Recorded.class);
      kept.put(old.trial, old);
    }
    try (Broker broker = new Broker()) {
      List<String> code = trials.stream().flatMap(t -> Stream.of(t.code, t.over)).toList();
      Path classes = Files.createDirectory(broker.folder.resolve("snippets"));
      Trials runner = new Trials(broker, new Snippets(code, classes));
      ExecutorService pool = Executors.newFixedThreadPool(4); // a trial mostly waits
      List<Future<Recorded>> records = new ArrayList<>();
      for (Trial trial : trials) {
        records.add(
            pool.submit(() -> kept.containsKey(trial) ? kept.get(trial) : runner.run(trial)));
      }
      Files.createDirectories(to.getParent());
      try (var out = Files.newBufferedWriter(to)) {
        for (Future<Recorded> record : records) {
          out.write(JSON.writeValueAsString(record.get()) + "\n");
        }
      }
    }
  }
}
