package visits;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;

class VisitsTest {
  @Test
  void countsProductPages() {
    var properties = Visits.properties();
    try (var driver = new TopologyTestDriver(Visits.topology(properties), properties)) {
      var text = new StringSerializer();
      driver.createInputTopic("app-visits", text, text).pipeInput("customer-1", "/products/tea");
      assertEquals(1L, driver.getKeyValueStore("app-counts").get("customer-1"));
    }
  }
}
