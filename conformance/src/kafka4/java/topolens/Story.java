package topolens;

import static topolens.Proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Takes a copy of examples/shop through a team's pull requests, and deploys them to see whether the
 * gate was right. The arguments are the topolens program and the example's folder.
 */
final class Story {
  private static final String SOURCE = "src/main/java/shop/Shop.java";
  private static final String MATERIALIZED = "org.apache.kafka.streams.kstream.Materialized";

  // The commands that docs/describing.md gives.
  private static final String FORGET = "rm topology.txt";
  private static final String TEST = "mvn -B -q test";
  private static final String COMMITTED = "git diff --exit-code -- topology.txt";
  private static final String INIT = "topolens init --app-id shop --partitions 6 topology.txt";

  private final Broker broker;
  private final Checkout repo;
  private final Path example;
  private final KafkaConsumer<String, String> outputs;

  private Story(Broker broker, Path topolens, Path example) throws Exception {
    this.broker = broker;
    this.example = example;
    repo = new Checkout(Files.createDirectory(broker.folder.resolve("shop")), topolens);
    // The broker has "orders" already, with six partitions.
    broker.create(Map.of("order-counts", 1, "purchases", 1, "picking-north", 1));
    outputs =
        new KafkaConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers", broker.open, "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    outputs.assign(
        List.of(new TopicPartition("order-counts", 0), new TopicPartition("purchases", 0)));
  }

  public static void main(String[] args) {
    Proof.run(
        broker -> {
          Story story =
              new Story(
                  broker, Path.of(args[0]).toAbsolutePath(), Path.of(args[1]).toAbsolutePath());
          story.adopt();
          story.changeSafely();
          story.pin(story.renumber());
          story.accept();
          story.loseItAgain();
        });
  }

  private void adopt() throws Exception {
    repo.run(
        """
        git init -q -b main
        git config user.name example
        git config user.email example@example.invalid
        """);
    copy(".gitignore", "pom.xml", "src/main");
    repo.commit();

    repo.branch("adopt");
    copy(".gitattributes", "src/test");
    repo.run(TEST);
    repo.run(INIT);
    repo.commit();
    for (String file : List.of("topology.txt", "topolens.yaml")) {
      check(
          repo.read(file).equals(Files.readString(example.resolve(file))),
          "the example's " + file + " is what is written today");
    }
    gate(0, "the first pull request passes");
    repo.merge();
    deploy("tea", 1, "tea;", "the service counts its first order");
  }

  private void changeSafely() throws Exception {
    repo.branch("skip-downloads");
    repo.edit(SOURCE, "orders.to(", "orders.filter((id, order) -> !order.endsWith(\",web\")).to(");
    repo.commit();
    build();
    check(repo.attempt(COMMITTED).exit() == 1, "a description that was not committed fails");
    repo.commit();
    check(repo.attempt(COMMITTED).exit() == 0, "and passes once it is");
    JsonNode shop = gate(0, "a filter after the stores passes");
    check(!shop.get("changes").isEmpty(), "and is seen as a change");
    repo.merge();
    deploy("cup", 2, "tea;cup;", "the state is kept");
  }

  /** Returns the pin that the gate offers. */
  private String renumber() throws Exception {
    repo.branch("skip-empty-orders");
    change("orders.selectKey(", "orders.filter((id, order) -> !order.isEmpty()).selectKey(");
    JsonNode shop = gate(1, "a filter before the stores fails");
    check(failing(shop).contains("store-renamed"), "as it renames them");
    deploy("pot", 1, "pot;", "deployed in spite of that, it loses both stores");

    check(shop.at("/plan/pins").size() == 1, "one pin is offered");
    String pin = shop.at("/plan/pins/0").asText();
    check(repo.attempt("topolens check --base main").output().contains(pin), "it prints " + pin);
    return pin;
  }

  private void pin(String pin) throws Exception {
    repo.edit(SOURCE, "package shop;\n", "package shop;\nimport " + MATERIALIZED + ";\n");
    change(".count()", ".count(" + pin + ")");
    gate(0, "with the pin, it passes");
    repo.merge();
    // The order of a pot went to the stores of the version that should not have been deployed.
    deploy("jug", 3, "tea;cup;jug;", "both stores have their old state");
  }

  private void accept() throws Exception {
    repo.branch("forget-purchases");
    resetPurchases();
    gate(1, "a new name for a store fails");
    acceptIt("Purchases start afresh");
    JsonNode shop = gate(0, "once accepted, it passes");
    check(
        shop.at("/changes/0/accepted").asText().equals("Purchases start afresh"),
        "and is still reported, with the reason");
    deploy("mug", 4, "mug;", "that store is lost, and the other is kept");

    change("Materialized.as(\"KSTREAM", "Materialized.as(\"NEW-KSTREAM");
    shop = gate(1, "a further loss in that pull request fails");
    check(failing(shop).contains("store-renamed"), "as it renames the other store");
    repo.run("git revert --no-edit HEAD");
    gate(0, "without it, the acceptance holds again");
    repo.merge();
  }

  private void loseItAgain() throws Exception {
    // To repeat the same loss, first restore the old name, which also loses state.
    repo.branch("old-name");
    change(", Materialized.as(\"purchases-v2\"))", ")");
    gate(1, "the way back is not accepted with it");
    acceptIt("Back to the old store");
    gate(0, "it passes with an acceptance of its own");
    repo.merge();

    repo.branch("forget-purchases-again");
    resetPurchases();
    check(
        repo.read("topolens.accepted.yaml").contains("Purchases start afresh"),
        "the first acceptance is still in the file");
    gate(1, "yet the same loss in a later pull request fails");
    acceptIt("Purchases start afresh once more");
    gate(0, "until it is accepted anew");
  }

  private void copy(String... files) throws Exception {
    for (String file : files) {
      Files.createDirectories(repo.folder().resolve(file).getParent());
      repo.run("cp -R '%s' %s".formatted(example.resolve(file), file));
    }
  }

  private void build() throws Exception {
    repo.run(FORGET);
    repo.run(TEST);
  }

  private void resetPurchases() throws Exception {
    change("+ \";\")", "+ \";\", Materialized.as(\"purchases-v2\"))");
  }

  /** Edits the service, lets its test describe it, and commits both. */
  private void change(String from, String to) throws Exception {
    repo.edit(SOURCE, from, to);
    build();
    repo.commit();
  }

  private void acceptIt(String reason) throws Exception {
    repo.run("topolens accept --base main --reason '" + reason + "'");
    repo.commit();
  }

  /** Checks the gate's exit code, and returns what the gate says about the application. */
  private JsonNode gate(int exit, String claim) throws Exception {
    Checkout.Result result = repo.attempt("topolens check --base main --format json");
    boolean holds = result.exit() == exit && result.json().get("passes").asBoolean() == (exit == 0);
    check(holds, holds ? claim : claim + "; exit " + result.exit() + "\n" + result.output());
    return result.json().at("/applications/0");
  }

  private static List<String> failing(JsonNode application) {
    List<String> rules = new ArrayList<>();
    for (JsonNode change : application.get("changes")) {
      if (change.path("fails").asBoolean()) {
        rules.add(change.get("rule").asText());
      }
    }
    return rules;
  }

  /** Runs the last build on one more order of one customer, and checks the resulting state. */
  private void deploy(String product, int count, String purchases, String claim) throws Exception {
    broker.send(new ProducerRecord<>("orders", product, "customer-1," + product + ",north"));
    Process service =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                repo.folder().resolve("target/classes")
                    + File.pathSeparator
                    + System.getProperty("java.class.path"),
                "shop.Shop",
                "bootstrap.servers=" + broker.open,
                // A new disk each time, so that only the changelogs can bring the state back.
                "state.dir=" + broker.folder.resolve("state-" + product),
                "commit.interval.ms=100",
                // An instance that closes does not leave its group.
                "session.timeout.ms=6000",
                "heartbeat.interval.ms=500")
            .inheritIO()
            .start();
    Map<String, String> seen = new HashMap<>();
    try {
      Broker.await(
          () -> {
            outputs.poll(Duration.ofMillis(100)).forEach(r -> seen.put(r.topic(), r.value()));
            return seen.size() == 2 || !service.isAlive();
          });
    } finally {
      // A clean stop commits, so that the next version does not count this order again.
      service.destroy();
      if (!service.waitFor(1, TimeUnit.MINUTES)) {
        service.destroyForcibly();
      }
    }
    check(
        seen.equals(Map.of("order-counts", String.valueOf(count), "purchases", purchases)),
        claim + ": " + seen);
  }
}
