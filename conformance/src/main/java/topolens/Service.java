package topolens;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import topolens.Step.Flow;
import topolens.Step.Kind;

/**
 * A random application as a list of steps. A large one repeats one pipeline around shared tables
 * and topics.
 */
final class Service {
  private static final List<Kind> COMMON =
      List.of(
          Kind.FILTER,
          Kind.MAP_VALUES,
          Kind.PROCESS_VALUES,
          Kind.PEEK,
          Kind.BRANCH,
          Kind.SELECT_KEY,
          Kind.TO,
          Kind.TO_STREAM);

  final List<Step> steps = new ArrayList<>();
  boolean optimised;
  private final Random random;
  private final double naming;
  private int ids;

  private Service(Random random, double naming) {
    this.random = random;
    this.naming = naming;
  }

  static Service small(Random random) {
    Service service = start(random);
    service.pipeline(2 + random.nextInt(14), 0, 0.4);
    return service;
  }

  /** Copies the pipeline until there are that many steps. */
  static Service large(Random random, int size) {
    Service service = start(random);
    service.add(Kind.TABLE);
    service.add(Kind.TABLE);
    int shared = service.steps.size();
    service.pipeline(10 + random.nextInt(30), shared, 0.7);
    List<Step> pipeline = List.copyOf(service.steps.subList(shared, service.steps.size()));
    while (service.steps.size() < size) {
      service.repeat(pipeline);
    }
    // What the pipelines write to a hub is read back, and may go round again.
    int tail = service.steps.size();
    service.add(Kind.STREAM).topic = "hub0";
    service.pipeline(4 + random.nextInt(8), tail, 0.5);
    return service;
  }

  static Service start(Random random) {
    Service service = new Service(random, random.nextInt(3) / 2.0); // none, half or all are named
    service.optimised = random.nextInt(5) == 0;
    return service;
  }

  Service copy() {
    Service copy = new Service(random, naming);
    steps.forEach(step -> copy.steps.add(step.copy(step.id)));
    copy.optimised = optimised;
    copy.ids = ids;
    return copy;
  }

  Step step(int id) {
    return steps.stream().filter(step -> step.id == id).findAny().orElse(null);
  }

  List<Step> readers(Step of) {
    return steps.stream().filter(step -> step.inputs.contains(of.id)).toList();
  }

  /** Creates an operator that is not yet in the list. It gets names as often as the others do. */
  Step make(Kind kind) {
    Step step = new Step(ids++, kind);
    step.variant = random.nextInt(6);
    step.topic =
        kind != Kind.TO
            ? "in" + step.id
            : random.nextBoolean() ? "hub" + random.nextInt(3) : "out" + step.id;
    for (String call : List.of(step.nameCall(), step.storeCall(), Step.GROUPED)) {
      if (random.nextDouble() < naming
          || kind == Kind.CUSTOM_STATE && call.equals(step.storeCall())) {
        step.names.put(call, nameFor(step, call));
      }
    }
    return step;
  }

  static String nameFor(Step step, String call) {
    return (call.equals(step.nameCall()) ? "step" : call.equals(Step.GROUPED) ? "by" : "store")
        + step.id
        + "x";
  }

  Step add(Kind kind) {
    steps.add(make(kind));
    return steps.get(steps.size() - 1);
  }

  /**
   * Adds operators that read from the operators after the given index. Ends each unread stream with
   * a sink.
   */
  private void pipeline(int length, int from, double plain) {
    for (int i = 0; i < length; i++) {
      Kind kind =
          random.nextDouble() < plain
              ? COMMON.get(random.nextInt(COMMON.size()))
              : Kind.values()[random.nextInt(Kind.values().length)];
      List<Integer> inputs = kind.takes.stream().map(flow -> recent(flow, from).id).toList();
      add(kind).inputs.addAll(inputs);
    }
    for (Step step : List.copyOf(steps.subList(from, steps.size()))) {
      if (step.kind.gives == Flow.S && readers(step).isEmpty()) {
        add(Kind.TO).inputs.add(step.id);
      }
    }
  }

  /** Usually picks a recent operator, so that pipelines grow deep. */
  private Step recent(Flow flow, int from) {
    boolean shared = flow == Flow.T && from > 0 && random.nextInt(3) == 0;
    List<Step> made =
        steps.subList(shared ? 0 : from, shared ? 2 : steps.size()).stream()
            .filter(step -> step.kind.gives == flow)
            .toList();
    if (made.isEmpty() || random.nextInt(8) == 0) {
      return add(flow == Flow.S ? Kind.STREAM : Kind.TABLE);
    }
    return made.get(
        made.size() - 1 - random.nextInt(Math.min(random.nextBoolean() ? 1 : 3, made.size())));
  }

  /** Adds a copy of the operators, with its own inputs and names. */
  List<Step> repeat(List<Step> pipeline) {
    Map<Integer, Integer> twins = new HashMap<>();
    List<Step> copies = new ArrayList<>();
    for (Step original : pipeline) {
      Step step = original.copy(ids++);
      twins.put(original.id, step.id);
      step.inputs.replaceAll(input -> twins.getOrDefault(input, input));
      step.names.replaceAll((call, name) -> nameFor(step, call));
      if (!step.topic.startsWith("hub") || step.kind != Kind.TO) {
        step.topic = (step.kind == Kind.TO ? "out" : "in") + step.id;
      }
      copies.add(step);
    }
    steps.addAll(copies);
    return copies;
  }

  /**
   * The direct predecessors of an operator. For a source, these are the sinks that write its topic.
   */
  private List<Step> feeders(Step step) {
    if (step.inputs.isEmpty()) {
      return steps.stream()
          .filter(sink -> sink.kind == Kind.TO && sink.topic.equals(step.topic))
          .toList();
    }
    return step.inputs.stream().map(this::step).toList();
  }

  /** The ids of all operators upstream of the given one. */
  Set<Integer> upstream(Step step) {
    return reachable(step, this::feeders);
  }

  /** As {@link #upstream}, without the tables that a stream only looks up. */
  Set<Integer> recordSources(Step step) {
    return reachable(step, one -> one.kind == Kind.TABLE_LOOKUP ? keyedBy(one) : feeders(one));
  }

  private static Set<Integer> reachable(Step step, Function<Step, List<Step>> before) {
    Set<Integer> found = new TreeSet<>();
    List<Step> open = new ArrayList<>(before.apply(step));
    while (!open.isEmpty()) {
      Step next = open.remove(open.size() - 1);
      if (found.add(next.id)) {
        open.addAll(before.apply(next));
      }
    }
    return found;
  }

  /** The ids of the operators and inputs that set the keys for the store of the given operator. */
  Set<Integer> keysOf(Step step) {
    if (step.kind == Kind.GROUP_BY || step.kind == Kind.TABLE_GROUP_BY) {
      return Set.of(step.id);
    }
    Set<Integer> found = new TreeSet<>();
    Set<Integer> seen = new TreeSet<>();
    List<Step> open = new ArrayList<>(keyedBy(step));
    while (!open.isEmpty()) {
      Step next = open.remove(open.size() - 1);
      if (next.setsKey() || next.inputs.isEmpty()) {
        found.add(next.id);
      }
      if (seen.add(next.id) && !next.setsKey()) {
        open.addAll(keyedBy(next));
      }
    }
    return found;
  }

  private List<Step> keyedBy(Step step) {
    boolean looksUp = step.kind == Kind.TABLE_LOOKUP || step.kind == Kind.FOREIGN_KEY_JOIN;
    return looksUp ? feeders(step).subList(0, 1) : feeders(step);
  }
}
