package topolens;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import topolens.Step.Flow;
import topolens.Step.Kind;

/**
 * The edits that developers make to a {@link Service}. Each edit is also run backwards, so removals
 * need no entry.
 */
enum Edit {
  STATELESS,
  SIDE_EFFECT,
  OUTPUT,
  AGGREGATION,
  AGGREGATION_IN_LINE,
  JOIN,
  MERGE,
  REKEY,
  REPARTITION,
  RENAME,
  NAME,
  OPTIMISE,
  PIPELINE,
  LOOK_ALIKE,
  REORDER,
  MOVE,
  REROUTE,
  REWIRE,
  REPLACE;

  private static final List<Kind> PLAIN =
      List.of(Kind.FILTER, Kind.MAP_VALUES, Kind.FLAT_MAP_VALUES, Kind.PEEK, Kind.PROCESS_VALUES);
  private static final List<Kind> AGGREGATIONS = List.of(Kind.REDUCE, Kind.COUNT, Kind.GROUP_BY);

  /** Thrown if the service has no place for the edit. */
  static final class NoPlace extends Exception {
    private static final long serialVersionUID = 1;
  }

  static <T> T any(Random random, List<T> all) throws NoPlace {
    if (all.isEmpty()) {
      throw new NoPlace();
    }
    return all.get(random.nextInt(all.size()));
  }

  private static Step any(Random random, Service s, Predicate<Step> fits) throws NoPlace {
    return any(random, s.steps.stream().filter(fits).toList());
  }

  private static boolean takesStream(Step step) {
    return !step.inputs.isEmpty() && step.kind.takes.get(0) == Flow.S;
  }

  /**
   * Adds a chain of operators that reads the same stream as the given operator, and is built just
   * before it. Returns the last operator of the chain.
   */
  private static Step beside(Service s, Step at, Kind... kinds) {
    int from = at.inputs.get(0);
    Step step = null;
    for (Kind kind : kinds) {
      step = s.make(kind);
      step.inputs.add(from);
      if (kind.takes.size() > 1) {
        Step second = s.make(kind.takes.get(1) == Flow.S ? Kind.STREAM : Kind.TABLE);
        s.steps.add(s.steps.indexOf(at), second);
        step.inputs.add(second.id);
      }
      s.steps.add(s.steps.indexOf(at), step);
      from = step.id;
    }
    return step;
  }

  private static void before(Service s, Step at, Kind... kinds) {
    at.inputs.set(0, beside(s, at, kinds).id);
  }

  void apply(Service s, Random random) throws NoPlace {
    Step at = any(random, s, Edit::takesStream);
    switch (this) {
      case STATELESS -> before(s, at, any(random, PLAIN));
      case SIDE_EFFECT -> beside(s, at, Kind.FOREACH);
      case OUTPUT -> beside(s, at, Kind.TO);
      case AGGREGATION -> beside(s, at, any(random, AGGREGATIONS), Kind.TO_STREAM, Kind.TO);
      case AGGREGATION_IN_LINE -> before(s, at, any(random, AGGREGATIONS), Kind.TO_STREAM);
      case JOIN ->
          before(
              s, at, any(random, List.of(Kind.TABLE_LOOKUP, Kind.STREAM_JOIN, Kind.GLOBAL_JOIN)));
      case MERGE -> before(s, at, Kind.MERGE);
      case REKEY -> before(s, at, any(random, List.of(Kind.SELECT_KEY, Kind.MAP)));
      case REPARTITION -> before(s, at, Kind.REPARTITION);
      case RENAME -> {
        Step step = any(random, s, one -> !one.names.isEmpty());
        step.names.compute(
            any(random, List.copyOf(step.names.keySet())), (call, name) -> name + "-v2");
      }
      case NAME -> {
        Step step = any(random, s.steps);
        String call = any(random, List.of(step.nameCall(), step.storeCall(), Step.GROUPED));
        step.names.putIfAbsent(call, Service.nameFor(step, call));
      }
      case OPTIMISE -> s.optimised = !s.optimised;
      case PIPELINE -> {
        Step source = s.make(Kind.STREAM);
        Step sink = s.make(Kind.TO);
        sink.inputs.add(source.id);
        s.steps.addAll(
            any(random, List.of(0, s.steps.indexOf(at), s.steps.size())), List.of(source, sink));
      }
      case LOOK_ALIKE ->
          lookAlike(s, any(random, s, step -> step.kind == Kind.STREAM), random.nextBoolean());
      case REORDER -> reorder(s, at);
      case MOVE -> move(s, any(random, s, step -> PLAIN.contains(step.kind)), at);
      case REROUTE ->
          any(random, s, step -> step.kind == Kind.TO).topic =
              any(random, s, step -> step.kind == Kind.TO).topic;
      case REWIRE -> {
        List<Step> earlier =
            s.steps.subList(0, s.steps.indexOf(at)).stream()
                .filter(step -> step.kind.gives == Flow.S)
                .toList();
        at.inputs.set(0, any(random, earlier).id);
      }
      case REPLACE -> any(random, s, step -> PLAIN.contains(step.kind)).kind = any(random, PLAIN);
      default -> throw new IllegalStateException();
    }
  }

  /** Copies the pipeline of a source, and puts the copy just before the original or at the end. */
  private static void lookAlike(Service s, Step source, boolean first) {
    List<Step> pipeline = new ArrayList<>(List.of(source));
    for (Step step : s.steps) {
      if (!step.inputs.isEmpty() && pipeline.contains(s.step(step.inputs.get(0)))) {
        pipeline.add(step);
      }
    }
    List<Step> copies = s.repeat(pipeline);
    for (int i = 0; first && i < copies.size(); i++) {
      s.steps.remove(copies.get(i));
      s.steps.add(s.steps.indexOf(pipeline.get(i)), copies.get(i));
    }
  }

  /** Builds an operator as early as its inputs allow. That changes no route. */
  private static void reorder(Service s, Step step) {
    for (int i = s.steps.indexOf(step);
        i > 0 && !step.inputs.contains(s.steps.get(i - 1).id);
        i--) {
      Collections.swap(s.steps, i, i - 1);
    }
  }

  private static void move(Service s, Step step, Step to) throws NoPlace {
    if (step == to) {
      throw new NoPlace();
    }
    s.readers(step)
        .forEach(reader -> Collections.replaceAll(reader.inputs, step.id, step.inputs.get(0)));
    s.steps.remove(step);
    s.steps.add(s.steps.indexOf(to), step);
    step.inputs.set(0, to.inputs.set(0, step.id));
  }
}
