package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.MINUTE;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyDescription;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TableJoined;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.NamedInternal;
import org.apache.kafka.streams.kstream.internals.graph.BaseRepartitionNode;
import org.apache.kafka.streams.kstream.internals.graph.GraphNode;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;

/**
 * A {@link Service} built by real Kafka, and the step that each node, store and internal topic came
 * from.
 */
final class Built {
  /** The keys in {@link Step#names} for each side's call of Stores.persistentWindowStore. */
  static final List<String> SUPPLIERS = List.of("this supplier", "other supplier");

  /** The key in {@link Step#names} for the operator that removes the window from the key. */
  static final String WINDOW_KEY = "window key";

  final String describe;

  /** Step ids, by name. Topics are without the application's prefix. */
  final Map<String, Integer> nodes = new HashMap<>();

  final Map<String, Integer> stores = new TreeMap<>();
  final Map<String, Integer> globalStores = new TreeMap<>();
  final Map<String, Integer> topics = new TreeMap<>();

  /** The topics of each sub-topology, by its id. */
  final Map<String, List<Set<String>>> footprint = new TreeMap<>();

  /** The steps that are calls of repartition(). */
  final Set<Integer> repartitions = new HashSet<>();

  int size;
  private final Map<Integer, Object> results = new HashMap<>();
  private final Set<GraphNode> known = new HashSet<>();
  private final List<GraphNode> graph = new ArrayList<>();

  /** Throws a StreamsException if Kafka refuses to build it. */
  Built(Service service) throws ReflectiveOperationException {
    Program program = new Program("app", p -> buildInto(p, service));
    describe = Main.describe(program);
    Map<Integer, Integer> position = new HashMap<>();
    service.steps.forEach(step -> position.put(step.id, position.size()));
    TopologyDescription description = program.built.describe();
    for (TopologyDescription.Subtopology sub : description.subtopologies()) {
      for (TopologyDescription.Node node : sub.nodes()) {
        size++;
        Integer step = nodes.get(node.name());
        if (node instanceof TopologyDescription.Processor processor) {
          Integer owner =
              step != null ? step : nodes.get(node.predecessors().iterator().next().name());
          // The step that makes a store is built before any that reads it.
          processor
              .stores()
              .forEach(
                  store ->
                      stores.merge(
                          store, owner, (a, b) -> position.get(a) < position.get(b) ? a : b));
        } else if (node instanceof TopologyDescription.Sink sink
            && sink.topic().endsWith("-topic")) {
          topics.put(sink.topic(), step);
        }
      }
    }
    for (TopologyDescription.GlobalStore global : description.globalStores()) {
      size += 2;
      int step =
          service.steps.stream()
              .filter(one -> global.source().topicSet().contains(one.topic))
              .findAny()
              .orElseThrow()
              .id;
      nodes.put(global.processor().name(), step);
      global.processor().stores().forEach(store -> globalStores.put(store, step));
    }
    Set<String> needed = new TreeSet<>();
    new Internals(program)
        .topics()
        .forEach(
            (id, info) -> {
              needed.addAll(info.repartitionSourceTopics.keySet());
              footprint.put(
                  id, List.of(info.sourceTopics, info.sinkTopics, info.changelogTopics()));
            });
    topics
        .keySet()
        .removeIf(topic -> !needed.contains("app-" + topic)); // the optimiser has merged it away
    if (topics.size() != needed.size()) {
      throw new IllegalStateException("no step is known for some of " + needed);
    }
  }

  /** Adds the steps to any builder, such as a builder that requires explicit names. */
  static void into(StreamsBuilder builder, Service service) {
    Map<Integer, Object> results = new HashMap<>();
    service.steps.forEach(step -> results.put(step.id, call(builder, step, results)));
  }

  /** Builds the service anew, because Kafka configures a topology only once. */
  static Program program(Service service) {
    return new Program(
        "app",
        p -> {
          optimise(p, service);
          into(p, service);
        });
  }

  private static void optimise(Program program, Service service) {
    if (service.optimised) {
      program.optimise(
          StreamsConfig.MERGE_REPARTITION_TOPICS + "," + StreamsConfig.SINGLE_STORE_SELF_JOIN);
    }
  }

  private void buildInto(Program program, Service service) {
    optimise(program, service);
    graph.add((GraphNode) field(field(program, "internalStreamsBuilder"), "root"));
    for (Step step : service.steps) {
      results.put(step.id, call(program, step, results));
      if (step.kind == Step.Kind.REPARTITION) {
        repartitions.add(step.id);
      }
      for (int i = 0; i < graph.size(); i++) {
        for (GraphNode node : graph.get(i).children()) {
          if (known.add(node)) {
            graph.add(node);
            nodes.put(node.nodeName(), step.id);
            if (node instanceof BaseRepartitionNode) {
              topics.putIfAbsent((String) field(node, "repartitionTopic"), step.id);
            }
          }
        }
      }
    }
  }

  private static Object field(Object of, String name) {
    for (Class<?> type = of.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          try {
            field.setAccessible(true);
            return field.get(of);
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
    throw new IllegalStateException("no field " + name);
  }

  @SuppressWarnings("unchecked") // Step.Kind says which inputs are streams and which are tables
  private static Object call(StreamsBuilder builder, Step step, Map<Integer, Object> results) {
    Object first = step.inputs.isEmpty() ? null : results.get(step.inputs.get(0));
    Object second = step.inputs.size() < 2 ? null : results.get(step.inputs.get(1));
    KStream<String, String> in = first instanceof KStream ? (KStream<String, String>) first : null;
    KStream<String, String> other =
        second instanceof KStream ? (KStream<String, String>) second : null;
    KTable<String, String> table = first instanceof KTable ? (KTable<String, String>) first : null;
    KTable<String, String> right =
        second instanceof KTable ? (KTable<String, String>) second : null;
    String name = step.names.get(step.nameCall());
    Named named = name == null ? NamedInternal.empty() : Named.as(name);
    Grouped<String, String> grouped = Grouped.as(step.names.get(Step.GROUPED));
    Options options = new Options(step);
    boolean either = step.variant % 2 == 0;
    return switch (step.kind) {
      case STREAM -> builder.stream(step.topic, options.consumed());
      case TABLE -> builder.table(step.topic, options.consumedAsTable(), options.store());
      case FILTER -> in.filter(Parts::keep, named);
      case MAP_VALUES -> in.mapValues(v -> v, named);
      case FLAT_MAP_VALUES -> in.flatMapValues(v -> List.of(v), named);
      case PEEK -> in.peek(Parts::ignore, named);
      case PROCESS_VALUES ->
          name == null
              ? in.processValues(Parts.ForwardValue::new)
              : in.processValues(Parts.ForwardValue::new, named);
      case BRANCH ->
          in.split(named).branch(Parts::keep).noDefaultBranch().values().iterator().next();
      case GLOBAL_JOIN ->
          in.join(
              step.names.containsKey(Step.STORE)
                  ? builder.<String, String>globalTable(step.topic, options.store())
                  : builder.<String, String>globalTable(step.topic),
              Parts::value,
              BOTH,
              named);
      case SELECT_KEY -> in.selectKey(Parts::value, named);
      case MAP -> in.map(Parts::same, named);
      case PROCESS ->
          name == null ? in.process(Parts.Forward::new) : in.process(Parts.Forward::new, named);
      case REPARTITION -> in.repartition(options.repartitioned());
      case CUSTOM_STATE -> {
        String store = step.names.get(step.storeCall());
        builder.addStateStore(Parts.store(store));
        yield name == null
            ? in.processValues(Parts.ForwardValue::new, store)
            : in.processValues(Parts.ForwardValue::new, named, store);
      }
      case WINDOW ->
          windowed(options, in.groupByKey(grouped), named)
              .toStream()
              .selectKey(
                  (window, value) -> window.key(),
                  step.names.containsKey(WINDOW_KEY)
                      ? Named.as(step.names.get(WINDOW_KEY))
                      : NamedInternal.empty());
      case MERGE -> in.merge(other, named);
      case STREAM_JOIN -> streamJoin(step, in, other);
      case TABLE_LOOKUP ->
          either != options.has(HiddenEdit.JOIN_TYPE)
              ? in.join(right, BOTH, Joined.as(name))
              : in.leftJoin(right, BOTH, Joined.as(name));
      case REDUCE -> in.groupByKey(grouped).reduce(String::concat, named, options.store());
      case COUNT -> count(step, in.groupByKey(grouped), named);
      case GROUP_BY ->
          either
              ? in.groupBy(Parts::value, grouped).reduce(String::concat, named, options.store())
              : count(step, in.groupBy(Parts::value, grouped), named);
      case COGROUP ->
          in.groupByKey(grouped)
              .cogroup(Parts::append)
              .cogroup(other.groupByKey(Grouped.as("also" + step.id + "x")), Parts::append)
              .aggregate(() -> "", named, options.store());
      case TO_TABLE -> in.toTable(named, options.store());
      case TABLE_FILTER -> table.filter(Parts::keep, named);
      case SUPPRESS ->
          table.suppress(
              Suppressed.<String>untilTimeLimit(
                      options.suppressTime(), Suppressed.BufferConfig.unbounded())
                  .withName(name));
      case TABLE_GROUP_BY ->
          table
              .groupBy(Parts::same, grouped)
              .reduce(String::concat, (total, old) -> total, named, options.store());
      case TABLE_JOIN -> table.join(right, BOTH, named, options.store());
      case FOREIGN_KEY_JOIN ->
          table.join(right, (String v) -> v, BOTH, TableJoined.as(name), options.store());
      case TO_STREAM -> table.toStream(named);
      case TO -> {
        in.to(step.topic, options.produced());
        yield null;
      }
      case FOREACH -> {
        in.foreach(Parts::ignore, named);
        yield null;
      }
    };
  }

  private static KTable<Windowed<String>, String> windowed(
      Options options, KGroupedStream<String, String> in, Named named) {
    return options.has(HiddenEdit.WINDOW_KIND)
        ? in.windowedBy(options.sessionWindows()).reduce(String::concat, named, options.store())
        : in.windowedBy(options.timeWindows()).reduce(String::concat, named, options.store());
  }

  /** The two forms of an unnamed count use a different amount of generated numbers. */
  private static Object count(Step step, KGroupedStream<String, String> in, Named named) {
    return step.variant < 3 && !step.names.containsKey(Step.STORE)
        ? in.count(named)
        : in.count(named, new Options(step).store());
  }

  private static Object streamJoin(
      Step step, KStream<String, String> in, KStream<String, String> other) {
    StreamJoined<String, String, String> how =
        StreamJoined.<String, String, String>as(step.names.get(step.storeCall()))
            .withName(step.names.get(step.nameCall()));
    if (step.names.containsKey(SUPPLIERS.get(0))) {
      how = how.withThisStoreSupplier(window(step.names.get(SUPPLIERS.get(0))));
    }
    if (step.names.containsKey(SUPPLIERS.get(1))) {
      how = how.withOtherStoreSupplier(window(step.names.get(SUPPLIERS.get(1))));
    }
    JoinWindows windows = new Options(step).joinWindows();
    return step.variant < 3
        ? in.join(other, BOTH, windows, how)
        : step.variant < 5
            ? in.leftJoin(other, BOTH, windows, how)
            : in.outerJoin(other, BOTH, windows, how);
  }

  /** As the pin says: the size is before plus after, and the retention adds the grace. */
  private static WindowBytesStoreSupplier window(String name) {
    return Stores.persistentWindowStore(name, MINUTE.multipliedBy(3), MINUTE.multipliedBy(2), true);
  }
}
