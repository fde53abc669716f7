package topolens;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** The made-up business in the rules' examples: its types, streams and records. */
public final class Shop {
  /** Topics beyond those that every broker here starts with. */
  static final Map<String, Integer> TOPICS =
      Map.ofEntries(
          Map.entry("orders-by-customer", 6),
          Map.entry("visits", 6),
          Map.entry("mobile-visits", 3),
          Map.entry("keyless-orders", 2),
          Map.entry("jobs", 1),
          Map.entry("north", 3),
          Map.entry("south", 3),
          Map.entry("east", 3),
          Map.entry("west", 3),
          Map.entry("orders-eu", 2),
          Map.entry("orders-us", 2));

  /** What an example may use without declaring it, in the order in which it is declared. */
  static final Map<String, String> GIVEN = new LinkedHashMap<>();

  static {
    GIVEN.put(
        "customers",
        "KTable<String, String> customers = builder.table(\"customers\","
            + " Materialized.as(\"customers\"));");
    GIVEN.put("orders", "KStream<String, Order> orders = builder.stream(\"orders\");");
    GIVEN.put("payments", "KStream<String, String> payments = builder.stream(\"payments\");");
    GIVEN.put("visits", "KStream<String, String> visits = builder.stream(\"visits\");");
    GIVEN.put(
        "mobileVisits",
        "KStream<String, String> mobileVisits = builder.stream(\"mobile-visits\");");
    GIVEN.put(
        "failed",
        "KStream<String, Job> failed = builder.stream(List.of(\"jobs\", \"jobs-retry\"));");
    GIVEN.put(
        "within", "var within = JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofDays(7));");
    GIVEN.put(
        "seen",
        "String seen = \"seen\"; builder.addStateStore(Stores.keyValueStoreBuilder("
            + "Stores.inMemoryKeyValueStore(seen), Serdes.String(), Serdes.Long()));");
  }

  private Shop() {}

  /** Keyed by its id. */
  public record Order(String customer, String region, long total, boolean isPaid)
      implements Serializable {
    public boolean isEuropean() {
      return region.equals("eu");
    }

    @Override
    public String toString() {
      return customer + "/" + total;
    }
  }

  /** The two sides of a join. */
  public record Enriched(Object left, Object right) implements Serializable {
    @Override
    public String toString() {
      return left + "+" + right;
    }
  }

  /** Work that fails every time. */
  public record Job(int attempts) implements Serializable {
    public Job nextAttempt() {
      return new Job(attempts + 1);
    }
  }

  /** Forwards each key the first time that its task sees it. */
  public static final class FirstOfEachKey
      extends ContextualFixedKeyProcessor<String, Order, String> {
    @Override
    public void process(FixedKeyRecord<String, Order> record) {
      KeyValueStore<String, Long> seen = context().getStateStore("seen");
      if (seen.putIfAbsent(record.key(), 1L) == null) {
        context().forward(record.withValue("first"));
      }
    }
  }

  /** Keys each order by its region. */
  public static final class KeyByRegion extends ContextualProcessor<String, Order, String, Order> {
    @Override
    public void process(Record<String, Order> record) {
      context().forward(record.withKey(record.value().region()));
    }
  }

  /** Forwards each order, though it could change its key. */
  public static final class Check extends ContextualProcessor<String, Order, String, Order> {
    @Override
    public void process(Record<String, Order> record) {
      context().forward(record);
    }
  }

  /** Forwards each order, and cannot change its key. */
  public static final class CheckValue extends ContextualFixedKeyProcessor<String, Order, Order> {
    @Override
    public void process(FixedKeyRecord<String, Order> record) {
      context().forward(record);
    }
  }

  /** The serde of every value, so that no example needs to name one. */
  public static final class AnySerde extends Serdes.WrapperSerde<Object> {
    public AnySerde() {
      super((topic, value) -> encode(value), (topic, bytes) -> decode(bytes));
    }
  }

  static byte[] encode(Object value) {
    if (value == null) {
      return null;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Object decode(byte[] bytes) {
    if (bytes == null) {
      return null;
    }
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /**
   * 8 customers, each with a visit on two days and one from a phone; 16 orders, two of each
   * customer, of which every other one is paid; and one record in each of the lesser topics.
   */
  static List<ProducerRecord<String, Object>> records() {
    long start = 1_700_000_000_000L;
    long hour = Parts.HOUR.toMillis();
    List<ProducerRecord<String, Object>> all = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String customer = "c" + i;
      // Tables are older than streams, so that a join finds them filled.
      all.add(new ProducerRecord<>("customers", null, start - hour, customer, "name" + i));
      all.add(new ProducerRecord<>("products", null, start - hour, customer, "product" + i));
      all.add(new ProducerRecord<>("visits", null, start, customer, "home"));
      all.add(new ProducerRecord<>("mobile-visits", null, start, customer, "app"));
      all.add(new ProducerRecord<>("visits", null, start + 24 * hour, customer, "cart"));
    }
    for (int i = 0; i < 16; i++) {
      Order order = new Order("c" + i / 2, i % 3 == 0 ? "us" : "eu", 10 + i, i % 2 == 0);
      long time = start + i * hour;
      all.add(new ProducerRecord<>("orders", null, time, "o" + i, order));
      all.add(new ProducerRecord<>("orders-by-customer", null, time, order.customer(), order));
      if (order.isPaid()) {
        all.add(new ProducerRecord<>("payments", null, time, "o" + i, "card"));
      }
    }
    all.add(new ProducerRecord<>("keyless-orders", 0, start, null, new Order("c0", "eu", 1, true)));
    all.add(new ProducerRecord<>("jobs", null, start, "j", new Job(0)));
    for (String topic :
        List.of("north", "south", "east", "west", "audit.eu", "audit.us", "clicks")) {
      all.add(new ProducerRecord<>(topic, null, start, "k", topic));
    }
    return all;
  }
}
