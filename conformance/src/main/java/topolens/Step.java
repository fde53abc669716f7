package topolens;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One DSL call of a {@link Service}, as data, so that it can be edited and pinned. */
final class Step {
  /** The type of an input or a result: a stream, a table, or nothing. */
  enum Flow {
    S,
    T,
    NONE
  }

  enum Kind {
    STREAM(Flow.S),
    TABLE(Flow.T),
    FILTER(Flow.S, Flow.S),
    MAP_VALUES(Flow.S, Flow.S),
    FLAT_MAP_VALUES(Flow.S, Flow.S),
    PEEK(Flow.S, Flow.S),
    PROCESS_VALUES(Flow.S, Flow.S),
    BRANCH(Flow.S, Flow.S),
    GLOBAL_JOIN(Flow.S, Flow.S),
    SELECT_KEY(Flow.S, Flow.S),
    MAP(Flow.S, Flow.S),
    PROCESS(Flow.S, Flow.S),
    REPARTITION(Flow.S, Flow.S),
    CUSTOM_STATE(Flow.S, Flow.S),
    WINDOW(Flow.S, Flow.S),
    MERGE(Flow.S, Flow.S, Flow.S),
    STREAM_JOIN(Flow.S, Flow.S, Flow.S),
    TABLE_LOOKUP(Flow.S, Flow.S, Flow.T),
    REDUCE(Flow.T, Flow.S),
    COUNT(Flow.T, Flow.S),
    GROUP_BY(Flow.T, Flow.S),
    COGROUP(Flow.T, Flow.S, Flow.S),
    TO_TABLE(Flow.T, Flow.S),
    TABLE_FILTER(Flow.T, Flow.T),
    SUPPRESS(Flow.T, Flow.T),
    TABLE_GROUP_BY(Flow.T, Flow.T),
    TABLE_JOIN(Flow.T, Flow.T, Flow.T),
    FOREIGN_KEY_JOIN(Flow.T, Flow.T, Flow.T),
    TO_STREAM(Flow.S, Flow.T),
    TO(Flow.NONE, Flow.S),
    FOREACH(Flow.NONE, Flow.S);

    final Flow gives;
    final List<Flow> takes;

    Kind(Flow gives, Flow... takes) {
      this.gives = gives;
      this.takes = List.of(takes);
    }
  }

  /** The calls that take a name. */
  static final String NAMED = "Named.as";

  static final String STORE = "Materialized.as";
  static final String GROUPED = "Grouped.as";

  /** Identifies the operator. It is the same in every version. */
  final int id;

  Kind kind;
  final List<Integer> inputs = new ArrayList<>();
  String topic;

  /** Picks among the forms of the call, such as an inner or a left join. */
  int variant;

  /** The names, by the call that takes them. A kind ignores a call that it does not have. */
  final Map<String, String> names = new TreeMap<>();

  final Set<HiddenEdit> hidden = EnumSet.noneOf(HiddenEdit.class);

  /** The edit of its value class, in both versions. If it is null, the values are strings. */
  HiddenEdit editsClass;

  /** Whether it is a repartition() with its own partition count. */
  boolean setsCount;

  Step(int id, Kind kind) {
    this.id = id;
    this.kind = kind;
  }

  Step copy(int newId) {
    Step copy = new Step(newId, kind);
    copy.inputs.addAll(inputs);
    copy.topic = topic;
    copy.variant = variant;
    copy.names.putAll(names);
    return copy;
  }

  /** The call that names its node, or its topic if it is a repartition(). */
  String nameCall() {
    return switch (kind) {
      case REPARTITION -> "Repartitioned.as";
      case TABLE_LOOKUP -> "Joined.as";
      case STREAM_JOIN -> "StreamJoined.withName";
      case SUPPRESS -> "Suppressed.withName";
      case FOREIGN_KEY_JOIN -> "TableJoined.as";
      default -> NAMED;
    };
  }

  String storeCall() {
    return switch (kind) {
      case STREAM_JOIN -> "StreamJoined.as";
      case CUSTOM_STATE -> "Stores.persistentKeyValueStore";
      default -> STORE;
    };
  }

  /** Whether the operator sets new keys. The groupBy kinds set them before their store. */
  boolean setsKey() {
    return switch (kind) {
      case GROUP_BY, TABLE_GROUP_BY, SELECT_KEY, MAP, PROCESS, WINDOW -> true;
      default -> false;
    };
  }

  /** Whether describe() hides that the operator sets the key. */
  boolean hidesKeyChange() {
    return switch (kind) {
      case PROCESS -> true;
      case SELECT_KEY, MAP -> names.containsKey(NAMED);
      case GROUP_BY, TABLE_GROUP_BY -> names.containsKey(GROUPED);
      default -> false;
    };
  }
}
