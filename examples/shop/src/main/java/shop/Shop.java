package shop;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.WindowStore;

/**
 * Counts each customer's orders, lists what they bought, adds up what they spend in each hour, and
 * sends each order to its warehouse. Two stores have no names, as in many deployed services, so a
 * new step can renumber them.
 */
public final class Shop {
  private Shop() {}

  /** The value of an order is "customer,product,cents,warehouse". */
  private record Order(String customer, String product, long cents, String warehouse) {
    static Order of(String value) {
      String[] fields = value.split(",");
      return new Order(fields[0], fields[1], Long.parseLong(fields[2]), fields[3]);
    }
  }

  static Topology topology(Properties properties) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> orders = builder.stream("orders");
    KStream<String, String> byCustomer =
        orders.selectKey((id, order) -> Order.of(order).customer());
    byCustomer.groupByKey().count().toStream().mapValues(n -> n.toString()).to("order-counts");
    byCustomer
        .groupByKey()
        .aggregate(() -> "", (customer, order, bought) -> bought + Order.of(order).product() + ";")
        .toStream()
        .to("purchases");
    byCustomer
        .groupByKey()
        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
        .aggregate(
            () -> new Spend(0, 0),
            (customer, order, spend) -> spend.plus(Order.of(order).cents()),
            Materialized.<String, Spend, WindowStore<Bytes, byte[]>>as("spend")
                .withValueSerde(new JsonSerde<>(Spend.class)))
        .toStream((window, spend) -> window.key())
        .to("spending", Produced.with(Serdes.String(), new JsonSerde<>(Spend.class)));
    orders.to((id, order, context) -> "picking-" + Order.of(order).warehouse());
    // Without the properties, Kafka does not optimise, and this has three repartition topics.
    return builder.build(properties);
  }

  static Properties properties() throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Shop.class.getResourceAsStream("/shop.properties")) {
      properties.load(in);
    }
    return properties;
  }

  /** Each argument is a further property, such as bootstrap.servers=localhost:9092. */
  public static void main(String[] args) throws IOException {
    Properties properties = properties();
    for (String arg : args) {
      String[] setting = arg.split("=", 2);
      properties.put(setting[0], setting[1]);
    }
    KafkaStreams streams = new KafkaStreams(topology(properties), properties);
    Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
    streams.start();
  }
}
