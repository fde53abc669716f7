package topolens;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.streams.errors.StreamsException;

/** Records what Kafka really does. conformance_test.go compares Topolens with the records. */
final class Main {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Main() {}

  /** One program: what Topolens may know of it, and what it must predict. */
  record Case(
      String id,
      String describe,
      Map<String, Integer> partitions,
      Map<String, Object> corrections,
      Outcome outcome) {}

  public static void main(String[] args) {
    try {
      switch (args[0]) {
        case "written" -> written(Path.of(args[1]));
        case "examples" ->
            describeAll(Path.of(args[1]), List.of(Examples::addTo, Examples::addUpgradesTo));
        case "large" -> describeAll(Path.of(args[1]), List.of(LargeServices::addTo));
        case "random" ->
            random(Path.of(args[1]), Long.parseLong(args[2]), Integer.parseInt(args[3]));
        case "provision" -> {
          try (Broker broker = new Broker()) {
            new Provisioning(Path.of(args[1]), broker).prove();
          }
        }
        case "edits" ->
            write(
                Path.of(args[1]),
                new Edits(new Cli(args[4]))
                    .make(Long.parseLong(args[2]), Integer.parseInt(args[3])));
        case "captured-edits" ->
            write(
                Path.of(args[1]),
                CapturedEdits.make(Long.parseLong(args[2]), Integer.parseInt(args[3])));
        case "fact-changes" -> write(Path.of(args[1]), Rehearsal.ofEachChange());
        case "naming" ->
            write(
                Path.of(args[1]),
                Naming.make(new Cli(args[4]), Long.parseLong(args[2]), Integer.parseInt(args[3])));
        case "upgrades" -> {
          try (Broker broker = new Broker()) {
            write(Path.of(args[1]), new Upgrades(new Cli(args[2]), broker).observeAll());
          }
        }
        case "plans" -> {
          try (Broker broker = new Broker()) {
            write(Path.of(args[1]), new Plans(new Cli(args[2]), broker).observeAll());
          }
        }
        default -> throw new IllegalArgumentException("unknown command " + args[0]);
      }
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0); // Kafka leaves threads behind
  }

  /** describe(), with a constant for a lambda's address, so that the output is repeatable. */
  static String describe(Program program) {
    return program
        .built
        .describe()
        .toString()
        .replaceAll("\\$\\$Lambda[^)]*", "\\$\\$Lambda/0x1@1");
  }

  /** Writes the description of each program to a file of its name. */
  private static void describeAll(Path folder, List<Consumer<Map<String, Consumer<Program>>>> sets)
      throws IOException {
    Map<String, Consumer<Program>> all = new TreeMap<>();
    sets.forEach(set -> set.accept(all));
    for (var entry : all.entrySet()) {
      Files.writeString(
          folder.resolve(entry.getKey() + ".txt"), describe(new Program("app", entry.getValue())));
    }
  }

  /** Starts each written program on the broker. */
  private static void written(Path file) throws Exception {
    Map<String, Consumer<Program>> all = new TreeMap<>();
    Examples.addTo(all);
    RepartitionCases.addTo(all);
    JoinCases.addTo(all);
    StoreCases.addTo(all);
    ShapeCases.addTo(all);
    ReleaseCases.addTo(all);
    List<Case> cases = new ArrayList<>();
    try (Broker broker = new Broker()) {
      for (var entry : all.entrySet()) {
        Program program = new Program(entry.getKey(), entry.getValue());
        String describe = describe(program);
        Map<String, Object> corrections = Internals.corrections(entry.getKey(), entry.getValue());
        Map<String, Integer> partitions = new TreeMap<>(Program.TOPICS);
        partitions.keySet().removeIf(topic -> !describe.contains(topic.split("\\.")[0]));
        cases.add(new Case(program.id, describe, partitions, corrections, broker.observe(program)));
      }
    }
    write(file, cases);
  }

  /**
   * Asks Kafka's builder about random programs. A program that Kafka refuses to build has no
   * description, and is skipped.
   */
  private static void random(Path file, long firstSeed, int count) throws Exception {
    List<Case> cases = new ArrayList<>();
    long seed = firstSeed;
    for (; cases.size() < count; seed++) {
      RandomProgram body = new RandomProgram(seed);
      Program program;
      try {
        program = new Program("seed-" + seed, body);
      } catch (StreamsException e) {
        continue;
      }
      String describe = describe(program);
      Outcome outcome = new Internals(program).outcome(body.topics);
      cases.add(
          new Case(
              program.id,
              describe,
              body.topics,
              Internals.corrections(program.id, new RandomProgram(seed)),
              outcome));
    }
    System.out.printf(
        "%d programs; Kafka refused to build %d more%n", count, seed - firstSeed - count);
    write(file, cases);
  }

  /** Writes one case per line, so that a diff shows which case changed. */
  static void write(Path file, List<?> cases) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Object one : cases) {
      lines.add(JSON.writeValueAsString(one));
    }
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.write(file, lines);
  }
}
