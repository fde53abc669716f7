package topolens;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import topolens.Step.Flow;
import topolens.Step.Kind;

/**
 * A {@link Service} with two to six similar pipelines, and the same service without one of them.
 * The pipelines may join one shared table, and may feed one shared store.
 */
final class SimilarPipelines {
  private static final List<Kind> OPERATORS =
      List.of(
          Kind.FILTER,
          Kind.MAP_VALUES,
          Kind.PROCESS_VALUES,
          Kind.BRANCH,
          Kind.SELECT_KEY,
          Kind.MAP,
          Kind.PROCESS,
          Kind.REPARTITION,
          Kind.TABLE_LOOKUP,
          Kind.CUSTOM_STATE,
          Kind.REDUCE);
  private static final List<Kind> SHARED_STORES =
      List.of(Kind.REDUCE, Kind.COUNT, Kind.GROUP_BY, Kind.TO_TABLE, Kind.CUSTOM_STATE);

  /** Where the pipelines end. */
  private enum Ending {
    OWN_OUTPUTS,
    SHARED_TOPIC,
    MERGE
  }

  final Service all;
  final Service fewer;
  private final Random random;
  private final Step table;

  SimilarPipelines(Random random, boolean large) {
    this.random = random;
    all = large ? Service.large(random, 400) : Service.start(random);
    table = all.add(Kind.TABLE);
    Ending ending = Ending.values()[Math.min(random.nextInt(4), 2)];
    List<List<Step>> pipelines = new ArrayList<>(List.of(pipeline(ending)));
    for (int count = random.nextBoolean() ? 6 : 2 + random.nextInt(4); count > 1; count--) {
      pipelines.add(all.repeat(pipelines.get(0)));
    }
    if (ending == Ending.MERGE) {
      sharedStore(merge(pipelines));
    } else if (ending == Ending.SHARED_TOPIC) {
      Step source = all.add(Kind.STREAM);
      source.topic = "hub-shared";
      sharedStore(source);
    }
    int place = List.of(0, pipelines.size() / 2, pipelines.size() - 1).get(random.nextInt(3));
    fewer = without(pipelines.get(place));
  }

  private Step after(Step input, Kind kind) {
    Step step = all.add(kind);
    step.inputs.add(input.id);
    if (kind == Kind.TABLE_LOOKUP) {
      step.inputs.add(table.id);
    }
    return kind.gives == Flow.T ? after(step, Kind.TO_STREAM) : step;
  }

  private Step afterRandomOperators(Step input, int count) {
    Step last = input;
    for (int i = 0; i < count; i++) {
      last = after(last, OPERATORS.get(random.nextInt(OPERATORS.size())));
    }
    return last;
  }

  private List<Step> pipeline(Ending ending) {
    int first = all.steps.size();
    Step last = afterRandomOperators(all.add(Kind.STREAM), 1 + random.nextInt(5));
    if (ending != Ending.MERGE) {
      Step sink = after(last, Kind.TO);
      sink.topic = ending == Ending.SHARED_TOPIC ? "hub-shared" : "out" + sink.id;
    }
    return List.copyOf(all.steps.subList(first, all.steps.size()));
  }

  private Step merge(List<List<Step>> pipelines) {
    Step merged = null;
    for (List<Step> pipeline : pipelines) {
      Step last = pipeline.get(pipeline.size() - 1);
      if (merged == null) {
        merged = last;
      } else {
        merged = after(merged, Kind.MERGE);
        merged.inputs.add(last.id);
      }
    }
    return merged;
  }

  /** The store usually has a name, because a new pipeline would shift a generated name. */
  private void sharedStore(Step input) {
    Step store = afterRandomOperators(input, random.nextInt(2));
    int at = all.steps.size();
    after(after(store, SHARED_STORES.get(random.nextInt(SHARED_STORES.size()))), Kind.TO);
    store = all.steps.get(at);
    if (random.nextInt(5) > 0) {
      store.names.putIfAbsent(store.storeCall(), Service.nameFor(store, store.storeCall()));
    }
  }

  /** Removes the pipeline, and the merge that reads it. */
  private Service without(List<Step> pipeline) {
    Service service = all.copy();
    Step last = pipeline.get(pipeline.size() - 1);
    for (Step merge : service.readers(last)) {
      int other = merge.inputs.get(merge.inputs.get(0) == last.id ? 1 : 0);
      service.readers(merge).forEach(step -> Collections.replaceAll(step.inputs, merge.id, other));
      service.steps.remove(merge);
    }
    pipeline.forEach(step -> service.steps.remove(service.step(step.id)));
    return service;
  }
}
