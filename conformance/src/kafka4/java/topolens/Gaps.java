package topolens;

import static org.apache.kafka.common.acl.AclPermissionType.ALLOW;
import static org.apache.kafka.common.acl.AclPermissionType.DENY;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * Runs one application on a broker that lacks a topic or an ACL, and records what happens. It also
 * records what the tools of several Kafka releases print about topics and ACLs.
 */
final class Gaps {
  /** In the names below, @ stands for the application id, which differs in each trial. */
  private static final List<String> TOPICS =
      List.of("@.in", "@.rates", "@.out", "@.dead", "@-by-key-repartition", "@-sums-changelog");

  private static final List<String> ACLS =
      List.of(
          "READ TOPIC @.in",
          "READ TOPIC @.rates",
          "WRITE TOPIC @.out",
          "WRITE TOPIC @.dead",
          "READ TOPIC @-by-key-repartition",
          "WRITE TOPIC @-by-key-repartition",
          "DELETE TOPIC @-by-key-repartition",
          "READ TOPIC @-sums-changelog",
          "WRITE TOPIC @-sums-changelog",
          "READ GROUP @",
          "WRITE TRANSACTIONAL_ID @-*");

  /** Each trial removes (-) topics and ACLs, and adds ACLs that allow (+) or deny (!). */
  private static final List<String> MORE_TRIALS =
      List.of(
          "",
          "-@-sums-changelog,+CREATE TOPIC @-*",
          "-@-sums-changelog,+CREATE CLUSTER kafka-cluster",
          "-@-sums-changelog,+ALL CLUSTER kafka-cluster,!CREATE TOPIC @-*",
          "-@-sums-changelog,+CREATE TOPIC @-*,!CREATE CLUSTER kafka-cluster",
          "-@.in,+CREATE CLUSTER kafka-cluster",
          "-READ TOPIC @.in,+ALL TOPIC *",
          "-READ TOPIC @.in,+DESCRIBE TOPIC @.in",
          "-WRITE TRANSACTIONAL_ID @-*,+WRITE TRANSACTIONAL_ID @",
          "-WRITE TRANSACTIONAL_ID @-*,+WRITE TRANSACTIONAL_ID @*",
          "!DESCRIBE TOPIC @.in",
          "!DESCRIBE GROUP @",
          "+ALL TOPIC *,!WRITE TOPIC @.o*");

  /**
   * {@code outcome} is "works", "stops" or "no purge". {@code exceptions} is the chain of causes.
   */
  record Trial(
      String id,
      String edits,
      String describe,
      List<String> topics,
      List<String> acls,
      String outcome,
      List<String> exceptions) {}

  private final Broker broker;
  private final String id;
  private final List<String> exceptions = new ArrayList<>();

  private Gaps(Broker broker, String id) {
    this.broker = broker;
    this.id = id;
  }

  /** The first argument is the folder of the records. The others are class paths of old tools. */
  public static void main(String[] args) {
    Proof.run(
        broker -> {
          Path folder = Path.of(args[0]);
          recordTools(broker, folder, args[1], args[2]);
          Stream<String> removals = Stream.concat(TOPICS.stream(), ACLS.stream()).map("-"::concat);
          List<String> lines = new ArrayList<>();
          for (String edits : Stream.concat(MORE_TRIALS.stream(), removals).toList()) {
            Trial trial = new Gaps(broker, "app" + (10 + lines.size())).run(edits);
            System.out.println(edits + ": " + trial.outcome() + " " + trial.exceptions());
            lines.add(new ObjectMapper().writeValueAsString(trial));
          }
          Files.write(folder.resolve("gaps.jsonl"), lines);
        });
  }

  private static void recordTools(Broker broker, Path folder, String kafka3, String kafka2)
      throws Exception {
    Gaps shop = new Gaps(broker, "shop");
    AccessControlEntry certified =
        new AccessControlEntry("User:CN=mail, OU=a (b)", "127.0.0.2", AclOperation.READ, ALLOW);
    shop.grant(
        List.of(
            shop.acl("+READ TOPIC orders"),
            shop.acl("+WRITE TOPIC orders"),
            shop.acl("+ALL TOPIC audit.*"),
            shop.acl("!WRITE TOPIC audit.us"),
            shop.acl("+READ GROUP *"),
            shop.acl("+WRITE TRANSACTIONAL_ID @-*"),
            shop.acl("+CREATE CLUSTER kafka-cluster"),
            new AclBinding(shop.acl("+READ TOPIC rates").pattern(), certified)));
    Tools tools = new Tools(broker);
    String current = "org.apache.kafka.tools.";
    String old = "kafka.admin.";
    for (List<String> release :
        List.of(
            List.of("4.4", "$CLASSPATH", current, current),
            List.of("3.9", kafka3, current, old),
            List.of("2.8", kafka2, old, old))) {
      String java = "java -XX:TieredStopAtLevel=1 -cp \"" + release.get(1) + "\" ";
      String server = " --bootstrap-server \"$BOOTSTRAP_SERVER\" ";
      String topics = java + release.get(2) + "TopicCommand" + server;
      String acls = java + release.get(3) + "AclCommand" + server;
      Path saved = Files.createDirectories(folder.resolve(release.get(0)));
      Files.writeString(saved.resolve("list.txt"), tools.shell(topics + "--list"));
      Files.writeString(
          saved.resolve("describe.txt"), tools.shell(topics + "--describe --topic 'orders|rates'"));
      Files.writeString(saved.resolve("acls.txt"), tools.shell(acls + "--list"));
      Files.writeString(
          saved.resolve("acls-of-app.txt"), tools.shell(acls + "--list --principal User:app"));
    }
  }

  private Trial run(String edits) throws Exception {
    List<String> each = List.of(edits.split(","));
    Map<String, Integer> topics = new TreeMap<>();
    TOPICS.stream()
        .filter(topic -> !each.contains("-" + topic))
        .forEach(topic -> topics.put(named(topic), 1));
    broker.create(topics);
    List<AclBinding> acls =
        Stream.concat(
                ACLS.stream().filter(acl -> !each.contains("-" + acl)).map("+"::concat),
                each.stream().filter(edit -> edit.startsWith("+") || edit.startsWith("!")))
            .map(this::acl)
            .toList();
    grant(acls);
    String outcome = observe(topics.keySet());
    List<String> printed = acls.stream().map(acl -> acl.pattern() + "\t" + acl.entry()).toList();
    String describe = Main.describe(program());
    return new Trial(
        id, edits, describe, List.copyOf(topics.keySet()), printed, outcome, exceptions);
  }

  private String named(String name) {
    return name.replace("@", id);
  }

  private AclBinding acl(String edit) {
    String[] words = named(edit).substring(1).split(" ");
    boolean isPrefix = words[2].length() > 1 && words[2].endsWith("*");
    return new AclBinding(
        new ResourcePattern(
            ResourceType.valueOf(words[1]),
            isPrefix ? words[2].replace("*", "") : words[2],
            isPrefix ? PatternType.PREFIXED : PatternType.LITERAL),
        new AccessControlEntry(
            "User:app", "*", AclOperation.valueOf(words[0]), edit.startsWith("+") ? ALLOW : DENY));
  }

  private void grant(List<AclBinding> acls) throws Exception {
    broker.admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
    broker.admin.createAcls(acls).all().get();
    Broker.await(() -> Set.copyOf(granted()).equals(Set.copyOf(acls)));
  }

  private Collection<AclBinding> granted() throws Exception {
    return broker.admin.describeAcls(AclBindingFilter.ANY).values().get();
  }

  private Program program() {
    return new Program(
        id,
        p ->
            p.read(named("@.in"))
                .mapValues(value -> String.valueOf(Integer.parseInt(value)))
                .groupBy((key, value) -> "all", Grouped.as("by-key"))
                .reduce(String::concat, Materialized.as("sums"))
                .toStream()
                .leftJoin(p.<String, String>globalTable(named("@.rates")), Parts::value, Parts.BOTH)
                .to(named("@.out")));
  }

  private String observe(Set<String> topics) throws Exception {
    // The first record of the input is no number, so it goes to the dead-letter topic.
    for (String topic : List.of("@.in", "@.rates", "@-sums-changelog")) {
      if (topics.contains(named(topic))) {
        broker.send(new ProducerRecord<>(named(topic), "key", "text"));
        broker.send(new ProducerRecord<>(named(topic), "key", "1"));
      }
    }
    try (Running running = new Running(program(), broker, settings())) {
      boolean isPurged =
          Broker.within(
              Duration.ofSeconds(60),
              () -> {
                running.checkAlive();
                return hasWritten(topics)
                    && offset("@-by-key-repartition", OffsetSpec.earliest()) > 0;
              });
      if (isPurged) {
        return "works";
      }
      return hasWritten(topics) ? "no purge" : "hangs";
    } catch (ExecutionException | KafkaException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        exceptions.add(cause.getClass().getSimpleName());
      }
      return "stops";
    }
  }

  /** The timeouts are short, so that an application that retries stops within the trial. */
  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(broker.asApp());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.TASK_TIMEOUT_MS_CONFIG, "5000");
    settings.put("max.block.ms", "8000");
    settings.put("session.timeout.ms", "10000");
    settings.put("errors.dead.letter.queue.topic.name", named("@.dead"));
    settings.put(
        "processing.exception.handler", LogAndContinueProcessingExceptionHandler.class.getName());
    return settings;
  }

  private boolean hasWritten(Set<String> topics) throws Exception {
    for (String topic : List.of("@.out", "@.dead")) {
      if (!topics.contains(named(topic)) || offset(topic, OffsetSpec.latest()) == 0) {
        return false;
      }
    }
    return true;
  }

  private long offset(String topic, OffsetSpec which) throws Exception {
    return broker.offset(new TopicPartition(named(topic), 0), which);
  }
}
