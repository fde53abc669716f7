package topolens;

import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;

/**
 * A Kafka Streams application, with the facts that its author knows and describe() does not show.
 */
final class Program extends StreamsBuilder {
  /** The topics that exist before any program starts. Their partition counts differ on purpose. */
  static final Map<String, Integer> TOPICS = new TreeMap<>();

  static {
    String counts =
        "orders=6 payments=6 refunds=6 customers=3 accounts=3 clicks=4 page-views=4 products=2 rates=1"
            + " audit.eu=5 audit.us=7 staged=8 retries=2 own-repartition=9 bank-transactions=6"
            + " repayments=3 exchange-rates=1";
    for (String entry : counts.split(" ")) {
      TOPICS.put(entry.split("=")[0], Integer.valueOf(entry.split("=")[1]));
    }
  }

  final String id;
  final Properties config = new Properties();

  /** For a node that the author named: whether it is a "join" or a "processor". */
  final Map<String, String> nodes = new TreeMap<>();

  /**
   * For a topic named like one that Kafka adds: whether it is the author's "own", or from a
   * "repartition" call.
   */
  final Map<String, String> topics = new TreeMap<>();

  /** Window stores that keep duplicates, as those of a join do. */
  final Set<String> duplicateKeepingStores = new TreeSet<>();

  /** Stores of a stream-stream join that come from the program's own suppliers. */
  final Set<String> ownJoinStores = new TreeSet<>();

  final Topology built;

  Program(String id, Consumer<Program> body) {
    this.id = id;
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, id);
    config.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "127.0.0.1:1");
    config.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    config.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    body.accept(this);
    built = build(config);
  }

  KStream<String, String> read(String topic) {
    return stream(topic);
  }

  /** A stream that Kafka marks as having a new key. */
  KStream<String, String> rekeyed(String topic) {
    return read(topic).selectKey((key, value) -> value);
  }

  KTable<String, String> readTable(String topic) {
    return table(topic);
  }

  /** The topology itself, for the Processor API. */
  Topology api() {
    return topology;
  }

  void optimise(String which) {
    config.put(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, which);
  }

  /** Turns off reuse.ktable.source.topics, and says whether it was on. */
  boolean stopReusingSourceTopics() {
    String which = config.getProperty(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, "");
    if (which.equals(StreamsConfig.OPTIMIZE)) {
      optimise(StreamsConfig.MERGE_REPARTITION_TOPICS + "," + StreamsConfig.SINGLE_STORE_SELF_JOIN);
      return true;
    }
    return config.remove(
        StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, StreamsConfig.REUSE_KTABLE_SOURCE_TOPICS);
  }

  String join(String name) {
    nodes.put(name, "join");
    return name;
  }

  String repartition(String name) {
    topics.put(name + "-repartition", "repartition");
    return name;
  }

  String processor(String name) {
    nodes.put(name, "processor");
    return name;
  }
}
