package topolens;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.StreamsException;

/**
 * What one version writes for two batches of records when no deploy comes between them. It runs in
 * a TopologyTestDriver.
 */
record Rehearsal(List<String> first, List<String> second) {
  private static final List<String> FAILS = List.of("fails");

  static Rehearsal of(
      String id,
      Consumer<Program> version,
      List<FactChange.Input> first,
      List<FactChange.Input> second)
      throws IOException {
    Program program = new Program(id, version);
    Path state = Files.createTempDirectory("topolens-state");
    Properties config = new Properties();
    config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    config.putAll(program.config);
    config.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
    try (TopologyTestDriver driver = new TopologyTestDriver(program.built, config)) {
      return new Rehearsal(pipe(driver, id, first), pipe(driver, id, second));
    } catch (StreamsException e) {
      return new Rehearsal(FAILS, FAILS);
    } finally {
      Utils.delete(state.toFile());
    }
  }

  /** Runs one version of each change for {@link Snapshots}, as an application's tests would. */
  static List<Map<String, String>> ofEachChange() throws IOException {
    List<Map<String, String>> cases = new ArrayList<>();
    for (FactChange change : FactChange.all()) {
      of(
          change.id(),
          Snapshots.pick(change.old(), change.updated()),
          change.first(),
          change.second());
      cases.add(Map.of("id", change.id()));
    }
    return cases;
  }

  private static List<String> pipe(
      TopologyTestDriver driver, String id, List<FactChange.Input> inputs) {
    for (FactChange.Input input : inputs) {
      driver
          .createInputTopic(
              FactChange.topic(input.topic(), id), new StringSerializer(), new StringSerializer())
          .pipeInput(input.key(), input.value(), input.timestamp());
    }
    return driver
        .createOutputTopic(
            FactChange.topic(FactChange.OUT, id),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())
        .readKeyValuesToList()
        .stream()
        .map(record -> Deploy.show(record.key, record.value))
        .sorted()
        .toList();
  }
}
