package topolens;

import static topolens.FactChange.topic;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsException;

/** Runs the old version of a {@link FactChange} on the broker, stops it, and runs the new one. */
final class Deploy {
  /**
   * What one version did.
   *
   * @param failure null if it processed every record
   * @param onRecord whether it failed while it processed a record
   * @param restored the number of records that it read from changelogs
   * @param partitions the output's partitions that each key went to
   * @param topics the internal topics afterwards, without the application's id
   */
  record Run(
      List<String> output,
      String failure,
      boolean onRecord,
      long restored,
      Map<String, Set<Integer>> partitions,
      Map<String, Outcome.Topic> topics) {}

  final Run old;
  final Run updated;

  private final Broker broker;
  private final FactChange change;
  private final String id;
  private final Map<TopicPartition, Long> outputRead = new HashMap<>();

  Deploy(Broker broker, FactChange change, boolean keepsLocalState) throws Exception {
    this.broker = broker;
    this.change = change;
    id = change.id() + (keepsLocalState ? ".local" : ".restored");
    Map<String, Integer> topics = new HashMap<>();
    Set<String> inputs = new HashSet<>();
    for (var batch : List.of(change.first(), change.second())) {
      batch.forEach(input -> inputs.add(topic(input.topic(), id)));
    }
    inputs.forEach(input -> topics.put(input, change.partitions()));
    topics.put(topic(FactChange.OUT, id), change.partitions());
    broker.create(topics);

    old = run(change.old(), change.first(), inputs, "first-disk");
    if (old.failure() != null) {
      throw new IllegalStateException(id + ": the old version fails: " + old.failure());
    }
    if (change.leavesUnread()) {
      // This is the state of a group that stopped just before it read the record.
      var start = Map.of(new TopicPartition(id + "-hop-repartition", 0), new OffsetAndMetadata(0));
      broker.admin.alterConsumerGroupOffsets(id, start).all().get();
    }
    updated =
        run(
            change.updated(),
            change.second(),
            inputs,
            keepsLocalState ? "first-disk" : "second-disk");
  }

  static String show(byte[] key, byte[] value) {
    return Bytes.wrap(key) + "=" + Bytes.wrap(value);
  }

  private Run run(
      Consumer<Program> version, List<FactChange.Input> records, Set<String> inputs, String disk)
      throws Exception {
    for (FactChange.Input input : records) {
      broker.send(
          new ProducerRecord<>(
              topic(input.topic(), id), null, input.timestamp(), input.key(), input.value()));
    }
    Program program = new Program(id, version);
    Map<String, String> settings =
        Map.of(
            "bootstrap.servers",
            broker.open,
            "internal.leave.group.on.close",
            "true",
            "session.timeout.ms",
            "30000",
            StreamsConfig.STATE_DIR_CONFIG,
            Files.createDirectories(broker.folder.resolve(disk)).toString(),
            StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG,
            "3600000",
            StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG,
            program
                .config
                .getOrDefault(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0)
                .toString());
    String failure = null;
    boolean onRecord = false;
    long restored = 0;
    try {
      restored = process(program, settings, inputs);
    } catch (ExecutionException | StreamsException e) {
      onRecord = isOnRecord(e);
      failure =
          Outcome.failed(e)
              .failure()
              .lines()
              .findFirst()
              .orElseThrow()
              .replace(id, "app")
              .replace(broker.folder.toString(), "");
    }
    List<String> output = new ArrayList<>();
    Map<String, Set<Integer>> partitions = new TreeMap<>();
    for (ConsumerRecord<byte[], byte[]> record : readOutput()) {
      output.add(show(record.key(), record.value()));
      partitions
          .computeIfAbsent(Bytes.wrap(record.key()).toString(), key -> new TreeSet<>())
          .add(record.partition());
    }
    output.sort(null);
    Map<String, Outcome.Topic> topics = new TreeMap<>();
    broker
        .describe(internalTopics(""))
        .forEach((name, topic) -> topics.put(name.substring(id.length() + 1), topic));
    return new Run(output, failure, onRecord, restored, partitions, topics);
  }

  /** Runs until every record is processed, and returns the number of restored records. */
  private long process(Program program, Map<String, String> settings, Set<String> inputs)
      throws Exception {
    Running running = new Running(program, broker, settings);
    try {
      Broker.await(
          () -> {
            running.checkAlive();
            // A record is in the repartition topic by the time that its input is committed.
            return broker.lag(id, inputs) == 0
                && broker.lag(id, internalTopics("-repartition")) == 0;
          });
      return running.restored.get();
    } finally {
      Release.closeAndLeaveGroup(running.streams);
    }
  }

  private static boolean isOnRecord(Throwable error) {
    boolean here =
        Arrays.stream(error.getStackTrace())
            .anyMatch(
                frame -> frame.toString().matches(".*StreamTask\\.(process|addRecords)\\(.*"));
    return here || error.getCause() != null && isOnRecord(error.getCause());
  }

  private Set<String> internalTopics(String suffix) throws Exception {
    Set<String> names = broker.topicNames();
    names.removeIf(name -> !name.startsWith(id + "-") || !name.endsWith(suffix));
    return names;
  }

  /** Returns the records that were written since the last call. */
  private List<ConsumerRecord<byte[], byte[]>> readOutput() throws Exception {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    Map<String, Object> config = Map.of("bootstrap.servers", broker.open, "fetch.max.wait.ms", 50);
    try (var consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      for (int i = 0; i < change.partitions(); i++) {
        outputRead.putIfAbsent(new TopicPartition(topic(FactChange.OUT, id), i), 0L);
      }
      consumer.assign(outputRead.keySet());
      outputRead.forEach(consumer::seek);
      Map<TopicPartition, Long> ends = consumer.endOffsets(outputRead.keySet());
      Broker.await(
          () -> {
            consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            return ends.keySet().stream().allMatch(one -> consumer.position(one) >= ends.get(one));
          });
      outputRead.putAll(ends);
    }
    return records;
  }
}
