package topolens;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Runs the old version of each pair until it has state, replaces it with the new version, and
 * checks which state is left.
 */
final class Upgrades {
  /**
   * @param fixed the same again with the calls that Topolens suggests; null if it suggests none
   */
  record Case(
      String id, String deserves, List<String> flags, Run run, List<String> pins, Run fixed) {}

  /**
   * @param observed kept, restored, lost, mixed up, or failure
   */
  record Run(String old, String updated, String observed) {}

  private static final int KEYS = 8;

  private final Broker broker;
  private final Cli topolens;

  Upgrades(Cli topolens, Broker broker) {
    this.topolens = topolens;
    this.broker = broker;
  }

  List<Case> observeAll() throws Exception {
    List<Case> cases = new ArrayList<>();
    for (UpgradeCases.Pair pair : UpgradeCases.all()) {
      Run run = observe(pair, pair.id(), List.of());
      List<String> flags = new ArrayList<>(pair.corrections());
      Upgrade.INPUTS.forEach(
          (input, count) -> {
            String topic = pair.id() + "." + input;
            if ((run.old + run.updated).contains(topic)) {
              flags.addAll(List.of("--partitions", topic + "=" + count));
            }
          });
      List<String> pins = pins(run, flags);
      // The fix runs as an application of its own, and a table's generated name starts with its
      // topic's.
      String id = pair.id() + "-fixed";
      Run fixed =
          pins.isEmpty()
              ? null
              : observe(
                  pair,
                  id,
                  pins.stream().map(pin -> pin.replace(pair.id() + ".", id + ".")).toList());
      System.out.println(
          pair.id()
              + ": "
              + run.observed
              + (fixed == null ? "" : "; with the fix: " + fixed.observed));
      cases.add(new Case(pair.id(), pair.deserves(), flags, run, pins, fixed));
    }
    return cases;
  }

  private List<String> pins(Run run, List<String> flags) throws Exception {
    List<String> pins = new ArrayList<>();
    topolens
        .json("diff", flags, run.old, run.updated)
        .at("/plan/pins")
        .forEach(pin -> pins.add(pin.asText()));
    return pins;
  }

  private Run observe(UpgradeCases.Pair pair, String id, List<String> pins) throws Exception {
    Upgrade old = new Upgrade(id, List.of(), pair.old());
    Upgrade updated = new Upgrade(id, pins, pair.updated());
    String oldText = Main.describe(old.program);
    String newText = Main.describe(updated.program);
    Map<String, Integer> inputs = new TreeMap<>();
    Upgrade.INPUTS.forEach((input, count) -> inputs.put(old.topic(input), count));
    broker.create(inputs);

    // Each probe gets new records from the input it is named after, and should remember the old
    // ones of another, or the same.
    Set<String> remembered =
        old.probes.values().stream().map(Upgrade.Probe::remembers).collect(Collectors.toSet());
    for (String input : pair.inFlight() ? Set.<String>of() : remembered) {
      send(old.topic(input), input + "-old;");
    }
    run(old, oldText);
    for (String topic : pair.inFlight() ? repartitionTopics(id, oldText) : Set.<String>of()) {
      send(topic, "a-old;");
    }
    for (String input : updated.probes.keySet()) {
      if (Upgrade.INPUTS.containsKey(input)) {
        send(updated.topic(input), input + "-new;");
      }
    }
    try {
      boolean restored = run(updated, newText);
      return new Run(oldText, newText, judge(updated, restored));
    } catch (ExecutionException e) {
      return new Run(oldText, newText, "failure");
    }
  }

  private static String judge(Upgrade version, boolean restored) {
    String observed = restored ? "restored" : "kept";
    for (Upgrade.Probe probe : version.probes.values()) {
      List<String> results =
          probe.values().stream().filter(value -> value.contains("-new;")).toList();
      String own = probe.remembers() + "-old;";
      if (results.stream().anyMatch(value -> value.replace(own, "").contains("-old;"))) {
        return "mixed up";
      }
      if (probe.remembers() != null
          && results.stream().filter(value -> value.contains(own)).count() < KEYS) {
        observed = "lost";
      }
    }
    return observed;
  }

  private void send(String topic, String value) throws Exception {
    for (int key = 0; key < KEYS; key++) {
      broker.send(new ProducerRecord<>(topic, "key-" + key, value));
    }
  }

  private static Set<String> repartitionTopics(String id, String describe) {
    return Pattern.compile("\\(topic: (\\S+-repartition)\\)")
        .matcher(describe)
        .results()
        .map(match -> id + "-" + match.group(1))
        .collect(Collectors.toSet());
  }

  /**
   * Runs a version until it has committed all that there is to read, and says whether it restored
   * any state.
   */
  private boolean run(Upgrade version, String describe) throws Exception {
    Set<String> topics = new TreeSet<>(repartitionTopics(version.program.id, describe));
    Upgrade.INPUTS.keySet().stream()
        .map(version::topic)
        .filter(topic -> describe.contains(topic + "]"))
        .forEach(topics::add);
    try (Running running =
        new Running(version.program, broker, Map.of("bootstrap.servers", broker.open))) {
      running.awaitTasks();
      // Check twice, as the inputs may not have reached the repartition topics the first time.
      for (int look = 0; look < 2; look++) {
        Broker.await(
            () -> {
              running.checkAlive();
              return broker.lag(version.program.id, topics) == 0;
            });
      }
      return running.restored.get() > 0;
    }
  }
}
