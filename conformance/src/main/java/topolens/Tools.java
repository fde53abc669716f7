package topolens;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * Runs Topolens, and the scripts it writes, against the broker with Kafka's real command-line
 * tools.
 */
final class Tools {
  private final Path topolens;
  private final Broker broker;
  private final Path folder;

  /** For running Kafka's tools alone. */
  Tools(Broker broker) throws IOException {
    this(Path.of("topolens"), broker);
  }

  Tools(Path topolens, Broker broker) throws IOException {
    this.topolens = topolens.toAbsolutePath();
    this.broker = broker;
    folder = Files.createDirectory(broker.folder.resolve("tools"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Map<String, String> tools =
        Map.of(
            "kafka-topics.sh",
            "TopicCommand",
            "kafka-acls.sh",
            "AclCommand",
            "kafka-streams-application-reset.sh",
            "StreamsResetter",
            "kafka-configs.sh",
            "ConfigCommand",
            "kafka-log-dirs.sh",
            "LogDirsCommand",
            "kafka-get-offsets.sh",
            "GetOffsetShell",
            "kafka-groups.sh",
            "GroupsCommand",
            "kafka-consumer-groups.sh",
            "consumer.group.ConsumerGroupCommand",
            "kafka-streams-groups.sh",
            "streams.StreamsGroupCommand",
            "kafka-console-consumer.sh",
            "consumer.ConsoleConsumer");
    for (var tool : tools.entrySet()) {
      String script =
          "#!/bin/sh\nexec '%s' -XX:TieredStopAtLevel=1 org.apache.kafka.tools.%s \"$@\"\n"
              .formatted(java, tool.getValue());
      Files.writeString(folder.resolve(tool.getKey()), script).toFile().setExecutable(true);
    }
  }

  /** Writes a file where the other methods can read it by that name. */
  void save(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  String topolens(String... args) throws Exception {
    List<String> command = new ArrayList<>(List.of(topolens.toString()));
    command.addAll(List.of(args));
    return run(command);
  }

  String shell(String script) throws Exception {
    return run(List.of("sh", "-c", script));
  }

  /** Runs a script against the authenticated listener, with a client configuration file. */
  String shellAs(String user, String script) throws Exception {
    String file = user + " client.properties";
    Properties settings = new Properties();
    settings.putAll(broker.as(user));
    try (Writer out = Files.newBufferedWriter(folder.resolve(file))) {
      settings.store(out, null);
    }
    return shell(
        "export BOOTSTRAP_SERVER=%s COMMAND_CONFIG='%s'\n%s"
            .formatted(broker.guarded, file, script));
  }

  /** Like {@link #shellAs}, for a script that may stop with an error. */
  boolean succeedsAs(String user, String script) throws Exception {
    try {
      shellAs(user, script);
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  private String run(List<String> command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .directory(folder.toFile());
    Map<String, String> env = builder.environment();
    env.put("PATH", folder + ":" + env.get("PATH"));
    env.put("BOOTSTRAP_SERVER", broker.open);
    env.put(
        "CLASSPATH",
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(":")));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command + " failed:\n" + output);
    }
    return output;
  }
}
