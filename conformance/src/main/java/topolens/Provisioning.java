package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOURLY;
import static topolens.Proof.check;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * Tests the output of topolens provision: an application runs with only those topics and ACLs, and
 * it needs every one of the ACLs. This is tested with both group protocols, and with both ways to
 * create the internal topics.
 */
final class Provisioning {
  private static final String DEAD_LETTERS = "dead-letters";
  private static final String POISON = "poison";

  /** Every record has this time, so that all fall in one window. */
  private static final long START_MS = System.currentTimeMillis();

  private final Broker broker;
  private final Tools tools;
  private String id;
  private String protocol;
  private int sent;
  private volatile String sum;

  Provisioning(Path topolens, Broker broker) throws IOException {
    this.broker = broker;
    tools = new Tools(topolens, broker);
  }

  /**
   * All orders get one key, and are summed by the hour, joined to a global table and written out.
   */
  private Program shop(Consumer<String> onResult) {
    return new Program(
        id,
        p ->
            p.read("products")
                .peek(Provisioning::refusePoison)
                .groupBy((key, value) -> "customer", Grouped.as("by-customer"))
                .windowedBy(HOURLY)
                .reduce(String::concat, Materialized.as("spend"))
                .toStream((window, value) -> window.key())
                .leftJoin(p.<String, String>globalTable("rates"), Parts::value, BOTH)
                .peek((key, value) -> onResult.accept(value))
                .to("shop.spend"));
  }

  private static void refusePoison(String key, String value) {
    if (value.equals(POISON)) {
      throw new IllegalArgumentException(POISON);
    }
  }

  void prove() throws Exception {
    broker.create(Map.of("shop.spend", 1, DEAD_LETTERS, 1));
    tools.save(
        "topics.txt",
        tools.shell("kafka-topics.sh --bootstrap-server \"$BOOTSTRAP_SERVER\" --describe"));
    for (String each : List.of("classic", "streams")) {
      protocol = each;
      proveTopicsInAdvance();
      proveOwnTopics();
    }
  }

  private void proveTopicsInAdvance() throws Exception {
    begin("provisioned");
    check(!works(), id + " does not run with no ACLs");
    provision("");
    Set<String> provisioned = broker.topicNames();
    check(works(), id + " runs exactly-once with the script's topics and ACLs, and purges");
    check(broker.topicNames().equals(provisioned), id + " created no topic of its own");
    proveEachIsNeeded(acl -> true);
  }

  private void proveOwnTopics() throws Exception {
    begin("creating");
    Set<String> before = broker.topicNames();
    provision(" --creates-topics");
    check(broker.topicNames().equals(before), "the script creates no topic for " + id);
    Predicate<AclBinding> creates = acl -> acl.entry().operation() == AclOperation.CREATE;
    proveNeeded(granted().stream().filter(creates).findAny().orElseThrow());
    check(works(), id + " creates its topics, runs exactly-once, and purges");
    proveEachIsNeeded(creates.negate().and(acl -> acl.pattern().name().equals(id + "-")));
  }

  /** Each set-up is a new application, with no ACLs. */
  private void begin(String setUp) throws Exception {
    id = setUp + "." + protocol;
    broker.admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
    Broker.await(() -> granted().isEmpty());
  }

  private void provision(String moreFlags) throws Exception {
    tools.save("shop.txt", Main.describe(shop(key -> {})));
    String call =
        "provision shop.txt --app-id %s --group-protocol %s --cluster topics.txt"
            + " --store spend=window:61m --principal User:app --exactly-once"
            + " --dead-letter-topic %s%s";
    tools.shellAs(
        "operator",
        tools.topolens(call.formatted(id, protocol, DEAD_LETTERS, moreFlags).split(" ")));
  }

  private void proveEachIsNeeded(Predicate<AclBinding> which) throws Exception {
    String earlier = "order-" + sent + ";";
    for (AclBinding acl : granted().stream().filter(which).toList()) {
      proveNeeded(acl);
    }
    check(
        works() && sum.contains(earlier),
        id + " restores its store and runs again with all of them back");
  }

  private void proveNeeded(AclBinding acl) throws Exception {
    broker.admin.deleteAcls(List.of(acl.toFilter())).all().get();
    Broker.await(() -> !granted().contains(acl));
    check(
        !works(),
        "%s needs %s on %s %s"
            .formatted(
                id, acl.entry().operation(), acl.pattern().resourceType(), acl.pattern().name()));
    broker.admin.createAcls(List.of(acl)).all().get();
    Broker.await(() -> granted().contains(acl));
  }

  private Collection<AclBinding> granted() throws Exception {
    return broker.admin.describeAcls(AclBindingFilter.ANY).values().get();
  }

  /**
   * Starts from an empty disk. Reports whether a bad record goes to the dead-letter topic, and a
   * good record is processed, committed and then purged.
   */
  private boolean works() throws Exception {
    String order = "order-" + ++sent + ";";
    CompletableFuture<Void> arrived = new CompletableFuture<>();
    Map<String, String> settings = new HashMap<>(broker.asApp());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, broker.folder.resolve("state-" + sent).toString());
    settings.put("group.protocol", protocol);
    settings.put("errors.dead.letter.queue.topic.name", DEAD_LETTERS);
    settings.put(
        "processing.exception.handler", LogAndContinueProcessingExceptionHandler.class.getName());
    TopicPartition deadLetters = new TopicPartition(DEAD_LETTERS, 0);
    long deadBefore = broker.offset(deadLetters, OffsetSpec.latest());
    try (Running running =
        new Running(
            shop(
                seen -> {
                  if (seen.contains(order)) {
                    sum = seen;
                    arrived.complete(null);
                  }
                }),
            broker,
            settings)) {
      broker.send(new ProducerRecord<>("rates", 0, START_MS, order, order));
      broker.send(new ProducerRecord<>("products", 0, START_MS, order, POISON));
      broker.send(new ProducerRecord<>("products", 0, START_MS, order, order));
      return Broker.within(
          Duration.ofSeconds(20),
          () -> {
            running.checkAlive();
            return arrived.isDone()
                && isPurged()
                && broker.offset(deadLetters, OffsetSpec.latest()) > deadBefore;
          });
    } catch (ExecutionException | KafkaException e) {
      return false;
    }
  }

  /** Only the marker that ends a transaction may be left in each partition. */
  private boolean isPurged() throws Exception {
    for (int i = 0; i < Program.TOPICS.get("products"); i++) {
      TopicPartition partition = new TopicPartition(id + "-by-customer-repartition", i);
      if (broker.offset(partition, OffsetSpec.latest())
              - broker.offset(partition, OffsetSpec.earliest())
          > 1) {
        return false;
      }
    }
    return true;
  }
}
