package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each test builds a topology of 240 nodes and 20 stores, and sends 100 records through it. */
class LoadTest {
  static IntStream tests() {
    return IntStream.range(0, Integer.getInteger("tests"));
  }

  @ParameterizedTest
  @MethodSource("tests")
  void addsUp(int test) throws IOException {
    var builder = new StreamsBuilder();
    for (int i = 0; i < 20; i++) {
      builder.<String, String>stream("orders-" + i)
          .filter((id, order) -> !order.isEmpty())
          .mapValues(order -> order.trim())
          .groupBy((id, order) -> order)
          .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
          .aggregate(
              () -> new Spend(0, 0),
              (customer, order, spend) -> spend.plus(100),
              Materialized.<String, Spend, WindowStore<Bytes, byte[]>>as("spend-" + i)
                  .withValueSerde(new JsonSerde<>(Spend.class)))
          .toStream((window, spend) -> window.key())
          .mapValues(spend -> spend.toString())
          .to("spending-" + i);
    }
    Properties properties = Shop.properties();
    properties.put("application.id", "load");
    try (var driver = new TopologyTestDriver(builder.build(properties), properties)) {
      var text = new StringSerializer();
      var orders = driver.createInputTopic("orders-" + test % 20, text, text);
      for (int i = 0; i < 100; i++) {
        orders.pipeInput("order-" + i, "customer", Instant.EPOCH);
      }
      var store = driver.getWindowStore("spend-" + test % 20);
      assertEquals(new Spend(100, 10_000), store.fetch("customer", 0));
    }
  }
}
