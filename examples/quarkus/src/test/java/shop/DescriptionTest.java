package shop;

import io.quarkus.test.component.QuarkusComponentTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.streams.Topology;
import org.junit.jupiter.api.Test;

@QuarkusComponentTest(Shop.class)
class DescriptionTest {
  @Test
  void writesTheDescription(Topology topology) throws IOException {
    Files.writeString(Path.of("topology.txt"), topology.describe().toString());
  }
}
