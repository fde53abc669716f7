package visits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DescriptionTest {
  @Test
  void writesTheDescription() throws IOException {
    // The properties of production, as optimisations change the topology.
    String text = Visits.topology(Visits.properties()).describe().toString();
    // A dynamic sink prints its lambda's address, which differs on each run.
    text = text.replaceAll("\\$\\$Lambda[^)]*", "\\$\\$Lambda");
    Files.writeString(Path.of("topology.txt"), text);
  }
}
