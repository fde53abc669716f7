package topolens;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Two versions of a small application that differ in a fact which describe() hides.
 *
 * @param first the records that arrive before the deploy
 * @param second the records that arrive after it
 * @param partitions the partition count of each input and of the output
 * @param leavesUnread the old version stops before it reads its repartition topic
 */
record FactChange(
    String id,
    Consumer<Program> old,
    Consumer<Program> updated,
    List<Input> first,
    List<Input> second,
    int partitions,
    boolean leavesUnread) {

  /** Minute 0. It is the start of a window of 5, 10 or 20 minutes, but not of an hour. */
  static final long START = Instant.parse("2025-01-01T13:40:00Z").toEpochMilli();

  static final String IN = "in";
  static final String OTHER = "other";
  static final String OUT = "out";

  record Input(String topic, String key, String value, long timestamp) {
    /** Reads records such as "k=a@7 other:k=b@9": the topic, key, value and minute. */
    static List<Input> parse(String records) {
      List<Input> inputs = new ArrayList<>();
      for (String record : records.split(" ")) {
        String[] parts = (record.contains(":") ? record : IN + ":" + record).split("[:=@]");
        inputs.add(
            new Input(parts[0], parts[1], parts[2], START + Long.parseLong(parts[3]) * 60_000));
      }
      return inputs;
    }
  }

  /** The records are written as "FIRST | SECOND". */
  static FactChange of(
      String id, String records, Consumer<Program> old, Consumer<Program> updated) {
    String[] batches = records.split(" \\| ");
    return new FactChange(
        id, old, updated, Input.parse(batches[0]), Input.parse(batches[1]), 1, false);
  }

  FactChange withPartitions(int count) {
    return new FactChange(id, old, updated, first, second, count, leavesUnread);
  }

  FactChange withUnreadRecords() {
    return new FactChange(id, old, updated, first, second, partitions, true);
  }

  FactChange reversed(String newId) {
    return new FactChange(newId, updated, old, first, second, partitions, leavesUnread);
  }

  /** Each application has its own topics, so that many can run on one broker. */
  static String topic(String name, String applicationId) {
    return name + "." + applicationId;
  }

  static List<FactChange> all() {
    List<FactChange> all = new ArrayList<>();
    WindowChanges.addTo(all);
    StoreChanges.addTo(all);
    RoutingChanges.addTo(all);
    FormatChanges.addTo(all);
    return all;
  }
}
