package topolens;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.TopologyException;
import org.apache.kafka.streams.internals.metrics.ClientMetrics;
import org.apache.kafka.streams.processor.internals.InternalTopicConfig;
import org.apache.kafka.streams.processor.internals.InternalTopicManager;
import org.apache.kafka.streams.processor.internals.InternalTopologyBuilder;
import org.apache.kafka.streams.processor.internals.PartitionGrouper;
import org.apache.kafka.streams.processor.internals.RepartitionTopics;
import org.apache.kafka.streams.processor.internals.StoreFactory;
import org.apache.kafka.streams.processor.internals.TopologyMetadata;
import org.apache.kafka.streams.processor.internals.assignment.CopartitionedTopicsEnforcer;

/** Asks Kafka's own builder and assignor about a program, with no broker. */
final class Internals {
  private static final long DAY_MS = Duration.ofDays(1).toMillis();

  private final Program program;
  private final InternalTopologyBuilder builder;
  private final StreamsConfig config;

  Internals(Program program) throws ReflectiveOperationException {
    this.program = program;
    Field field = Topology.class.getDeclaredField("internalTopologyBuilder");
    field.setAccessible(true);
    builder = (InternalTopologyBuilder) field.get(program.built);
    config = new StreamsConfig(program.config);
  }

  /** Runs the code that sizes topics and makes tasks at the first rebalance. */
  Outcome outcome(Map<String, Integer> topics) throws ReflectiveOperationException {
    TopologyMetadata metadata = new TopologyMetadata(builder, config);
    Cluster cluster = cluster(topics);
    InternalTopicManager noBroker =
        new InternalTopicManager(Time.SYSTEM, null, config) {
          @Override
          public Set<String> makeReady(Map<String, InternalTopicConfig> wanted) {
            return wanted.keySet();
          }
        };
    RepartitionTopics repartitions =
        new RepartitionTopics(metadata, noBroker, new CopartitionedTopicsEnforcer(""), cluster, "");
    try {
      metadata.buildAndRewriteTopology();
      repartitions.setup();
    } catch (TopologyException e) {
      return Outcome.failed(e);
    }
    cluster = cluster.withPartitions(repartitions.topicPartitionsInfo());

    Map<String, Outcome.Topic> created = new TreeMap<>();
    int tasks = 0;
    for (var entry : builder.subtopologyToTopicsInfo().entrySet()) {
      InternalTopologyBuilder.TopicsInfo info = entry.getValue();
      int own =
          new PartitionGrouper()
              .partitionGroups(Map.of(entry.getKey(), info.sourceTopics), cluster)
              .size();
      tasks += own;
      for (InternalTopicConfig topic : info.repartitionSourceTopics.values()) {
        created.put(
            topic.name(),
            new Outcome.Topic(cluster.partitionCountForTopic(topic.name()), configOf(topic)));
      }
      for (InternalTopicConfig topic : info.nonSourceChangelogTopics()) {
        created.put(topic.name(), new Outcome.Topic(own, configOf(topic)));
      }
    }
    return new Outcome(null, tasks, created);
  }

  private static Cluster cluster(Map<String, Integer> topics) {
    List<PartitionInfo> partitions = new ArrayList<>();
    topics.forEach(
        (topic, count) -> {
          for (int i = 0; i < count; i++) {
            partitions.add(new PartitionInfo(topic, i, null, new Node[0], new Node[0]));
          }
        });
    return new Cluster("none", List.of(), partitions, Set.of(), Set.of());
  }

  @SuppressWarnings("unchecked") // Kafka 4 renamed the method
  private static Map<String, String> configOf(InternalTopicConfig topic)
      throws ReflectiveOperationException {
    for (Method method : InternalTopicConfig.class.getMethods()) {
      if (method.getName().matches("properties|getProperties")) {
        return new TreeMap<>((Map<String, String>) method.invoke(topic, Map.of(), DAY_MS));
      }
    }
    throw new NoSuchMethodException("InternalTopicConfig.properties");
  }

  /**
   * What the program's author would tell Topolens, in the shape of its settings. These are the
   * author's own choices, read back from the builder, which also knows the generated names.
   */
  static Map<String, Object> corrections(String id, Consumer<Program> body)
      throws ReflectiveOperationException {
    // Source topic reuse disables logging for its stores, which would reveal the answer.
    Map<String, Object> corrections = new TreeMap<>();
    Program program =
        new Program(
            id,
            body.andThen(p -> corrections.put("reuseSourceTopics", p.stopReusingSourceTopics())));
    corrections.putAll(new Internals(program).choices());
    return corrections;
  }

  private Map<String, Object> choices() {
    Map<String, String> stores = new TreeMap<>();
    builder.stateStores().forEach((name, store) -> stores.put(name, kindOf(name, store)));
    Map<String, Integer> explicit = new TreeMap<>();
    builder.setApplicationId(program.id);
    try {
      for (InternalTopologyBuilder.TopicsInfo info : builder.subtopologyToTopicsInfo().values()) {
        for (InternalTopicConfig topic : info.repartitionSourceTopics.values()) {
          if (topic.hasEnforcedNumberOfPartitions()) {
            explicit.put(topic.name(), topic.numberOfPartitions().orElseThrow());
          }
        }
      }
    } catch (InvalidTopicException e) {
      explicit.clear(); // the program cannot start, so no count matters
    }
    return Map.of(
        "stores", stores, "partitions", explicit, "nodes", program.nodes, "topics", program.topics);
  }

  private String kindOf(String name, StoreFactory store) {
    if (!store.loggingEnabled()) {
      return "unlogged";
    }
    if (store.isVersionedStore()) {
      return "versioned:" + store.historyRetention() + "ms";
    }
    if (store.isWindowStore()) {
      // Kafka 3 treats a user-supplied join store like a store that it makes. Kafka 4 does not.
      boolean ofJoin =
          ClientMetrics.version().startsWith("3.") && program.ownJoinStores.contains(name);
      String kind =
          ofJoin || program.duplicateKeepingStores.contains(name) ? "join-window:" : "window:";
      return kind + store.retentionPeriod() + "ms";
    }
    return "key-value";
  }

  /**
   * The changelogs and repartition topics, by the sub-topology that needs them, and its other
   * topics.
   */
  Map<String, InternalTopologyBuilder.TopicsInfo> topics() {
    new TopologyMetadata(builder, config).buildAndRewriteTopology();
    Map<String, InternalTopologyBuilder.TopicsInfo> topics = new TreeMap<>();
    builder.subtopologyToTopicsInfo().forEach((sub, info) -> topics.put(sub.toString(), info));
    return topics;
  }
}
