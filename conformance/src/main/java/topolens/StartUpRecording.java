package topolens;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;

/** The log of each usual way in which an application fails to start. */
final class StartUpRecording implements Instance.App {
  /** Some applications never stop, and only repeat the error. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private static final List<String> CASES =
      List.of(
          "wrong-partitions",
          "missing-source",
          "input-denied",
          "create-denied",
          "group-denied",
          "transaction-denied",
          "not-copartitioned",
          "replication-factor",
          "missing-output",
          "wrong-password");

  @Override
  public void accept(Program p) {
    p.read(p.id + ".orders")
        .leftJoin(
            p.<String, String>table(p.id + ".customers", Materialized.as("customers")), Parts.BOTH)
        .groupBy(Parts::value, Grouped.as("by-product"))
        .reduce(String::concat, Materialized.as("totals"))
        .toStream()
        .to(p.id + ".totals");
  }

  public static void main(String[] args) {
    Recording.make(Path.of(args[0]), 1, Map.of(), StartUpRecording::record);
  }

  private static void record(Recording r) throws Exception {
    for (var type :
        List.of(ResourceType.TOPIC, ResourceType.GROUP, ResourceType.TRANSACTIONAL_ID)) {
      acl(r, AclPermissionType.ALLOW, AclOperation.ALL, type, "shop");
    }
    boolean four = r.truth.get("kafka").asText().startsWith("4");
    int number = 10;
    for (String protocol : four ? List.of("classic", "streams") : List.of("classic")) {
      for (String name : CASES) {
        record(r, name, protocol, "shop" + number++);
      }
    }
  }

  private static void record(Recording r, String name, String protocol, String id)
      throws Exception {
    String file = protocol.equals("streams") ? "streams-protocol/" + name : name;
    ObjectNode truth = r.truth.withObjectProperty("logs").putObject(file + ".log");
    truth.put("applicationId", id);
    Map<String, String> settings = new TreeMap<>(r.broker.asApp());
    settings.put("application.id", id);
    if (protocol.equals("streams")) {
      settings.put("group.protocol", protocol);
    }
    String orders = id + ".orders";
    String customers = id + ".customers";
    String totals = id + ".totals";
    Map<String, Integer> topics = new TreeMap<>(Map.of(orders, 2, customers, 2, totals, 2));
    var deny = AclPermissionType.DENY;
    switch (name) {
      case "wrong-partitions" -> {
        topics.put(id + "-totals-changelog", 3);
        truth.put("topic", id + "-totals-changelog").put("expected", 2).put("actual", 3);
      }
      case "missing-source" -> {
        topics.remove(customers);
        truth.put("topic", customers);
      }
      case "input-denied" -> {
        acl(r, deny, AclOperation.READ, ResourceType.TOPIC, orders);
        truth.put("topic", orders);
      }
      case "create-denied" -> acl(r, deny, AclOperation.CREATE, ResourceType.TOPIC, id + "-");
      case "group-denied" -> acl(r, deny, AclOperation.ALL, ResourceType.GROUP, id);
      case "transaction-denied" -> {
        acl(r, deny, AclOperation.ALL, ResourceType.TRANSACTIONAL_ID, id);
        settings.put("processing.guarantee", "exactly_once_v2");
      }
      case "not-copartitioned" -> {
        topics.put(customers, 3);
        truth.putObject("partitions").put(orders, 2).put(customers, 3);
      }
      case "replication-factor" -> settings.put("replication.factor", "3");
      case "missing-output" -> {
        topics.remove(totals);
        settings.put("max.block.ms", "1000");
        settings.put("task.timeout.ms", "0");
        truth.put("topic", totals);
      }
      case "wrong-password" ->
          settings.compute("sasl.jaas.config", (key, login) -> login.replace("test", "wrong"));
      default -> throw new IllegalArgumentException(name);
    }
    r.broker.create(topics);
    r.broker.send(new ProducerRecord<>(orders, 0, "customer", "product"));

    Pod pod = new Pod(r, file, StartUpRecording.class, Layout.BRIEF, settings);
    pod.ask("state"); // answers once the JVM is up
    Broker.within(PATIENCE, () -> pod.is("ERROR"));
    truth.set("state", pod.ask("state"));
    truth.set("uncaught", pod.ask("uncaught"));
    Pod.stop(pod);
  }

  private static void acl(
      Recording r, AclPermissionType may, AclOperation what, ResourceType type, String prefix)
      throws Exception {
    var binding =
        new AclBinding(
            new ResourcePattern(type, prefix, PatternType.PREFIXED),
            new AccessControlEntry("User:app", "*", what, may));
    r.broker.admin.createAcls(List.of(binding)).all().get();
  }
}
