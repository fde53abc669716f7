package topolens;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.streams.KafkaStreams;

/** The ways in which an instance's metrics become Prometheus text. */
enum Exporter {
  MICROMETER,
  /** The JMX exporter with no rules. */
  JMX,
  /** The JMX exporter with rules that give the names on Confluent's dashboards. */
  JMX_RULES,
  /** The JMX exporter's agent 0.20 with no rules, whose names still end in _total. */
  JMX_OLD;

  /** The families that are kept. The others would make a recording several times as large. */
  private static final Pattern KEPT =
      Pattern.compile(
          "(# \\w+ )?(process_|kafka_(stream|consumer_(consumer_)?fetch_manager"
              + "|producer_(producer_)?topic))");

  /** Drops the ninety families of each store, except those for its size and its restoration. */
  private static final Pattern DROPPED =
      Pattern.compile(
          "(# \\w+ )?kafka_(streams_)?stream_(record_cache|state_(?!updater|(metrics_)?"
              + "(estimate_num_keys|total_sst|size_all|restore|put_rate)))");

  String scrape(KafkaStreams streams) throws Exception {
    String text =
        switch (this) {
          case MICROMETER -> micrometer(streams);
          case JMX -> jmx("{}");
          case JMX_RULES -> jmx(rules());
          case JMX_OLD -> oldAgent();
        };
    return text.lines()
        .filter(line -> KEPT.matcher(line).lookingAt() && !DROPPED.matcher(line).lookingAt())
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private static String micrometer(KafkaStreams streams) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new UptimeMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    // Bind this late, because the binder looks for new metrics only once a minute.
    try (var metrics = new KafkaStreamsMetrics(streams)) {
      metrics.bindTo(registry);
      // A Kafka total can be -1, which makes Prometheus's client fail the whole scrape.
      for (var meter : registry.getMeters()) {
        if (meter instanceof FunctionCounter counter && counter.count() < 0) {
          registry.remove(meter);
        }
      }
      return registry.scrape();
    }
  }

  private static String jmx(String configuration) throws Exception {
    var registry = new PrometheusRegistry();
    new JmxCollector(configuration).register(registry);
    ProcessMetrics.builder().register(registry);
    var out = new ByteArrayOutputStream();
    new PrometheusTextFormatWriter(false).write(out, registry.scrape());
    return out.toString(StandardCharsets.UTF_8);
  }

  /** Loads the agent outside the class path, which has the same classes from a newer release. */
  private static String oldAgent() throws Exception {
    URL jar = Path.of("target/extra/agent/jmx_prometheus_javaagent-0.20.0.jar").toUri().toURL();
    String address = Broker.freeAddress();
    Path configuration = Files.writeString(Files.createTempFile("exporter", ".yml"), "{}");
    try (var loader = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass("io.prometheus.jmx.JavaAgent")
          .getMethod("premain", String.class, Instrumentation.class)
          .invoke(null, address + ":" + configuration, null);
      try (var in = URI.create("http://" + address + "/metrics").toURL().openStream()) {
        return new String(in.readAllBytes(), StandardCharsets.UTF_8);
      }
    } finally {
      Files.delete(configuration);
    }
  }

  /** Builds a metric name from the domain, type and attribute, and a label from each other key. */
  private static String rules() {
    StringBuilder yaml =
        new StringBuilder(
            """
            lowercaseOutputName: true
            lowercaseOutputLabelNames: true
            rules:
            - pattern: 'kafka.streams<type=stream-metrics, client-id=([^,>]+)[^>]*><>(application-id|state|version): (.+)'
              name: kafka_streams_stream_metrics
              value: 1
              labels: {client_id: $1, $2: $3}
            """);
    for (String domain : new String[] {"streams", "consumer", "producer"}) {
      for (int keys = 1; keys <= 5; keys++) {
        String labels = domain.equals("streams") ? "" : "client_type: " + domain + ", ";
        for (int key = 1; key <= keys; key++) {
          labels += "$%d: $%d, ".formatted(2 * key, 2 * key + 1);
        }
        yaml.append(
            """
            - pattern: 'kafka.%s<type=([^,>]+)%s><>([^:]+):'
              name: kafka_%s_$1_$%d
              type: GAUGE
              labels: {%s}
            """
                .formatted(
                    domain, ", ([^=]+)=([^,>]+)".repeat(keys), domain, 2 * keys + 2, labels));
      }
    }
    return yaml.toString();
  }
}
