package shop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

@SpringBootTest(properties = "spring.kafka.streams.auto-startup=false")
class DescriptionTest {
  @Test
  void writesTheDescription(@Autowired StreamsBuilderFactoryBean streams) throws IOException {
    Files.writeString(Path.of("topology.txt"), streams.getTopology().describe().toString());
  }
}
