package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

@SpringBootTest(properties = "spring.kafka.streams.auto-startup=false")
class ShopTest {
  @Test
  void countsOrders(@Autowired StreamsBuilderFactoryBean streams) {
    try (var driver =
        new TopologyTestDriver(streams.getTopology(), streams.getStreamsConfiguration())) {
      var text = new StringSerializer();
      driver.createInputTopic("orders", text, text).pipeInput("customer-1", "tea");
      assertEquals(1L, driver.getKeyValueStore("order-counts").get("tea"));
    }
  }
}
