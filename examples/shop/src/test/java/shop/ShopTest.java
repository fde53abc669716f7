package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;

/** An ordinary test, which knows nothing about Topolens. */
class ShopTest {
  @Test
  void addsUpTheOrdersOfOneCustomer() throws IOException {
    Properties properties = Shop.properties();
    try (var driver = new TopologyTestDriver(Shop.topology(properties), properties)) {
      var orders =
          driver.createInputTopic("orders", new StringSerializer(), new StringSerializer());
      orders.pipeInput(
          "order-1", "customer-1,tea,300,north", Instant.parse("2025-01-01T10:05:00Z"));
      orders.pipeInput(
          "order-2", "customer-1,cup,900,south", Instant.parse("2025-01-01T10:10:00Z"));

      var text = new StringDeserializer();
      assertEquals(
          List.of("1", "2"),
          driver.createOutputTopic("order-counts", text, text).readValuesToList());
      assertEquals(
          List.of("tea;", "tea;cup;"),
          driver.createOutputTopic("purchases", text, text).readValuesToList());
      assertEquals(
          List.of(new Spend(1, 300), new Spend(2, 1200)),
          driver
              .createOutputTopic("spending", text, new JsonSerde<>(Spend.class))
              .readValuesToList());
    }
  }
}
