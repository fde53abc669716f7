package topolens;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.TableJoined;

/** A streams group, with a foreign-key join, a global table and records that cannot be read. */
final class ProtocolRecording implements Instance.App {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ID = "catalog";
  private static final String INPUT = "shop.views";
  private static final String HANDLER = "deserialization.exception.handler";

  @Override
  public void accept(Program p) {
    var json = Serdes.serdeFrom(new StringSerializer(), ProtocolRecording::parse);
    var views = p.stream(INPUT, Consumed.with(Serdes.String(), json).withName("views"));
    var prices = p.<String, String>globalTable("shop.currencies", Materialized.as("currencies"));
    KTable<String, String> listings =
        p.<String, String>table("shop.products", Materialized.as("products"))
            .join(
                p.<String, String>table("shop.brands", Materialized.as("brands")),
                (String product) -> product.split(",")[0],
                Parts.BOTH,
                TableJoined.as("product-brand"),
                Materialized.as("listings"));
    views
        .leftJoin(prices, (visitor, view) -> "c1", Parts.BOTH)
        .selectKey((visitor, view) -> view.split("\"")[3])
        .join(
            listings, Parts.BOTH, Joined.with(Serdes.String(), Serdes.String(), null, "by-product"))
        .to("shop.views.enriched");
  }

  private static String parse(String topic, byte[] data) {
    try {
      return JSON.readTree(data).toString();
    } catch (IOException e) {
      Faults.due(new String(data, StandardCharsets.UTF_8), Integer.MAX_VALUE, "");
      throw new SerializationException("Cannot read JSON from " + topic, e);
    }
  }

  public static void main(String[] args) {
    // With no plug-in, the broker keeps no description for --topology to print.
    var settings =
        Map.of(
            "group.streams.topology.description.plugin.class",
            "org.apache.kafka.server.streams.InMemoryTopologyDescriptionPlugin");
    Recording.make(Path.of(args[0]), 1, settings, ProtocolRecording::record);
  }

  private static void record(Recording r) throws Exception {
    r.broker.create(
        Map.of(
            INPUT,
            3,
            "shop.products",
            2,
            "shop.brands",
            2,
            "shop.currencies",
            1,
            "shop.views.enriched",
            2));
    new Load(r.broker, i -> new ProducerRecord<>("shop.currencies", "c" + i, "1." + i)).send(10);
    new Load(r.broker, i -> new ProducerRecord<>("shop.brands", "b" + i, "Brand " + i)).send(20);
    new Load(r.broker, i -> new ProducerRecord<>("shop.products", "p" + i, "b" + i % 20 + ",Item"))
        .send(200);
    Load views =
        new Load(
            r.broker,
            i -> new ProducerRecord<>(INPUT, "v" + i, "{\"product\":\"p%d\"}".formatted(i % 200)));
    Map<String, String> settings = new TreeMap<>();
    settings.put("application.id", ID);
    settings.put("group.protocol", "streams");
    settings.put("repartition.purge.interval.ms", "3600000");
    settings.put(HANDLER, LogAndContinueExceptionHandler.class.getName());
    Pod a = new Pod(r, "pod-a", ProtocolRecording.class, Layout.JSON, settings);
    // At the default level, the task and node metrics exist, but stay at zero.
    settings.put("metrics.recording.level", "DEBUG");
    Pod b = new Pod(r, "pod-b", ProtocolRecording.class, Layout.JSON, settings);
    Pod.awaitTasks(7, a, b);

    for (int i = 0; i < 4; i++) {
      views.send(300);
      String bad = "<view id=" + i + ">";
      unreadable(r, bad, r.broker.send(new ProducerRecord<>(INPUT, i % 3, "v", bad)), "continue");
    }
    views.during(
        () -> {
          Thread.sleep(20_000);
          a.scrape(Exporter.MICROMETER, "pod-a.prom");
          b.scrape(Exporter.MICROMETER, "pod-b.prom");
          return null;
        });

    r.pause(ID, a, b);
    views.send(450);
    r.topics(ID, new ProtocolRecording());
    String tool = "kafka-streams-groups";
    String describe = "--describe --group " + ID;
    r.print("group-list.txt", tool, "--list");
    r.print("describe.txt", tool, describe);
    r.print("lag.txt", tool, describe + " --offsets");
    r.print("lag-verbose.txt", tool, describe + " --offsets --verbose");
    r.print("members-plain.txt", tool, describe + " --members");
    r.print("members.txt", tool, describe + " --members --verbose");
    r.print("state.txt", tool, describe + " --state");
    r.print("group-topology.txt", tool, describe + " --topology");
    r.print("wrong-tool/lag.txt", "kafka-consumer-groups", describe + " 2>&1 || true");
    Pod.stop(a, b);

    // Last, as the default handler stops the application.
    settings.remove(HANDLER);
    var last = r.broker.send(new ProducerRecord<>(INPUT, 1, "v", "<view id=4>"));
    Pod c = new Pod(r, "pod-c", ProtocolRecording.class, Layout.JSON, settings);
    Broker.await(() -> c.is("ERROR"));
    unreadable(r, "<view id=4>", last, "fail");
    Pod.stop(c);
  }

  private static void unreadable(Recording r, String text, RecordMetadata record, String response)
      throws Exception {
    r.awaitFault(text, 1);
    var failure = r.failure(text, "deserialization", "views", JsonParseException.class.getName());
    Recording.at(failure, 0, record).put("response", response);
  }
}
