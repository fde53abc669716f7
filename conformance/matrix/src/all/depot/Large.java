package depot;

import static java.time.Duration.ofMinutes;

import depot.Formats.Json;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.*;
import org.apache.kafka.streams.state.Stores;

/**
 * A service of about 500 nodes: look-alike pipelines that share a table, an output and a retry
 * loop.
 */
final class Large {
  private static final int REGIONS = 26;
  private static final Serde<Claim> CLAIM = new Json<>(Claim.class);
  private static final Serde<Exposure> EXPOSURE = new Json<>(Exposure.class);

  enum Stage {
    FILED,
    ASSESSED,
    PAID
  }

  record Line(String item, long cents) {}

  record Claim(String id, String policy, Stage stage, List<Line> lines, int attempts) {
    long cents() {
      return lines.stream().mapToLong(Line::cents).sum();
    }
  }

  record Exposure(long cents, int claims) {
    Exposure add(Claim claim) {
      return new Exposure(cents + claim.cents(), claims + 1);
    }
  }

  private Large() {}

  /** Does what a test suite does: each test builds the topology, and sends a few records. */
  static void run(Properties settings, int tests) {
    for (int test = 0; test < tests; test++) {
      try (TopologyTestDriver driver = new TopologyTestDriver(build(), settings)) {
        String topic = "claims-" + test % REGIONS;
        var input = driver.createInputTopic(topic, Depot.TEXT.serializer(), CLAIM.serializer());
        for (int i = 0; i < 50; i++) {
          input.pipeInput(
              "c" + i, new Claim("c" + i, "p", Stage.FILED, List.of(new Line("a", 9)), 0));
        }
      }
    }
  }

  private static Topology build() {
    StreamsBuilder builder = new StreamsBuilder();
    KTable<String, String> policies =
        builder.table(
            "policies",
            Consumed.with(Depot.TEXT, Depot.TEXT),
            Materialized.as(Stores.inMemoryKeyValueStore("policies")));
    for (int region = 0; region < REGIONS; region++) {
      KStream<String, Claim> claims = intake(builder, region);
      exposure(claims, region);
      assess(claims, policies, region);
    }
    builder.stream("retries", Consumed.with(Depot.TEXT, CLAIM))
        .filter((id, claim) -> claim.attempts() < 3)
        .mapValues(c -> new Claim(c.id(), c.policy(), c.stage(), c.lines(), c.attempts() + 3))
        .to("claims-0", Produced.with(Depot.TEXT, CLAIM));
    return builder.build();
  }

  private static KStream<String, Claim> intake(StreamsBuilder builder, int region) {
    return builder.stream("claims-" + region, Consumed.with(Depot.TEXT, CLAIM))
        .filter((id, claim) -> claim != null)
        .peek((id, claim) -> {})
        .selectKey((id, claim) -> claim.policy())
        .repartition(Repartitioned.with(Depot.TEXT, CLAIM).withName("by-policy-" + region));
  }

  private static void exposure(KStream<String, Claim> claims, int region) {
    var store =
        Stores.inMemoryWindowStore("exposure-" + region, ofMinutes(120), ofMinutes(60), false);
    claims
        .groupByKey()
        .windowedBy(TimeWindows.ofSizeAndGrace(ofMinutes(60), ofMinutes(5)))
        .aggregate(
            () -> new Exposure(0, 0),
            (policy, claim, exposure) -> exposure.add(claim),
            Materialized.<String, Exposure>as(store).withValueSerde(EXPOSURE))
        .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
        .toStream((window, exposure) -> window.key())
        .mapValues(Exposure::cents)
        .to("exposure", Produced.with(Depot.TEXT, Serdes.Long()));
  }

  private static void assess(
      KStream<String, Claim> claims, KTable<String, String> policies, int region) {
    Produced<String, Claim> asClaims = Produced.with(Depot.TEXT, CLAIM);
    claims
        .leftJoin(policies, (claim, policy) -> claim)
        .split()
        .branch(
            (policy, c) -> c.cents() > 1000 * region,
            Branched.withConsumer(s -> s.to("audit", asClaims)))
        .defaultBranch(Branched.withConsumer(s -> s.to("retries", asClaims)));
  }
}
