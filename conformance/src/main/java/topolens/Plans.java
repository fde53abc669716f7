package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Repartitioned;

/** Deploys changes that need a step of the plan, once without that step and once with it. */
final class Plans {
  /**
   * @param ignored what the last result was with a plain restart, or "failure"
   * @param followed the same after the plan's steps
   */
  record Case(String id, String old, String updated, String ignored, String followed) {}

  private record Change(Consumer<Upgrade> old, Consumer<Upgrade> updated) {}

  private final Cli topolens;
  private final Broker broker;

  Plans(Cli topolens, Broker broker) {
    this.topolens = topolens;
    this.broker = broker;
  }

  private static KStream<String, String> convert(KStream<String, String> stream) {
    return stream.mapValues(value -> "(" + value + ")");
  }

  private static Consumer<Upgrade> global(String input) {
    return u -> u.p.globalTable(u.topic(input), Materialized.as("global-" + input));
  }

  private static Map<String, Change> changes() {
    Consumer<Upgrade> sum = u -> u.probe("a", "a", u.sum(u.read("a"), "sums"));
    Repartitioned<String, String> hop = Repartitioned.as("hop");
    return new TreeMap<>(
        Map.of(
            "step-crosses",
            new Change(
                u -> u.probe("a", "a", u.sum(convert(u.read("a")).repartition(hop), "sums")),
                u -> u.probe("a", "a", u.sum(convert(u.read("a").repartition(hop)), "sums"))),
            "global-takes-a-task-number",
            new Change(
                sum.andThen(u -> u.sum(u.read("b"), "more")).andThen(global("c")),
                sum.andThen(global("c"))),
            "global-takes-a-stateless-number",
            new Change(
                sum.andThen(u -> u.read("b").foreach(Parts::ignore)).andThen(global("c")),
                sum.andThen(global("c"))),
            "one-global-of-two-goes",
            new Change(sum.andThen(global("c")).andThen(global("b")), sum.andThen(global("c")))));
  }

  List<Case> observeAll() throws Exception {
    List<Case> cases = new ArrayList<>();
    for (var entry : changes().entrySet()) {
      String id = entry.getKey();
      Change change = entry.getValue();
      String old = Main.describe(new Upgrade(id, List.of(), change.old).program);
      String updated = Main.describe(new Upgrade(id, List.of(), change.updated).program);
      JsonNode plan = topolens.json("diff", old, updated).get("plan");
      boolean drains = plan.get("drain").toString().contains("hop-repartition");
      cases.add(
          new Case(
              id,
              old,
              updated,
              deploy(id, change, false, false),
              deploy(id + "-planned", change, drains, plan.get("wipeLocalState").asBoolean())));
      System.out.println(
          id
              + ": "
              + cases.get(cases.size() - 1).ignored
              + "; with the plan: "
              + cases.get(cases.size() - 1).followed);
    }
    return cases;
  }

  private String deploy(String id, Change change, boolean drains, boolean wipes) throws Exception {
    Upgrade old = new Upgrade(id, List.of(), change.old);
    Map<String, Integer> inputs = new TreeMap<>();
    Upgrade.INPUTS.keySet().forEach(input -> inputs.put(old.topic(input), 1));
    broker.create(inputs);
    for (String input : inputs.keySet()) {
      broker.send(new ProducerRecord<>(input, "key", "1"));
    }
    run(old, "1");
    String hop = id + "-hop-repartition";
    if (broker.topicNames().contains(hop)) {
      // What the old version had converted and written, but not yet read, when it stopped.
      broker.send(new ProducerRecord<>(hop, "key", "(2)"));
      if (drains) {
        run(new Upgrade(id, List.of(), change.old), "2");
      }
    }
    if (wipes) {
      Utils.delete(broker.folder.resolve("state").resolve(id).toFile());
    }
    broker.send(new ProducerRecord<>(old.topic("a"), "key", "3"));
    try {
      return run(new Upgrade(id, List.of(), change.updated), "3");
    } catch (ExecutionException | KafkaException e) {
      System.out.println(id + ": " + Outcome.failed(e).failure());
      return "failure";
    }
  }

  /** Runs a version until its sum contains the value and is committed, and returns that sum. */
  private String run(Upgrade version, String value) throws Exception {
    List<String> sums = version.probes.get("a").values();
    String hop = version.program.id + "-hop-repartition";
    try (Running running =
        new Running(version.program, broker, Map.of("bootstrap.servers", broker.open))) {
      running.awaitTasks();
      Set<String> read =
          broker.topicNames().contains(hop)
              ? Set.of(version.topic("a"), hop)
              : Set.of(version.topic("a"));
      Broker.await(
          () -> {
            running.checkAlive();
            return !sums.isEmpty()
                && sums.get(sums.size() - 1).contains(value)
                && broker.lag(version.program.id, read) == 0;
          });
    }
    return sums.get(sums.size() - 1);
  }
}
