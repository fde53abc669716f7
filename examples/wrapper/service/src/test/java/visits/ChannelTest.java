package visits;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.nio.file.Path;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests one pipeline alone, so the tests build two different topologies for one id. */
class ChannelTest {
  @Test
  void ignoresOtherPages(@TempDir Path state) {
    var builder = new StreamsBuilder();
    Visits.count(builder, "web");
    var properties = Visits.properties();
    // The tests run at the same time, so they cannot share the default folder.
    properties.put("state.dir", state.toString());
    try (var driver = new TopologyTestDriver(builder.build(), properties)) {
      var text = new StringSerializer();
      driver.createInputTopic("web-visits", text, text).pipeInput("customer-1", "/help");
      assertNull(driver.getKeyValueStore("web-counts").get("customer-1"));
    }
  }
}
