package shop;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.KStream;

/** Counts each customer's orders, and sends each order to its warehouse. */
final class Shop {
  private Shop() {}

  /** The key of an order is its customer, and the value is its warehouse. */
  static Topology topology(Properties properties) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> orders = builder.stream("orders");
    orders.groupByKey().count().toStream().mapValues(n -> n.toString()).to("order-counts");
    orders.to((customer, warehouse, context) -> "picking-" + warehouse);
    return builder.build(properties);
  }

  static Properties properties() throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Shop.class.getResourceAsStream("/shop.properties")) {
      properties.load(in);
    }
    return properties;
  }
}
