package topolens;

import static topolens.FactChange.IN;
import static topolens.FactChange.OUT;
import static topolens.FactChange.of;
import static topolens.FactChange.topic;
import static topolens.Format.Json.GSON;
import static topolens.Format.Json.LENIENT;
import static topolens.Format.Json.STRICT;
import static topolens.Format.avro;
import static topolens.Format.json;
import static topolens.Format.protobuf;

import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * Changes of the bytes in a store or a topic: of the serde, the class or the schema. Each version
 * stores the same value in its own format, and writes what it reads to the output.
 */
final class FormatChanges {
  private static final String RECORDS = "k=a@1 | k=b@2";
  private static final String STORE = "totals";

  private static final Format<String> TEXT = new Format<>(Serdes.String(), "700");
  private static final Format<Long> LONG = new Format<>(Serdes.Long(), 700L);
  private static final Format<Double> DOUBLE = new Format<>(Serdes.Double(), 700.0);

  private FormatChanges() {}

  static void addTo(List<FactChange> all) {
    addSerdes(all);
    addClasses(all);
    addAvro(all);
    addProtobuf(all);
  }

  private static void addSerdes(List<FactChange> all) {
    addValue(all, "value-serde-throws", TEXT, LONG);
    addValue(all, "value-serde-misreads", LONG, DOUBLE);
    addKey(all, "key-serde-misses", LONG, DOUBLE);
    all.add(
        of(
            "key-serde-throws-in-scan",
            RECORDS,
            storing(TEXT, TEXT, true),
            storing(LONG, TEXT, true)));
    addUnread(all, "repartition-unchanged", LONG, LONG);
    addUnread(all, "repartition-serde-throws", TEXT, LONG);
    addUnread(all, "repartition-serde-misreads", LONG, DOUBLE);
    all.add(of("repartition-serde-drained", RECORDS, crossing(TEXT), crossing(LONG)));
    all.add(of("input-serde-throws", RECORDS, reading(TEXT), reading(LONG)));
    all.add(
        of("input-serde-misreads", "k=12345678@1 | k=12345678@2", reading(TEXT), reading(LONG)));
    all.add(of("output-serde", RECORDS, writing(TEXT), writing(LONG)));
  }

  private static void addClasses(List<FactChange> all) {
    String total = "record Total(long cents, String note) {}";
    String sample = "new Total(700, \"tea\")";
    String renamed = "record Total(long amount, String note) {}";
    String shorter = "record Total(long cents) {}";
    Model strict = json(STRICT, total, sample);
    Model lenient = json(LENIENT, total, sample);
    Model lenientRenamed = json(LENIENT, renamed, sample);
    addValue(all, "json-unchanged", strict, json(STRICT, total, sample));
    addValue(all, "json-renamed-strict", strict, json(STRICT, renamed, sample));
    addValue(all, "json-renamed-lenient", lenient, lenientRenamed);
    addUnread(all, "json-renamed-in-repartition", lenient, lenientRenamed);
    Model aliased =
        json(STRICT, "record Total(@JsonAlias(\"cents\") long amount, String note) {}", sample);
    addValue(all, "json-renamed-with-alias", strict, aliased);
    addValue(all, "json-alias-rolled-back", aliased, strict);
    addKey(all, "json-key-renamed-with-alias", strict, aliased);
    addValue(
        all,
        "json-renamed-with-property",
        strict,
        json(STRICT, "record Total(@JsonProperty(\"cents\") long amount, String note) {}", sample));
    addValue(all, "json-removed-strict", strict, json(STRICT, shorter, "new Total(700)"));
    addValue(all, "json-removed-lenient", lenient, json(LENIENT, shorter, "new Total(700)"));
    Model longer =
        json(
            STRICT,
            "record Total(long cents, String note, String currency) {}",
            "new Total(700, \"tea\", null)");
    addValue(all, "json-added", strict, longer);
    addKey(all, "json-key-added", strict, longer);
    Model reordered =
        json(STRICT, "record Total(String note, long cents) {}", "new Total(\"tea\", 700)");
    addValue(all, "json-reordered", strict, reordered);
    addKey(all, "json-key-reordered", strict, reordered);
    addKey(
        all,
        "json-key-order-pinned",
        strict,
        json(
            STRICT,
            "@JsonPropertyOrder({\"cents\", \"note\"}) record Total(String note, long cents) {}",
            "new Total(\"tea\", 700)"));
    Model fraction =
        json(STRICT, "record Total(double cents, String note) {}", "new Total(700, \"tea\")");
    addValue(all, "json-type-widened", strict, fraction);
    addKey(all, "json-key-type-widened", strict, fraction);
    addValue(
        all,
        "json-type-throws",
        strict,
        json(
            STRICT,
            "record Total(long cents, List<String> note) {}",
            "new Total(700, List.of(\"tea\"))"));
    Model sum = json(STRICT, "record Sum(long cents, String note) {}", "new Sum(700, \"tea\")");
    addValue(all, "json-class-renamed", strict, sum);
    addKey(all, "json-key-class-renamed", strict, sum);
    addValue(
        all,
        "json-nested-renamed",
        json(
            LENIENT,
            total + " record Cart(List<Total> totals) {}",
            "new Cart(List.of(" + sample + "))"),
        json(
            LENIENT,
            renamed + " record Cart(List<Total> totals) {}",
            "new Cart(List.of(" + sample + "))"));

    String order = " record Order(State state) {}";
    Model held = json(LENIENT, "enum State { OPEN, HELD, PAID }" + order, "new Order(State.HELD)");
    addValue(
        all,
        "json-constant-removed",
        held,
        json(LENIENT, "enum State { OPEN, PAID }" + order, "new Order(State.OPEN)"));
    addValue(
        all,
        "json-constant-added",
        held,
        json(LENIENT, "enum State { NEW, OPEN, HELD, PAID }" + order, "new Order(State.HELD)"));

    addValue(all, "library-simple-fields", strict, json(GSON, total, sample));
    String image =
        "record Image(byte[] pixels) { public String toString() { return Arrays.toString(pixels); } }";
    addValue(
        all,
        "library-throws",
        json(STRICT, image, "new Image(new byte[] {7})"),
        json(GSON, image, "new Image(new byte[] {7})"));
  }

  private static void addAvro(List<FactChange> all) {
    String cents = "{'name':'cents','type':'int'}";
    String items = "{'name':'items','type':'int'}";
    GenericRecord old = avro(cents + "," + items, 700, 2);
    addAvro(
        all,
        "added-with-default",
        old,
        avro(cents + "," + items + ",{'name':'tip','type':'int','default':0}", 700, 2, 0));
    addAvro(
        all,
        "added-without-default",
        old,
        avro(cents + "," + items + ",{'name':'tip','type':'int'}", 700, 2, 0));
    addAvro(all, "removed", old, avro(items, 2));
    addAvro(all, "renamed", old, avro("{'name':'amount','type':'int'}," + items, 700, 2));
    addAvro(
        all,
        "renamed-with-default",
        old,
        avro("{'name':'amount','type':'int','default':0}," + items, 700, 2));
    addAvro(
        all,
        "renamed-with-alias",
        old,
        avro("{'name':'amount','type':'int','aliases':['cents']}," + items, 700, 2));
    addAvro(all, "reordered", old, avro(items + "," + cents, 2, 700));
    addAvro(all, "promoted-to-long", old, avro("{'name':'cents','type':'long'}," + items, 700L, 2));
    addAvro(
        all,
        "promoted-to-double",
        old,
        avro("{'name':'cents','type':'double'}," + items, 700.0, 2));
    addAvro(all, "type-changed", old, avro("{'name':'cents','type':'string'}," + items, "700", 2));
    GenericRecord wider = avro("{'name':'cents','type':'long'}," + items, 700L, 2);
    addKey(
        all,
        "avro-key-promoted",
        singleObject(old, old.getSchema()),
        singleObject(wider, old.getSchema()));
  }

  private static void addAvro(
      List<FactChange> all, String id, GenericRecord old, GenericRecord updated) {
    addValue(
        all,
        "avro-" + id,
        singleObject(old, old.getSchema()),
        singleObject(updated, old.getSchema()));
    addValue(all, "raw-avro-" + id, raw(old), raw(updated));
  }

  private static Format<GenericRecord> singleObject(GenericRecord sample, Schema earlier) {
    return new Format<>(new Format.SingleObjectAvroSerde(sample.getSchema(), earlier), sample);
  }

  private static Format<GenericRecord> raw(GenericRecord sample) {
    return new Format<>(new Format.RawAvroSerde(sample.getSchema()), sample);
  }

  private static void addProtobuf(List<FactChange> all) {
    String sample = "cents: 700 note: 'tea'";
    Model old = protobuf("int32 cents = 1; string note = 2", sample);
    addValue(
        all,
        "protobuf-added",
        old,
        protobuf("int32 cents = 1; string note = 2; int32 tip = 3", sample));
    addValue(
        all,
        "protobuf-renamed",
        old,
        protobuf("int32 amount = 1; string note = 2", "amount: 700 note: 'tea'"));
    addValue(all, "protobuf-renumbered", old, protobuf("string note = 2; int32 cents = 3", sample));
    addValue(all, "protobuf-removed", old, protobuf("int32 cents = 1", "cents: 700"));
    addValue(
        all, "protobuf-int32-to-int64", old, protobuf("int64 cents = 1; string note = 2", sample));
    addValue(
        all,
        "protobuf-int32-to-sint32",
        old,
        protobuf("sint32 cents = 1; string note = 2", sample));
    addValue(
        all,
        "protobuf-int32-to-string",
        old,
        protobuf("string cents = 1; string note = 2", "cents: '700' note: 'tea'"));
  }

  private static void addValue(List<FactChange> all, String id, Model old, Model updated) {
    all.add(
        of(
            id,
            RECORDS,
            storing(TEXT, old.forCase(id), false),
            storing(TEXT, updated.forCase(id), false)));
  }

  private static void addKey(List<FactChange> all, String id, Model old, Model updated) {
    all.add(
        of(
            id,
            RECORDS,
            storing(old.forCase(id), TEXT, false),
            storing(updated.forCase(id), TEXT, false)));
  }

  private static void addUnread(List<FactChange> all, String id, Model old, Model updated) {
    all.add(
        of(id, RECORDS, crossing(old.forCase(id)), crossing(updated.forCase(id)))
            .withUnreadRecords());
  }

  private static <K, V> Consumer<Program> storing(Format<K> key, Format<V> value, boolean scans) {
    return p -> {
      p.addStateStore(
          Stores.keyValueStoreBuilder(
              Stores.persistentKeyValueStore(STORE), key.serde(), value.serde()));
      p.read(topic(IN, p.id))
          .process(() -> new ReadAndWrite<>(key.sample(), value.sample(), scans), STORE)
          .to(topic(OUT, p.id));
    };
  }

  private static <V> Consumer<Program> crossing(Format<V> value) {
    return p ->
        p.read(topic(IN, p.id))
            .mapValues(any -> value.sample())
            .repartition(Repartitioned.<String, V>as("hop").withValueSerde(value.serde()))
            .mapValues(read -> Format.show(read))
            .to(topic(OUT, p.id));
  }

  private static <V> Consumer<Program> reading(Format<V> value) {
    return p ->
        p.stream(topic(IN, p.id), Consumed.with(Serdes.String(), value.serde()))
            .mapValues(read -> Format.show(read))
            .to(topic(OUT, p.id));
  }

  private static <V> Consumer<Program> writing(Format<V> value) {
    return p ->
        p.read(topic(IN, p.id))
            .mapValues(any -> value.sample())
            .to(topic(OUT, p.id), Produced.with(Serdes.String(), value.serde()));
  }

  /** Forwards what the store has for the key, or its first entry, and then stores the value. */
  private static final class ReadAndWrite<K, V>
      extends ContextualProcessor<String, String, String, String> {
    private final K key;
    private final V value;
    private final boolean scans;

    ReadAndWrite(K key, V value, boolean scans) {
      this.key = key;
      this.value = value;
      this.scans = scans;
    }

    @Override
    public void process(Record<String, String> record) {
      KeyValueStore<K, V> store = context().getStateStore(STORE);
      context().forward(record.withValue(Format.show(scans ? first(store) : store.get(key))));
      store.put(key, value);
    }

    private Object first(KeyValueStore<K, V> store) {
      try (KeyValueIterator<K, V> entries = store.all()) {
        return entries.hasNext() ? entries.next() : null;
      }
    }
  }
}
