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
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Runs a command of {@link Main} under topolens capture, and adds the snapshots of both versions to
 * each case that the command writes. The arguments are the topolens program, the command, its file
 * and its other arguments.
 */
final class Snapshots {
  /** The property that tells the command which version to build. */
  private static final String VERSION = "topolens.version";

  private static final List<String> VERSIONS = List.of("old", "updated");
  private static final String CASES = "cases.jsonl";
  private static final ObjectMapper JSON = new ObjectMapper();

  private Snapshots() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("topolens-snapshots");
    try {
      for (String version : VERSIONS) {
        capture(args, Files.createDirectory(folder.resolve(version)), version);
      }
      List<ObjectNode> cases = new ArrayList<>();
      for (String line : Files.readAllLines(folder.resolve(VERSIONS.get(0)).resolve(CASES))) {
        ObjectNode one = (ObjectNode) JSON.readTree(line);
        String id = one.get("id").asText();
        for (String version : VERSIONS) {
          String snapshot = Files.readString(folder.resolve(version).resolve(id + ".txt"));
          // Each case has its own application id, so that one capture can write them all.
          one.put(version, snapshot.replace("\napplication " + id + " ", "\napplication app "));
        }
        cases.add(one);
      }
      Main.write(Path.of(args[2]), cases);
    } finally {
      Utils.delete(folder.toFile());
    }
  }

  private static void capture(String[] args, Path folder, String version) throws Exception {
    List<String> command = new ArrayList<>();
    command.addAll(
        List.of(Path.of(args[0]).toAbsolutePath().toString(), "capture", "-o", ".", "--"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-D" + VERSION + "=" + version));
    command.addAll(List.of("-cp", absoluteClassPath(), Main.class.getName(), args[1], CASES));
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
  }

  private static String absoluteClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Returns the version that this JVM must build. */
  static <T> T pick(T old, T updated) {
    return VERSIONS.get(0).equals(System.getProperty(VERSION)) ? old : updated;
  }

  /**
   * Hands the program to KafkaStreams, where the agent captures it. Opening the stores of a large
   * service would take seconds, so the constructor is made to fail: it gets a state directory that
   * it cannot create, and a broker's address that it cannot parse.
   */
  static void reachWithoutRunning(Program program, String applicationId) throws IOException {
    Path file = Files.createTempFile("topolens", ".file");
    Properties settings = new Properties();
    settings.putAll(program.config);
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, file.resolve("state").toString());
    settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "no address");

    try {
      new KafkaStreams(program.built, settings).close();
    } catch (KafkaException expected) {
      // The agent has the topology by now.

    } finally {
      Files.delete(file);
    }
  }
}
