package topolens;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What each topic contains, from the Admin API and a consumer, without Kafka's tools. */
final class Census {
  private Census() {}

  static ObjectNode take(Broker broker, String group) throws Exception {
    var names = broker.topicNames();
    var topics = new TreeMap<>(broker.admin.describeTopics(names).allTopicNames().get());
    var configs = broker.describe(names);
    var committed = broker.committed(group);
    var nodes = broker.admin.describeCluster().nodes().get().stream().map(Node::id).toList();
    var disks = broker.admin.describeLogDirs(nodes).allDescriptions().get();
    ObjectNode all = JsonNodeFactory.instance.objectNode();
    try (var reader = consumer(broker, "read_uncommitted")) {
      var partitions =
          topics.values().stream()
              .flatMap(
                  t ->
                      t.partitions().stream().map(p -> new TopicPartition(t.name(), p.partition())))
              .toList();
      var starts = reader.beginningOffsets(partitions);
      var ends = reader.endOffsets(partitions);
      for (TopicDescription topic : topics.values()) {
        ObjectNode facts = all.putObject(topic.name());
        facts.put("partitions", topic.partitions().size());
        facts.put("replicationFactor", topic.partitions().get(0).replicas().size());
        facts.putPOJO("configs", configs.get(topic.name()).config());
        facts.put("records", 0).put("payloadBytes", 0).put("recordsWithAborted", 0);
        for (var info : topic.partitions()) {
          var partition = new TopicPartition(topic.name(), info.partition());
          for (var disk : disks.get(info.leader().id()).values()) {
            add(facts, "bytes", disk.replicaInfos().get(partition).size());
          }
          add(facts, "startOffsets", starts.get(partition));
          add(facts, "endOffsets", ends.get(partition));
          facts.withArrayProperty("endOffsetByPartition").add(ends.get(partition));
          if (committed.get(partition) != null) {
            long lag = ends.get(partition) - committed.get(partition).offset();
            add(facts, "lag", lag);
            facts.withObjectProperty("lagByPartition").put("" + info.partition(), lag);
          }
        }
      }
      read(
          reader,
          partitions,
          (topic, bytes) -> add(all.withObjectProperty(topic), "recordsWithAborted", 1));
      try (var strict = consumer(broker, "read_committed")) {
        read(
            strict,
            partitions,
            (topic, bytes) -> {
              add(all.withObjectProperty(topic), "records", 1);
              add(all.withObjectProperty(topic), "payloadBytes", bytes);
            });
      }
    }
    return all;
  }

  private static KafkaConsumer<byte[], byte[]> consumer(Broker broker, String isolation) {
    return new KafkaConsumer<>(
        Map.<String, Object>of("bootstrap.servers", broker.open, "isolation.level", isolation),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }

  /** Gives the topic of each record, and the size of its key and value. */
  private static void read(
      KafkaConsumer<byte[], byte[]> reader,
      List<TopicPartition> partitions,
      BiConsumer<String, Integer> each) {
    reader.assign(partitions);
    reader.seekToBeginning(partitions);
    var ends = reader.endOffsets(partitions);
    while (partitions.stream().anyMatch(p -> reader.position(p) < ends.get(p))) {
      for (var record : reader.poll(Duration.ofMillis(100))) {
        each.accept(
            record.topic(),
            Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize()));
      }
    }
  }

  private static void add(ObjectNode facts, String name, long amount) {
    facts.put(name, facts.path(name).asLong() + amount);
  }
}
