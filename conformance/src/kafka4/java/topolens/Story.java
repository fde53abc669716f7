package topolens;

import static topolens.Proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
 * gate was right. The arguments are the topolens program, the example's folder, and the folder that
 * gets the snapshots for the README.
 */
final class Story {
  private static final String SOURCE = "src/main/java/shop/Shop.java";
  private static final String SPEND = "src/main/java/shop/Spend.java";
  private static final String SNAPSHOT = "topology/shop.txt";
  private static final String MATERIALIZED = "org.apache.kafka.streams.kstream.Materialized";

  // The commands that docs/describing.md gives.
  private static final String CAPTURE = "topolens capture -o topology -- mvn test";
  private static final String VERIFY = "topolens capture -o topology --verify -- mvn test";
  private static final String INIT = "topolens init --app-id shop --partitions 6 topology/shop.txt";

  private static final List<String> OUTPUTS = List.of("order-counts", "purchases", "spending");

  /** Every order has this time, which is in the second half of an hour. */
  private final long orderTime =
      Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofMinutes(15)).toEpochMilli();

  private final Broker broker;
  private final Checkout repo;
  private final Path example;
  private final KafkaConsumer<String, String> outputs;

  private Story(Broker broker, Path topolens, Path example) throws Exception {
    this.broker = broker;
    this.example = example;
    repo = new Checkout(Files.createDirectory(broker.folder.resolve("shop")), topolens);
    // The broker has "orders" already, with six partitions.
    broker.create(Map.of("order-counts", 1, "purchases", 1, "spending", 1, "picking-north", 1));
    outputs =
        new KafkaConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers", broker.open, "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    outputs.assign(OUTPUTS.stream().map(topic -> new TopicPartition(topic, 0)).toList());
  }

  public static void main(String[] args) {
    Proof.run(
        broker -> {
          Story story =
              new Story(
                  broker, Path.of(args[0]).toAbsolutePath(), Path.of(args[1]).toAbsolutePath());
          story.adopt();
          story.saveExample(Path.of(args[2]));
          story.changeSafely();
          story.pin(story.renumber());
          story.accept();
          story.loseItAgain();
          story.resizeWindow();
          story.renameField();
        });
  }

  private void adopt() throws Exception {
    repo.run(
        """
        git init -q -b main
        git config user.name example
        git config user.email example@example.invalid
        """);
    copy(".gitignore", "pom.xml", "src");
    repo.commit();

    repo.branch("adopt");
    copy(".gitattributes");
    repo.run(CAPTURE);
    repo.run(INIT);
    repo.commit();
    for (String file : List.of(SNAPSHOT, "topolens.yaml")) {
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
    check(repo.attempt(VERIFY).exit() == 1, "a snapshot that was not updated fails");
    repo.run(CAPTURE);
    repo.commit();
    check(repo.attempt(VERIFY).exit() == 0, "and passes once it is");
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

  private void resizeWindow() throws Exception {
    repo.branch("half-hours");
    halveWindow();
    capture();
    expectAt(gate(1, "a smaller window fails"), "window-resized", SOURCE, ".windowedBy(");
    // Five earlier orders belong to the new window too.
    expectSpending(
        "bowl",
        "{\"orders\":1,\"cents\":100}",
        "deployed in spite of that, the open window starts empty");
  }

  private void renameField() throws Exception {
    repo.branch("amount");
    renameCents();
    capture();
    expectAt(gate(1, "a renamed field fails"), "field-renamed", SPEND, "long amount");

    repo.edit(
        SPEND,
        "long amount",
        "@com.fasterxml.jackson.annotation.JsonProperty(\"cents\") long amount");
    capture();
    gate(0, "with the old name in the JSON, it passes");
    // The order of a bowl went to a window with another start.
    expectSpending("fork", "{\"orders\":6,\"cents\":600}", "and the sum is kept");

    repo.run("git revert --no-edit HEAD");
    repo.run(VERIFY);
    expectSpending(
        "tray",
        "{\"orders\":7,\"amount\":100}",
        "deployed without that, the sum silently starts from 0");
  }

  /** Saves the service before and after both edits. */
  private void saveExample(Path folder) throws Exception {
    repo.branch("both-edits");
    Files.writeString(folder.resolve("captured.old.txt"), repo.read(SNAPSHOT));
    halveWindow();
    renameCents();
    capture();
    Files.writeString(folder.resolve("captured.new.txt"), repo.read(SNAPSHOT));
    Files.writeString(folder.resolve("captured.new.sources"), repo.read("topology/shop.sources"));
  }

  private void halveWindow() throws Exception {
    repo.edit(SOURCE, "Duration.ofHours(1)", "Duration.ofMinutes(30)");
  }

  private void renameCents() throws Exception {
    repo.edit(SPEND, "long cents", "long amount");
    repo.edit(SPEND, "cents + price", "amount + price");
  }

  /** Checks that a change of this rule fails, and that the gate names the line with this code. */
  private void expectAt(JsonNode application, String rule, String file, String code)
      throws Exception {
    String text = repo.read(file);
    long line = text.substring(0, text.indexOf(code) + 1).lines().count();
    List<String> places = new ArrayList<>();
    for (JsonNode change : application.get("changes")) {
      if (change.path("fails").asBoolean() && change.get("rule").asText().equals(rule)) {
        places.add(change.at("/source/file").asText() + ":" + change.at("/source/line").asInt());
      }
    }
    check(places.equals(List.of(file + ":" + line)), "as " + rule + ", at " + places);
    String place = Path.of(file).getFileName() + ":" + line;
    check(
        repo.attempt("topolens check --base main").output().contains(place), "it prints " + place);
  }

  private void copy(String... files) throws Exception {
    for (String file : files) {
      Files.createDirectories(repo.folder().resolve(file).getParent());
      repo.run("cp -R '%s' %s".formatted(example.resolve(file), file));
    }
  }

  private void resetPurchases() throws Exception {
    change("+ \";\")", "+ \";\", Materialized.as(\"purchases-v2\"))");
  }

  /** Edits the service, captures it, and commits both. */
  private void change(String from, String to) throws Exception {
    repo.edit(SOURCE, from, to);
    capture();
  }

  private void capture() throws Exception {
    repo.run(CAPTURE);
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

  private void deploy(String product, int count, String purchases, String claim) throws Exception {
    Map<String, String> seen = order(product);
    check(
        seen.get("order-counts").equals(String.valueOf(count))
            && seen.get("purchases").equals(purchases),
        claim + ": " + seen);
  }

  private void expectSpending(String product, String spending, String claim) throws Exception {
    String seen = order(product).get("spending");
    check(seen.equals(spending), claim + ": " + seen);
  }

  /** Runs the last build on one more order of one customer, and returns each output's record. */
  private Map<String, String> order(String product) throws Exception {
    broker.send(
        new ProducerRecord<>(
            "orders", null, orderTime, product, "customer-1," + product + ",100,north"));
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
            return seen.size() == OUTPUTS.size() || !service.isAlive();
          });
    } finally {
      // A clean stop commits, so that the next version does not count this order again.
      service.destroy();
      if (!service.waitFor(1, TimeUnit.MINUTES)) {
        service.destroyForcibly();
      }
    }
    if (seen.size() < OUTPUTS.size()) {
      throw new IllegalStateException("the service stopped after it wrote " + seen);
    }
    return seen;
  }
}
