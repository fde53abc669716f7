package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.component.QuarkusComponentTest;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;

@QuarkusComponentTest(Shop.class)
class ShopTest {
  @Test
  void countsOrders(Topology topology) {
    try (var driver = new TopologyTestDriver(topology)) {
      var text = new StringSerializer();
      driver.createInputTopic("orders", text, text).pipeInput("customer-1", "tea");
      assertEquals(1L, driver.getKeyValueStore("order-counts").get("customer-1"));
    }
  }
}
