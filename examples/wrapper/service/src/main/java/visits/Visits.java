package visits;

import java.util.Properties;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import platform.Flow;

/** Counts each customer's visits to product pages, on the web and in the app. */
final class Visits {
  private Visits() {}

  static Topology topology(Properties properties) {
    StreamsBuilder builder = new StreamsBuilder();
    count(builder, "web");
    count(builder, "app");
    return builder.build(properties);
  }

  static void count(StreamsBuilder builder, String channel) {
    Flow.read(builder, channel + "-visits")
        .keep(page -> page.startsWith("/products/"))
        .countInto(channel + "-counts");
  }

  static Properties properties() {
    Properties properties = new Properties();
    properties.put("application.id", "visits");
    return properties;
  }
}
