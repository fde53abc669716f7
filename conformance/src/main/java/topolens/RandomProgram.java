package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOUR;
import static topolens.Parts.HOURLY;
import static topolens.Parts.MINUTE;
import static topolens.Parts.NEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TableJoined;
import org.apache.kafka.streams.kstream.internals.NamedInternal;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueStore;

/** Writes a random DSL program. The same seed gives the same program. */
final class RandomProgram implements Consumer<Program> {
  /** The input topics of the program, with their partition counts. */
  final Map<String, Integer> topics = new TreeMap<>();

  private final Random random;
  private final List<KStream<String, String>> streams = new ArrayList<>();
  private final List<KTable<String, String>> tables = new ArrayList<>();
  private final double naming;
  private Program program;
  private int names;

  RandomProgram(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    naming = random.nextInt(3) / 2.0; // none, half or all of the operators
  }

  @Override
  public void accept(Program target) {
    program = target;
    List<Runnable> steps =
        List.of(
            this::stateless,
            this::stateless,
            this::rekey,
            this::rekey,
            this::aggregate,
            this::window,
            this::cogroup,
            this::repartition,
            this::custom,
            this::streamJoin,
            this::streamTableJoin,
            this::globalJoin,
            this::tableStep,
            this::tableJoin,
            this::foreignKeyJoin,
            this::convert,
            this::twins);
    for (int count = 2 + random.nextInt(10); count > 0; count--) {
      steps.get(random.nextInt(steps.size())).run();
    }
    stream().to("out");
    if (oneIn(3)) {
      program.optimise(StreamsConfig.OPTIMIZE);
    }
  }

  private boolean oneIn(int n) {
    return random.nextInt(n) == 0;
  }

  /** A new name, or null for an unnamed operator. */
  private String name() {
    names++;
    return random.nextDouble() < naming ? "n" + names : null;
  }

  private String topic() {
    String topic = "in" + topics.size();
    topics.put(topic, List.of(2, 3, 4, 6, 6, 6, 6, 8).get(random.nextInt(8)));
    return topic;
  }

  /** Usually picks a recent element, so that programs grow deep. */
  private <T> T recent(List<T> made) {
    return made.get(made.size() - 1 - random.nextInt(Math.min(3, made.size())));
  }

  /** Two aggregations of one stream that differ only in where their results go. */
  private void twins() {
    KStream<String, String> in = stream();
    for (int i = 0; i < 2; i++) {
      Materialized<String, String, KeyValueStore<Bytes, byte[]>> store = store();
      in.groupByKey().reduce(String::concat, store).toStream().to("out" + ++names);
    }
  }

  private KStream<String, String> stream() {
    if (streams.isEmpty() || oneIn(5)) {
      List<String> read = oneIn(8) ? List.of(topic(), topic()) : List.of(topic());
      streams.add(program.stream(read, Consumed.as(name())));
      return streams.get(streams.size() - 1);
    }
    return recent(streams);
  }

  private KTable<String, String> table() {
    if (tables.isEmpty() || oneIn(4)) {
      tables.add(program.table(topic(), Consumed.as(name()), store()));
      return tables.get(tables.size() - 1);
    }
    return recent(tables);
  }

  private <S extends StateStore> Materialized<String, String, S> store() {
    String name = name();
    Materialized<String, String, S> store =
        name == null ? Materialized.with(null, null) : Materialized.as(name);
    return oneIn(12) ? store.withLoggingDisabled() : store;
  }

  private Named named() {
    String name = name();
    return name == null ? NamedInternal.empty() : Named.as(name);
  }

  private KGroupedStream<String, String> grouped() {
    return oneIn(2)
        ? stream().groupBy(Parts::value, Grouped.as(name()))
        : stream().groupByKey(Grouped.as(name()));
  }

  private void stateless() {
    KStream<String, String> in = stream();
    streams.add(
        switch (random.nextInt(5)) {
          case 0 -> in.filter(Parts::keep, named());
          case 1 -> in.mapValues(v -> v, named());
          case 2 -> in.peek(Parts::ignore, named());
          case 3 -> in.merge(stream(), named());
          default ->
              in.split(named()).branch(Parts::keep).noDefaultBranch().values().iterator().next();
        });
  }

  private void rekey() {
    streams.add(
        oneIn(2) ? stream().selectKey(Parts::value, named()) : stream().map(Parts::same, named()));
  }

  private void aggregate() {
    tables.add(grouped().reduce(String::concat, named(), store()));
  }

  private void window() {
    var windowed =
        oneIn(2)
            ? grouped().windowedBy(HOURLY).reduce(String::concat, named(), store())
            : grouped()
                .windowedBy(SessionWindows.ofInactivityGapAndGrace(HOUR, MINUTE))
                .reduce(String::concat, named(), store());
    streams.add(windowed.toStream((window, value) -> window.key()));
  }

  private void cogroup() {
    tables.add(
        grouped()
            .cogroup(Parts::append)
            .cogroup(grouped(), Parts::append)
            .aggregate(() -> "", named(), store()));
  }

  private void repartition() {
    String name = name();
    Repartitioned<String, String> how =
        Repartitioned.as(name == null ? null : program.repartition(name));
    streams.add(
        stream().repartition(oneIn(3) ? how.withNumberOfPartitions(oneIn(2) ? 6 : 5) : how));
  }

  private void custom() {
    String store = "s" + ++names;
    program.addStateStore(Parts.store(store));
    String name = name();
    KStream<String, String> in = stream();
    if (name == null) {
      streams.add(
          oneIn(2)
              ? in.process(Parts.Forward::new, store)
              : in.processValues(Parts.ForwardValue::new, store));
    } else {
      Named named = Named.as(program.processor(name));
      streams.add(
          oneIn(2)
              ? in.process(Parts.Forward::new, named, store)
              : in.processValues(Parts.ForwardValue::new, named, store));
    }
  }

  private void streamJoin() {
    StreamJoined<String, String, String> how =
        StreamJoined.<String, String, String>as(name()).withName(name());
    streams.add(
        oneIn(2)
            ? stream().join(stream(), BOTH, NEAR, how)
            : stream().leftJoin(stream(), BOTH, NEAR, how));
  }

  private void streamTableJoin() {
    String name = name();
    Joined<String, String, String> how = Joined.as(name == null ? null : program.join(name));
    streams.add(
        oneIn(2) ? stream().join(table(), BOTH, how) : stream().leftJoin(table(), BOTH, how));
  }

  private void globalJoin() {
    streams.add(
        stream().join(program.<String, String>globalTable(topic()), Parts::value, BOTH, named()));
  }

  private void tableStep() {
    KTable<String, String> in = table();
    tables.add(
        switch (random.nextInt(4)) {
          case 0 -> in.filter(Parts::keep, named());
          case 1 -> in.mapValues(v -> v, named(), store());
          case 2 ->
              in.suppress(
                  Suppressed.<String>untilTimeLimit(MINUTE, Suppressed.BufferConfig.unbounded())
                      .withName(name()));
          default ->
              in.groupBy(Parts::same, Grouped.as(name()))
                  .reduce(String::concat, (total, old) -> total, named(), store());
        });
  }

  private void tableJoin() {
    tables.add(
        oneIn(2)
            ? table().join(table(), BOTH, named(), store())
            : table().outerJoin(table(), BOTH, named()));
  }

  private void foreignKeyJoin() {
    tables.add(table().join(table(), (String v) -> v, BOTH, TableJoined.as(name()), store()));
  }

  private void convert() {
    if (oneIn(2)) {
      streams.add(table().toStream(named()));
    } else {
      tables.add(stream().toTable(named(), store()));
    }
  }
}
