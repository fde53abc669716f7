package topolens;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import topolens.Step.Kind;

/** The edits of a {@link Step} that only a snapshot shows. {@link Options} applies them. */
enum HiddenEdit {
  STORE_KEY_SERDE(On.STORE, Kinds.MATERIALIZED),
  STORE_VALUE_SERDE(On.STORE, Kinds.MATERIALIZED),
  FIELD_RENAMED(On.STORE, Kinds.MATERIALIZED),
  FIELD_REMOVED(On.STORE, Kinds.MATERIALIZED),
  FIELD_TYPE(On.STORE, Kinds.MATERIALIZED),
  LOGGING(On.STORE, Kinds.MATERIALIZED),
  CACHING(On.STORE, Kinds.MATERIALIZED),
  IN_MEMORY(On.STORE, Kinds.MATERIALIZED),
  CHANGELOG_CONFIG(On.STORE, Kinds.MATERIALIZED),
  WINDOW_KIND(On.STORE, List.of(Kind.WINDOW)),
  WINDOW_SIZE(On.STORE, List.of(Kind.WINDOW)),
  GRACE(On.STORE, List.of(Kind.WINDOW, Kind.STREAM_JOIN)),
  RETENTION(On.STORE, List.of(Kind.WINDOW)),
  JOIN_WINDOW(On.STORE, List.of(Kind.STREAM_JOIN)),
  SUPPRESS_TIME(On.STORE, List.of(Kind.SUPPRESS)),
  JOIN_TYPE(On.NODE, List.of(Kind.TABLE_LOOKUP)),
  REPARTITION_SERDE(On.REPARTITION, List.of(Kind.REPARTITION)),
  REPARTITION_FIELD_RENAMED(On.REPARTITION, List.of(Kind.REPARTITION)),
  REPARTITION_COUNT(On.REPARTITION, List.of(Kind.REPARTITION)),
  REPARTITION_PARTITIONER(On.REPARTITION, List.of(Kind.REPARTITION)),
  INPUT_SERDE(On.OWN_TOPIC, List.of(Kind.STREAM)),
  EXTRACTOR(On.OWN_TOPIC, List.of(Kind.STREAM)),
  OUTPUT_SERDE(On.OWN_TOPIC, List.of(Kind.TO)),
  OUTPUT_PARTITIONER(On.OWN_TOPIC, List.of(Kind.TO));

  /** What a change for the edit must name. */
  enum On {
    STORE,
    NODE,
    REPARTITION,
    OWN_TOPIC
  }

  private static final class Kinds {
    static final List<Kind> MATERIALIZED =
        List.of(Kind.TABLE, Kind.WINDOW, Kind.REDUCE, Kind.COGROUP, Kind.TABLE_GROUP_BY);
  }

  /** Kafka does not pass these on to later operators, as it does a serde. */
  private static final List<HiddenEdit> LOCAL =
      List.of(CACHING, IN_MEMORY, WINDOW_SIZE, GRACE, JOIN_WINDOW, SUPPRESS_TIME, EXTRACTOR);

  final On on;
  final List<Kind> kinds;

  HiddenEdit(On on, List<Kind> kinds) {
    this.on = on;
    this.kinds = kinds;
  }

  /**
   * Gives look-alike operators different facts, so that a wrong match causes a false alarm. An
   * operator gets the same facts in each version.
   */
  static void vary(Service service, long seed) {
    for (Step step : service.steps) {
      Random random = new Random(new SplittableRandom(seed << 20 | step.id).nextLong());
      for (HiddenEdit edit : LOCAL) {
        if (random.nextInt(3) == 0 && edit.kinds.contains(step.kind)) {
          step.hidden.add(edit);
        }
      }
    }
  }

  /** Makes the two versions of one operator differ in this fact. */
  void apply(Step old, Step updated) {
    if (!updated.hidden.remove(this)) {
      updated.hidden.add(this);
    }
    old.editsClass = name().contains("FIELD") ? this : null;
    updated.editsClass = old.editsClass;
    old.setsCount = this == REPARTITION_COUNT;
    updated.setsCount = old.setsCount;
  }
}
