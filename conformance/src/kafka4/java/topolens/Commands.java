package topolens;

import static topolens.Proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * Runs the commands that inspect prints, as it prints them. The argument is the topolens program.
 */
final class Commands {
  private static final String[] FILES = {"topics.txt", "log-dirs.txt", "offsets.txt", "lag.txt"};

  private Commands() {}

  public static void main(String[] args) {
    Proof.run(broker -> prove(broker, new Tools(Path.of(args[0]), broker)));
  }

  private static JsonNode inspect(Tools tools, String... files) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of(
                "inspect",
                "--format",
                "json",
                "--app-id",
                "a.b",
                "--store",
                "hourly=window",
                "topology.txt",
                "crash.log"));
    line.addAll(List.of(files));
    return new ObjectMapper().readTree(tools.topolens(line.toArray(String[]::new)));
  }

  private static NewTopic topic(String name, Map<String, String> configs) {
    return new NewTopic(name, 1, (short) 1).configs(configs);
  }

  private static void prove(Broker broker, Tools tools) throws Exception {
    Program program =
        new Program(
            "a.b",
            p -> {
              var grouped = p.stream("parcels").groupBy((key, value) -> value, Grouped.as("depot"));
              grouped.count(Materialized.as("totals"));
              grouped.count(Materialized.as("hourly"));
            });
    tools.save("topology.txt", Main.describe(program));
    // A delete command needs a log that shows this version running.
    tools.save(
        "crash.log",
        Main.describe(program)
            + "INFO stream-client [a.b-11111111-2222-4333-8444-555555555555] State transition from REBALANCING to RUNNING\n"
            + "Exception caught in process. taskId=0_0, processor=KSTREAM-SOURCE-0000000000, topic=parcels, partition=0, offset=1");
    // As a regular expression, the id a.b also matches a-b and aXb.
    Set<String> others =
        Set.of("a-b-weekly-changelog", "aXb-weekly-changelog", "a.b-eu-weekly-changelog");
    List<NewTopic> topics =
        new ArrayList<>(
            List.of(
                topic("parcels", Map.of()),
                topic("a.b-weekly-changelog", Map.of()),
                topic("a.b-totals-changelog", Map.of()),
                topic("a.b-hourly-changelog", Map.of("retention.ms", "90000000")),
                topic("a.b-depot-repartition", Map.of("cleanup.policy", "compact"))));
    others.forEach(name -> topics.add(topic(name, Map.of())));
    broker.admin.createTopics(topics).all().get();
    for (String value : List.of("first", "poison", "third")) {
      broker.send(new ProducerRecord<>("parcels", "key", value));
    }
    broker
        .admin
        .alterConsumerGroupOffsets(
            "a.b", Map.of(new TopicPartition("parcels", 0), new OffsetAndMetadata(1)))
        .all()
        .get();

    for (JsonNode missing : inspect(tools).get("missing")) {
      if (missing.get("command").asText().startsWith("kafka-")) {
        tools.shell(missing.get("command").asText());
      }
    }
    JsonNode answer = inspect(tools, FILES);
    JsonNode input = answer.get("topics").get(0);
    check(
        input.get("lag").asInt() == 2 && input.get("bytes").asInt() > 0,
        "the listed commands make files that give the lag and the size");

    StringBuilder printed = new StringBuilder();
    for (JsonNode finding : answer.get("findings")) {
      if (finding.has("command")) {
        printed.append(tools.shell(finding.get("command").asText()));
      }
    }
    check(
        printed.toString().contains("poison") && !printed.toString().contains("first"),
        "a failure's command prints its record");
    Broker.await(() -> !broker.topicNames().contains("a.b-weekly-changelog"));
    check(
        broker.topicNames().containsAll(others),
        "the leftover is deleted, and no topic of a like name");
    tools.shell("kafka-topics.sh --bootstrap-server \"$BOOTSTRAP_SERVER\" --describe > topics.txt");
    List<String> rules = inspect(tools, "topics.txt").get("findings").findValuesAsText("rule");
    check(
        answer
                .get("findings")
                .findValuesAsText("rule")
                .containsAll(List.of("changelog-loses-state", "repartition-loses-records"))
            && rules.stream().noneMatch(rule -> rule.contains("-loses-")),
        "the commands mend each cleanup.policy");
  }
}
