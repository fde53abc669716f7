package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

@SpringBootTest(
    properties = {
      "spring.kafka.streams.auto-startup=false",
      // Otherwise each binding needs a broker, and without one the topology has no output.
      "spring.cloud.stream.kafka.streams.binder.auto-create-topics=false",
      // A binding that fails then fails the test, instead of being tried again later.
      "spring.cloud.stream.binding-retry-interval=0"
    })
class ShopTest {
  @Test
  void eachFunctionWritesItsOutput(@Autowired List<StreamsBuilderFactoryBean> functions) {
    var written = new ArrayList<String>();
    for (var streams : functions) {
      // This builds the topology, as the binder does before it starts a function.
      streams.afterSingletonsInstantiated();
      try (var driver =
          new TopologyTestDriver(streams.getTopology(), streams.getStreamsConfiguration())) {
        var text = new StringSerializer();
        driver.createInputTopic("orders", text, text).pipeInput("customer-1", "gift-card");
        written.addAll(driver.producedTopicNames());
      }
    }
    written.removeIf(topic -> topic.startsWith("shop-"));
    assertEquals(functions.size(), written.size());
  }
}
