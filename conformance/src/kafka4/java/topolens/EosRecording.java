package topolens;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;

/** Exactly-once on three brokers, with standbys, tasks that move, passwords and a poison record. */
final class EosRecording implements Instance.App {
  private static final String ID = "ledger";
  private static final String INPUT = "card.payments";
  private static final int FAILURES = 3;

  // These are made up and unique, so that a test can search for them.
  private static final String SASL_PASSWORD = "made-up-sasl-Zq81";
  private static final String REGISTRY_PASSWORD = "made-up-registry-Xk42";
  private static final String DATABASE_PASSWORD = "made-up-database-Vm73";

  private static final String REFUSAL =
      "No suitable driver found for jdbc:postgresql://limits.example/limits?user=ledger&password="
          + DATABASE_PASSWORD;

  @Override
  public void accept(Program p) {
    p.read(INPUT)
        .selectKey((payment, value) -> value.split(",")[0])
        .leftJoin(
            p.<String, String>table("card.merchants", Materialized.as("merchants")),
            (payment, merchant) -> payment + "," + merchant,
            Joined.as("with-merchant"))
        .processValues(CheckLimit::new, Named.as("check-limit"))
        .groupByKey()
        .count(Materialized.as("payment-counts"))
        .toStream()
        .mapValues(count -> count.toString())
        .to("card.counts");
  }

  @Override
  public StreamThreadExceptionResponse onFailure() {
    return StreamThreadExceptionResponse.REPLACE_THREAD;
  }

  private static final class CheckLimit
      extends ContextualFixedKeyProcessor<String, String, String> {
    @Override
    public void process(FixedKeyRecord<String, String> record) {
      if (record.value().contains("poison")) {
        var from = context().recordMetadata().orElseThrow();
        String place =
            "%s %s %d %d"
                .formatted(context().taskId(), from.topic(), from.partition(), from.offset());
        if (Faults.due("limit", FAILURES, place)) {
          throw new IllegalStateException(
              "could not read the limit of " + record.key(), new SQLException(REFUSAL));
        }
      }
      context().forward(record);
    }
  }

  public static void main(String[] args) {
    Recording.make(
        Path.of(args[0]),
        3,
        Map.of(
            "default.replication.factor",
            "3",
            "super.users",
            "User:ANONYMOUS;User:app",
            "listener.name.sasl_plaintext.plain.sasl.jaas.config",
            Broker.PLAIN + "user_app=\"" + SASL_PASSWORD + "\";"),
        EosRecording::record);
  }

  private static void record(Recording r) throws Exception {
    r.broker.create(Map.of(INPUT, 3, "card.merchants", 3, "card.counts", 3));
    new Load(r.broker, i -> new ProducerRecord<>("card.merchants", "m" + i, "Shop " + i)).send(40);
    // One merchant takes six payments in ten, which skews the repartition topic.
    Load payments =
        new Load(
            r.broker,
            i ->
                new ProducerRecord<>(
                    INPUT,
                    "p" + i,
                    "m%d,%d,EUR,%s".formatted(i % 10 < 6 ? 7 : i % 37, i % 900, "x".repeat(80))));
    Map<String, String> settings = new TreeMap<>(r.broker.asApp());
    settings.put(
        "sasl.jaas.config", Broker.PLAIN + "username=\"app\" password=\"" + SASL_PASSWORD + "\";");
    settings.put("schema.registry.basic.auth.user.info", "ledger:" + REGISTRY_PASSWORD);
    settings.put("application.id", ID);
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("transaction.timeout.ms", "30000");
    settings.put("replication.factor", "3");
    settings.put("num.standby.replicas", "1");
    settings.put("repartition.purge.interval.ms", "1000");

    Pod a = new Pod(r, "pod-a", EosRecording.class, Layout.KAFKA, settings);
    Pod.awaitTasks(6, a);
    payments.send(2000);
    r.awaitRead(ID, INPUT);
    a.scrape(Exporter.JMX, "before-move/pod-a.prom");
    Pod b = new Pod(r, "pod-b", EosRecording.class, Layout.KAFKA, settings);
    Pod.awaitTasks(6, a, b);

    r.broker.send(new ProducerRecord<>(INPUT, "p-bad", "m3,poison"));
    String[] place = r.awaitFault("limit", FAILURES).get(0).place().split(" ");
    Broker.await(() -> a.ask("uncaught").size() + b.ask("uncaught").size() == FAILURES);
    Thread.sleep(2000);
    Pod.awaitTasks(6, a, b);
    payments.during(
        () -> {
          // Kafka's rates look back 30 seconds or more.
          Thread.sleep(30_000);
          a.scrape(Exporter.JMX, "pod-a.prom");
          b.scrape(Exporter.JMX, "pod-b.prom");
          a.scrape(Exporter.JMX_RULES, "other-names/pod-a.prom");
          a.scrape(Exporter.JMX_OLD, "old-exporter/pod-a.prom");
          Thread.sleep(7000);
          a.scrape(Exporter.JMX, "pod-a-later.prom");
          return null;
        });

    r.pause(ID, a, b);
    payments.send(600);
    r.topics(ID, new EosRecording());
    // The topic is already purged, so it cannot be read. Each payment passed through it once.
    var input = r.truth.at("/topics/" + INPUT);
    r.truth
        .withObject("/topics/" + ID + "-with-merchant-repartition")
        .put("recordsWritten", input.get("records").asLong() - input.get("lag").asLong());
    r.consumerGroup(ID);
    r.failure("limit", "processing", "check-limit", "java.sql.SQLException: " + REFUSAL)
        .put("task", place[0])
        .put("topic", place[1])
        .put("partition", Integer.parseInt(place[2]))
        .put("offset", Long.parseLong(place[3]));
    r.truth.putPOJO("secrets", List.of(SASL_PASSWORD, REGISTRY_PASSWORD, DATABASE_PASSWORD));
    Pod.stop(a, b);
  }
}
