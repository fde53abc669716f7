package topolens;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.ProcessorStateException;

/**
 * Runs a command of {@link Main} under topolens capture, and adds the snapshots of both versions to
 * each case that the command writes. The arguments are the topolens program, the command, its file
 * and its other arguments.
 */
final class Snapshots {
  /** The endings of the application ids, and the names of the fields that get the snapshots. */
  static final String OLD = "old";

  static final String UPDATED = "updated";

  private Snapshots() {}

  public static void main(String[] args) throws Exception {
    Path file = Path.of(args[2]).toAbsolutePath();
    Path folder = Files.createTempDirectory("topolens-snapshots");
    try {
      List<String> command =
          new ArrayList<>(
              List.of(Path.of(args[0]).toAbsolutePath().toString(), "capture", "-o", ".", "--"));
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(
          List.of(
              "-XX:+UseSerialGC",
              "-cp",
              absoluteClassPath(),
              Main.class.getName(),
              args[1],
              "cases.jsonl"));
      command.addAll(List.of(args).subList(3, args.length));
      Path log = folder.resolve("capture.log");
      Process capture =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      if (capture.waitFor() != 0) {
        throw new IllegalStateException("the capture failed:\n" + Files.readString(log));
      }
      List<ObjectNode> cases = new ArrayList<>();
      for (String line : Files.readAllLines(folder.resolve("cases.jsonl"))) {
        ObjectNode one = (ObjectNode) new ObjectMapper().readTree(line);
        for (String version : List.of(OLD, UPDATED)) {
          String id = id(one.get("id").asText(), version);
          String snapshot = Files.readString(folder.resolve(id + ".txt"));
          one.put(version, snapshot.replace("\napplication " + id + " ", "\napplication app "));
        }
        cases.add(one);
      }
      Main.write(file, cases);
    } finally {
      Utils.delete(folder.toFile());
    }
  }

  private static String absoluteClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Each version has its own application id, so that one capture can write them all. */
  static String id(String caseId, String version) {
    return caseId + "." + version;
  }

  /**
   * Hands the program to a TopologyTestDriver, where the agent captures it. The driver cannot
   * create its state directory, so it stops before it opens the stores, which would take seconds.
   */
  static void reachWithoutRunning(Program program, String applicationId) throws IOException {
    Path file = Files.createTempFile("topolens", ".file");
    Properties config = new Properties();
    config.putAll(program.config);
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId);
    config.put(StreamsConfig.STATE_DIR_CONFIG, file.resolve("state").toString());
    try {
      new TopologyTestDriver(program.built, config).close();
    } catch (ProcessorStateException expected) {
      // A program with no persistent store needs no state directory, and does not get here.
    } finally {
      Files.delete(file);
    }
  }
}
