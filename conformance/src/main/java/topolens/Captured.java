package topolens;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.StreamsException;

/**
 * Passes programs to a test driver, so that topolens capture writes their snapshots.
 * captured_test.go compares what Topolens makes of each snapshot with what Kafka created.
 */
final class Captured {
  private Captured() {}

  public static void main(String[] args) {
    try {
      Map<String, Consumer<Program>> all = new TreeMap<>();
      switch (args[0]) {
        case "written" -> {
          Examples.addTo(all);
          RepartitionCases.addTo(all);
          JoinCases.addTo(all);
          StoreCases.addTo(all);
          ShapeCases.addTo(all);
          ReleaseCases.addTo(all);
        }
        case "large" -> LargeServices.addTo(all);
        case "random" -> random(Long.parseLong(args[1]), Integer.parseInt(args[2]));
        case "settings" -> SettingCases.addTo(all);
        case "observe" -> observeSettings(Path.of(args[1]));
        default -> throw new IllegalArgumentException("unknown command " + args[0]);
      }
      all.forEach((id, body) -> drive(new Program(id, body)));
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0); // Kafka leaves threads behind
  }

  /** Makes the same programs as Main does for these seeds. */
  private static void random(long firstSeed, int count) {
    int built = 0;
    for (long seed = firstSeed; built < count; seed++) {
      Program program;
      try {
        program = new Program("seed-" + seed, new RandomProgram(seed));
      } catch (StreamsException e) {
        continue;
      }
      built++;
      drive(program);
    }
  }

  private static void drive(Program program) {
    try {
      new TopologyTestDriver(program.built, program.config).close();
    } catch (KafkaException e) {
      System.out.println(program.id + " does not start: " + e.getMessage());
    }
  }

  private static void observeSettings(Path file) throws Exception {
    Map<String, Consumer<Program>> all = new TreeMap<>();
    SettingCases.addTo(all);
    List<String> lines = new ArrayList<>();
    try (Broker broker = new Broker()) {
      for (var entry : all.entrySet()) {
        Program program = new Program(entry.getKey(), entry.getValue());
        String describe = Main.describe(program);
        Map<String, Integer> partitions = new TreeMap<>(Program.TOPICS);
        partitions.keySet().removeIf(topic -> !describe.contains(topic));
        var one =
            new Main.Case(program.id, describe, partitions, Map.of(), broker.observe(program));
        lines.add(new ObjectMapper().writeValueAsString(one));
      }
    }
    Files.write(file, lines);
  }
}
