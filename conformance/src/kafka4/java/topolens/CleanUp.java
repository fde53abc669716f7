package topolens;

import static topolens.Proof.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * Tests the reset script. It must change nothing in a preview or while an instance runs. After a
 * reset, the count includes each record exactly once, and every result is written again. The
 * argument is the topolens program.
 */
final class CleanUp {
  private static final int RECORDS = 3;

  private final Broker broker;
  private final Tools tools;
  private final AtomicLong count = new AtomicLong();

  /** How many records the current instance has counted. */
  private final AtomicLong seen = new AtomicLong();

  private CleanUp(Broker broker, Tools tools) {
    this.broker = broker;
    this.tools = tools;
  }

  /**
   * An application that counts its input, before the clean-up and after it.
   *
   * @param flags the flags for Topolens
   */
  private record SetUp(
      String id,
      String protocol,
      String flags,
      Function<Program, KStream<String, String>> before,
      Function<Program, KStream<String, String>> after) {}

  public static void main(String[] args) {
    Proof.run(broker -> new CleanUp(broker, new Tools(Path.of(args[0]), broker)).proveAll());
  }

  private void proveAll() throws Exception {
    broker.create(Map.of("visits-eu", 2, "visits-us", 2, "visits", 2, "empty", 2, "relay", 2));
    for (String topic :
        List.of("visits-eu", "visits-eu", "visits-us", "visits", "visits", "visits")) {
      broker.send(new ProducerRecord<>(topic, "key", "value"));
    }
    Function<Program, KStream<String, String>> pattern =
        p -> p.stream(Pattern.compile("visits-.*"));
    Function<Program, KStream<String, String>> named = p -> p.read("visits");
    Function<Program, KStream<String, String>> wider = p -> p.stream(List.of("visits", "empty"));
    Function<Program, KStream<String, String>> relayed =
        p -> {
          p.read("visits").to("relay");
          return p.read("relay");
        };
    // Other producers write this topic too. The application adds nothing, as its input is empty.
    broker.create(Map.of("shared-relay", 2));
    for (int record = 0; record < RECORDS; record++) {
      broker.send(new ProducerRecord<>("shared-relay", "key", "value"));
    }
    Function<Program, KStream<String, String>> shared =
        p -> {
          p.read("empty").to("shared-relay");
          return p.read("shared-relay");
        };
    prove(new SetUp("shared", "classic", "", shared, shared));
    prove(new SetUp("pattern", "classic", "", pattern, pattern));
    prove(new SetUp("relayed", "classic", "", relayed, relayed));
    prove(
        new SetUp(
            "classic", "classic", " --group-protocol classic --creates-topics", named, wider));
    prove(new SetUp("streams", "streams", " --group-protocol streams", named, wider));
    prove(new SetUp("untold", "streams", " --creates-topics", named, wider));
  }

  private void prove(SetUp setUp) throws Exception {
    String id = setUp.id;
    String neighbour = id + "-v2-total-changelog";
    broker.create(Map.of(neighbour, 1));
    tools.save("app.txt", Main.describe(counting(id, setUp.after)));
    String call =
        "provision app.txt --principal User:app --partitions 2 --store total=key-value --app-id "
            + id
            + setUp.flags;
    tools.shellAs("operator", tools.topolens(call.split(" ")));
    tools.save("reset.sh", tools.topolens((call + " --format reset").split(" ")));
    Path state = broker.folder.resolve("state");
    String shared = id.equals("shared") ? "shared-relay" : "none";
    String execute = "SHARED_TOPICS=" + shared + " STATE_DIR='" + state + "' sh reset.sh --execute";

    Set<String> internal = Set.of(id + "-all-repartition", id + "-total-changelog");
    Object before;
    try (Running running = start(setUp, setUp.before)) {
      awaitCount(running, id);
      before = snapshot(id, internal);
      check(
          !tools.succeedsAs("operator", execute) && snapshot(id, internal).equals(before),
          id + ": the clean-up stops, with nothing changed, while an instance runs");
      running.checkAlive();
    }
    Groups.awaitEmpty(broker, id);
    before = snapshot(id, internal);
    tools.shellAs("operator", execute.replace(" --execute", ""));
    check(
        snapshot(id, internal).equals(before) && Files.exists(state.resolve(id)),
        id + ": the preview changes nothing");

    var configs = broker.describe(internal);
    tools.shellAs("operator", execute);
    check(!Files.exists(state.resolve(id)), id + ": local state is wiped");
    if (setUp.flags.contains("--creates-topics")) {
      check(
          broker.topicNames().stream().noneMatch(internal::contains), id + ": its topics are gone");
      tools.shellAs("operator", execute);
    } else {
      check(broker.describe(internal).equals(configs), id + ": its topics are provisioned again");
    }
    check(broker.topicNames().contains(neighbour), neighbour + " is spared");
    try (Running running = start(setUp, setUp.after)) {
      awaitCount(running, id);
    }
  }

  /** The offsets and the topic ids. A topic that is created again gets a new id. */
  private Object snapshot(String id, Set<String> topics) throws Exception {
    Map<String, Object> all = new HashMap<>();
    broker.committed(id).forEach((partition, at) -> all.put(partition.toString(), at.offset()));
    broker
        .admin
        .describeTopics(topics)
        .allTopicNames()
        .get()
        .forEach((name, topic) -> all.put(name, topic.topicId()));
    return all;
  }

  private Program counting(String id, Function<Program, KStream<String, String>> input) {
    return new Program(
        id,
        p ->
            input
                .apply(p)
                .groupBy((key, value) -> "all", Grouped.as("all"))
                .count(Materialized.as("total"))
                .toStream()
                .foreach(
                    (key, total) -> {
                      count.set(total);
                      seen.incrementAndGet();
                    }));
  }

  private Running start(SetUp setUp, Function<Program, KStream<String, String>> input) {
    seen.set(0);
    Map<String, String> settings = new HashMap<>(broker.asApp());
    settings.put("group.protocol", setUp.protocol);
    return new Running(counting(setUp.id, input), broker, settings);
  }

  private void awaitCount(Running running, String id) throws Exception {
    Broker.await(
        () -> {
          running.checkAlive();
          return seen.get() >= RECORDS && broker.lag(id, Set.of(id + "-all-repartition")) == 0;
        });
    check(
        !Broker.within(Duration.ofSeconds(2), () -> count.get() != RECORDS),
        id + ": the count is " + RECORDS);
  }
}
