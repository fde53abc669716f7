package topolens;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyDescription;

/** Runs snippets on a broker with the records of {@link Shop}, until they have read them all. */
final class Trials {
  /** More records than any program here writes, unless it never ends. */
  private static final int ENDLESS = 300;

  /**
   * What one application did. Its id is given as "app".
   *
   * @param describe null if it does not build
   * @param partitions of the topics that it reads and does not create
   * @param restored records read back into its stores; in a failover, during the take-over
   */
  record Application(
      String describe,
      Map<String, Integer> partitions,
      Outcome outcome,
      Map<String, Traffic.Written> written,
      long restored,
      boolean endless) {}

  private final Broker broker;
  private final Snippets snippets;
  private final AtomicInteger instances = new AtomicInteger();
  private final Object readBack = new Object();

  Trials(Broker broker, Snippets snippets) throws Exception {
    this.broker = broker;
    this.snippets = snippets;
    // The records have fixed timestamps, so that recording again changes nothing.
    var keep =
        new AlterConfigOp(new ConfigEntry("log.retention.ms", "-1"), AlterConfigOp.OpType.SET);
    broker
        .admin
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(keep)))
        .all()
        .get();
    create(Shop.TOPICS);
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", broker.open),
            new StringSerializer(),
            new Shop.AnySerde().serializer())) {
      for (var record : Shop.records()) {
        producer.send(record).get();
      }
    }
  }

  Fixes.Recorded run(Fixes.Trial trial) {
    try {
      List<Application> applications = new ArrayList<>();
      for (int i = 0; i < Snippets.applications(trial.code()); i++) {
        // The dot stops one id from being a prefix of another id's topics.
        String id = trial.id() + "." + i;
        Map<String, Integer> existing = new TreeMap<>();
        trial.existing().forEach((topic, count) -> existing.put(id + "-" + topic, count));
        create(existing);
        if (i == 0 && !trial.over().isEmpty()) {
          String failure = run(trial.over(), 0, id, false).outcome.failure();
          if (failure != null) {
            throw new IllegalStateException("the deployed version fails: " + failure);
          }
        }
        applications.add(run(trial.code(), i, id, trial.failover()));
      }
      return new Fixes.Recorded(trial, applications);
    } catch (Exception e) {
      throw new IllegalStateException(trial.id(), e);
    }
  }

  private Application run(String code, int which, String id, boolean failover) throws Exception {
    Program program;
    try {
      program = snippets.build(code, which, id);
    } catch (RuntimeException e) {
      return new Application(null, Map.of(), failed(e, id), Map.of(), 0, false);
    }
    Map<String, Integer> outputs = new TreeMap<>();
    for (var sink : nodes(program, TopologyDescription.Sink.class)) {
      if (sink.topic() != null && !sink.topic().matches(".*-(repartition|topic)")) {
        outputs.put(sink.topic(), 2);
      }
    }
    create(outputs);
    Set<String> own = topics(reads(program).and(outputs::containsKey));
    if (own.isEmpty()) {
      return observe(program, failover);
    }
    // No trial may read what another has written.
    synchronized (readBack) {
      for (TopicPartition partition : partitions(own)) {
        broker.admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(-1))).all().get();
      }
      return observe(program, failover);
    }
  }

  private Application observe(Program program, boolean failover) throws Exception {
    String id = program.id;
    String describe = Main.describe(program);
    Map<String, Integer> inputs = new TreeMap<>();
    broker
        .describe(topics(reads(program).and(topic -> !topic.startsWith(id + "-"))))
        .forEach((name, topic) -> inputs.put(name, topic.partitions()));
    var sent = Traffic.of(program);
    int tasks;
    long restored;
    try (Running running = start(program)) {
      running.awaitTasks();
      Set<String> sources = topics(reads(program));
      Callable<Boolean> done =
          () -> {
            running.checkAlive();
            return sent.size() > ENDLESS || hasRead(id, sources);
          };
      boolean stalls = !Broker.within(Duration.ofMinutes(1), done);
      tasks = running.awaitTasks(); // only now: it can be running before it has any
      if (stalls) {
        Outcome stalled =
            new Outcome("Stalls: it runs, and does not get through its input", tasks, Map.of());
        return new Application(describe, inputs, stalled, Map.of(), 0, false);
      }
      restored = failover ? takeOver(program, running, tasks) : running.restored.get();
    } catch (ExecutionException | KafkaException e) {
      return new Application(describe, inputs, failed(e, id), Map.of(), 0, false);
    }
    var created = broker.describe(topics(topic -> topic.startsWith(id + "-")));
    Outcome outcome = new Outcome(null, tasks, asApp(created, id));
    boolean endless = sent.size() > ENDLESS;
    var written = endless ? Map.<String, Traffic.Written>of() : asApp(Traffic.byTopic(sent), id);
    return new Application(describe, inputs, outcome, written, restored, endless);
  }

  /** Each instance starts with no local state, as one in a new container does. */
  private Running start(Program program) {
    String state = broker.folder.resolve("state-" + instances.incrementAndGet()).toString();
    return new Running(
        program,
        broker,
        Map.of("bootstrap.servers", broker.open, "state.dir", state, "poll.ms", "20"));
  }

  /** Adds an instance, stops the first, and counts what the second must then restore. */
  private long takeOver(Program program, Running first, int tasks) throws Exception {
    try (Running second = start(program)) {
      Broker.await(
          () -> second.awaitTasks() > 0 && first.awaitTasks() + second.awaitTasks() == tasks);
      Broker.await(
          () ->
              second.streams.allLocalStorePartitionLags().values().stream()
                  .flatMap(store -> store.values().stream())
                  .allMatch(lag -> lag.offsetLag() == 0));
      long before = second.restored.get();
      first.close();
      Broker.await(() -> second.awaitTasks() == tasks);
      return second.restored.get() - before;
    }
  }

  /** Fetches commits before end offsets, so that a record between two topics is not missed. */
  private boolean hasRead(String group, Set<String> topics) throws Exception {
    var committed = broker.committed(group);
    List<TopicPartition> partitions = partitions(topics);
    var starts = offsets(partitions, OffsetSpec.earliest());
    var ends = offsets(partitions, OffsetSpec.latest());
    return partitions.stream()
        .allMatch(
            p ->
                ends.get(p).equals(starts.get(p))
                    || committed.get(p) != null && committed.get(p).offset() == ends.get(p));
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which)
      throws Exception {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    broker
        .admin
        .listOffsets(partitions.stream().collect(Collectors.toMap(p -> p, p -> which)))
        .all()
        .get()
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return offsets;
  }

  private List<TopicPartition> partitions(Collection<String> topics) throws Exception {
    List<TopicPartition> all = new ArrayList<>();
    for (var topic : broker.admin.describeTopics(topics).allTopicNames().get().values()) {
      topic.partitions().forEach(p -> all.add(new TopicPartition(topic.name(), p.partition())));
    }
    return all;
  }

  /** Whether a task of the program reads the topic with that real name. */
  private static Predicate<String> reads(Program program) {
    List<String> patterns = new ArrayList<>();
    for (var source : nodes(program, TopologyDescription.Source.class)) {
      if (source.topicPattern() != null) {
        patterns.add(source.topicPattern().pattern());
      } else {
        String prefix = "(" + Pattern.quote(program.id + "-") + ")?";
        source.topicSet().forEach(topic -> patterns.add(prefix + Pattern.quote(topic)));
      }
    }
    return Pattern.compile(String.join("|", patterns)).asMatchPredicate();
  }

  private static <T> List<T> nodes(Program program, Class<T> kind) {
    return program.built.describe().subtopologies().stream()
        .flatMap(sub -> sub.nodes().stream())
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  private Set<String> topics(Predicate<String> wanted) throws Exception {
    return broker.topicNames().stream()
        .filter(wanted)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private synchronized void create(Map<String, Integer> topics) throws Exception {
    Map<String, Integer> missing = new TreeMap<>(topics);
    missing.keySet().removeAll(broker.topicNames());
    broker.create(missing);
  }

  private static Outcome failed(Exception error, String id) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String failure =
        cause.getMessage() == null
            ? cause.getClass().getSimpleName()
            : Outcome.failed(cause).failure();
    return new Outcome(failure.replace(id, "app"), 0, Map.of());
  }

  private static <T> Map<String, T> asApp(Map<String, T> byTopic, String id) {
    Map<String, T> renamed = new TreeMap<>();
    byTopic.forEach((topic, value) -> renamed.put(topic.replace(id, "app"), value));
    return renamed;
  }
}
