package topolens;

import static topolens.Proof.check;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * Records which topology changes a streams group refuses, and tests the commands that deploy a
 * refused change. The arguments are the file to write and the topolens program.
 */
final class Protocol {
  private static final String ID = "tally";

  private final Broker broker;
  private final AtomicLong count = new AtomicLong();
  private int started;

  private Protocol(Broker broker) {
    this.broker = broker;
  }

  record Case(String id, String old, String updated, String observed) {}

  public static void main(String[] args) {
    Proof.run(
        broker -> {
          Protocol protocol = new Protocol(broker);
          protocol.proveNewGroup(new Tools(Path.of(args[1]), broker));
          protocol.record(Path.of(args[0]));
        });
  }

  private void record(Path file) throws Exception {
    List<String> lines = new ArrayList<>();
    for (ProtocolCases.Change change : ProtocolCases.SHOWN) {
      lines.add(new ObjectMapper().writeValueAsString(observe(change)));
    }
    Files.write(file, lines);
    for (ProtocolCases.Change change : ProtocolCases.HIDDEN) {
      Case seen = observe(change);
      check(
          seen.old.equals(seen.updated) && seen.observed.equals("refused"),
          change.id() + " is refused, though the text is the same");
    }
  }

  private Case observe(ProtocolCases.Change change) throws Exception {
    Map<String, String> open = Map.of("bootstrap.servers", broker.open);
    Program old = new Program(change.id(), change.old());
    boolean rolls;
    try (Running running = start(old, open)) {
      running.awaitTasks();
      rolls = joins(new Program(change.id(), change.updated()), open);
      running.checkAlive();
    }
    Groups.awaitEmpty(broker, change.id());
    Program updated = new Program(change.id(), change.updated());
    String observed = rolls ? "kept" : "refused";
    check(
        joins(updated, open) == rolls,
        change.id() + " is " + observed + ", both in a rolling upgrade and after a full stop");
    return new Case(change.id(), Main.describe(old), Main.describe(updated), observed);
  }

  /** Any failure except the protocol's refusal is a bug in the test case. */
  private boolean joins(Program program, Map<String, String> client) throws Exception {
    try (Running running = start(program, client)) {
      running.awaitTasks();
      return true;
    } catch (ExecutionException | UnsupportedOperationException e) {
      String failure = Outcome.failed(e).failure();
      if (failure.contains("Topology updates are not supported yet")
          || failure.contains("Pattern subscriptions are not supported")) {
        return false;
      }
      throw e;
    }
  }

  /** Each instance has an empty disk, so its state comes from the changelogs. */
  private Running start(Program program, Map<String, String> client) {
    Map<String, String> settings = new HashMap<>(client);
    settings.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "streams");
    settings.put(
        StreamsConfig.STATE_DIR_CONFIG, broker.folder.resolve("state-" + ++started).toString());
    return new Running(program, broker, settings);
  }

  private Program tally(String... inputs) {
    return new Program(
        ID,
        p ->
            p.<String, String>stream(List.of(inputs))
                .groupBy((key, value) -> "all", Grouped.as("all"))
                .count(Materialized.as("total"))
                .toStream()
                .foreach((key, total) -> count.set(total)));
  }

  private void proveNewGroup(Tools tools) throws Exception {
    broker.create(Map.of("first", 2, "second", 2));
    tools.save("new.txt", Main.describe(tally("first", "second")));
    String flags =
        "provision new.txt --app-id tally --group-protocol streams --principal User:app"
            + " --partitions 2 --store total=key-value --format ";
    tools.shellAs("operator", tools.topolens((flags + "shell").split(" ")));
    String newGroup = tools.topolens((flags + "new-group").split(" "));

    send("first", 3);
    try (Running running = start(tally("first"), broker.asApp())) {
      awaitCount(running, 3, "first");
      check(!tools.succeedsAs("app", newGroup), "the commands fail while an instance runs");
      send("first", 1);
      awaitCount(running, 4, "first");
    }
    Groups.awaitEmpty(broker, ID);
    check(!joins(tally("first", "second"), broker.asApp()), "an added input is refused");

    var committed = broker.committed(ID);
    send("first", 2);
    send("second", 10);
    tools.shellAs("app", newGroup);
    check(
        broker.committed(ID).equals(committed)
            && committed.values().stream().noneMatch(offset -> offset.metadata().isEmpty()),
        "the commands keep each committed offset and its stream time");
    try (Running running = start(tally("first", "second"), broker.asApp())) {
      awaitCount(running, 16, "first", "second");
      check(running.restored.get() > 0, "the new version restores, and counts each record once");
    }
  }

  private void send(String topic, int records) throws Exception {
    for (int i = 0; i < records; i++) {
      broker.send(new ProducerRecord<>(topic, i % 2, "key", "value"));
    }
  }

  private void awaitCount(Running running, long expected, String... inputs) throws Exception {
    Broker.await(
        () -> {
          running.checkAlive();
          return broker.lag(ID, Set.of(inputs)) == 0
              && broker.lag(ID, Set.of(ID + "-all-repartition")) == 0;
        });
    check(count.get() == expected, "the count is " + expected);
  }
}
