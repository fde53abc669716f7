package topolens.agent;

import java.util.regex.Pattern;

/** The methods of Kafka that call the agent. Each class name is relative to org/apache/kafka/. */
enum Hook {
  // Where the code builds a topology.
  GRAPH_NODE(When.RETURN, Names.GRAPH + "GraphNode", "<init>"),
  WRITE_GRAPH_NODE(When.ENTER, Names.GRAPH + "\\w+", "writeToTopology"),
  GRAPH_WRITTEN(When.RETURN, Names.STREAMS_BUILDER, "buildAndOptimizeTopology"),
  MERGE_REPARTITIONS(When.ENTER, Names.STREAMS_BUILDER, "getFirstRepartitionTopicName"),
  MERGED_REPARTITION(When.RETURN, Names.STREAMS_BUILDER, "createRepartitionNode"),
  WINDOWED_BY(When.RETURN, Names.DSL + "(KGroupedStream|CogroupedKStream)Impl", "windowedBy"),
  WINDOWED_AGGREGATION(When.ENTER, Names.WINDOWED, "count|reduce|aggregate"),
  WINDOWED_AGGREGATION_END(When.RETURN, Names.WINDOWED, "count|reduce|aggregate"),
  ADD_NODE(When.RETURN, Names.BUILDER, "add(Source|Sink|Processor|GlobalStore)"),
  ADD_STORE(When.RETURN, Names.BUILDER, "add(State|Global)Store"),
  WRAP_SUPPLIER(When.ENTER, Names.BUILDER, "wrap(FixedKey)?ProcessorSupplier"),

  // Where it reaches Kafka.
  REACH(When.ENTER, "streams/(KafkaStreams|TopologyTestDriver)", "<init>"),
  REACH_END(When.RETURN, "streams/(KafkaStreams|TopologyTestDriver)", "<init>"),
  CONFIGURE(When.ENTER, Names.BUILDER, "rewriteTopology"),
  STORE_BUILT(When.RETURN, Names.STATE + "[\\w$]*Builder\\w*", "build"),
  TOPOLOGY_BUILT(When.RETURN, Names.BUILDER, "build(Topology|Subtopology|GlobalStateTopology)"),

  // Where it runs. A record counts only if its serde has accepted it.
  DEFAULT_KEY_SERDE(When.RETURN, "streams/StreamsConfig", "defaultKeySerde"),
  DEFAULT_VALUE_SERDE(When.RETURN, "streams/StreamsConfig", "defaultValueSerde"),
  SEND(When.RETURN, "streams/processor/internals/SinkNode", "process"),
  PUT(When.RETURN, Names.METERED, "put|putIfAbsent"),
  PUT_ALL(When.RETURN, Names.METERED, "putAll"),
  GET(When.RETURN, Names.METERED, "get"),
  BUFFER(When.RETURN, Names.STATE + "\\w+TimeOrderedKeyValue\\w*Buffer", "put"),

  // Only if the application is to be stopped.
  START(When.INSTEAD, "streams/KafkaStreams", "start"),
  RESOLVE_BROKERS(When.INSTEAD, "clients/ClientUtils", "parse(AndValidate)?Addresses"),
  LOG_IN(When.INSTEAD, "clients/ClientUtils", "createChannelBuilder"),
  CONNECT(When.THROW, "common/network/Selector", "connect");

  /** When a method calls its hook. INSTEAD and THROW end the method with the hook's answer. */
  enum When {
    ENTER,
    RETURN,
    INSTEAD,
    THROW
  }

  private static final class Names {
    static final String DSL = "streams/kstream/internals/";
    static final String GRAPH = DSL + "graph/";
    static final String STREAMS_BUILDER = DSL + "InternalStreamsBuilder";
    static final String WINDOWED = DSL + "\\w+Windowed(Cogrouped)?KStreamImpl";
    static final String BUILDER = "streams/processor/internals/InternalTopologyBuilder";
    static final String STATE = "streams/state/internals/";
    static final String METERED = STATE + "Metered\\w+Store(WithHeaders)?";
  }

  final When when;
  final Pattern classes;
  final Pattern methods;

  Hook(When when, String classes, String methods) {
    this.when = when;
    this.classes = Pattern.compile("org/apache/kafka/" + classes);
    this.methods = Pattern.compile(methods);
  }

  boolean keepsOffBroker() {
    return this == START || this == CONNECT;
  }

  boolean changesBehaviour() {
    return when == When.INSTEAD || when == When.THROW;
  }
}
