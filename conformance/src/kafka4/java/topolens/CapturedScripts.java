package topolens;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs the provisioning script and the reset script of a snapshot whose topics have another prefix
 * than the application id. The arguments are the topolens program and that snapshot.
 */
final class CapturedScripts {
  private static final String ID = "prefix-override";

  private CapturedScripts() {}

  public static void main(String[] args) {
    Proof.run(broker -> prove(broker, new Tools(Path.of(args[0]), broker), Path.of(args[1])));
  }

  private static void prove(Broker broker, Tools tools, Path snapshot) throws Exception {
    Map<String, Consumer<Program>> all = new TreeMap<>();
    SettingCases.addTo(all);
    Set<String> before = broker.topicNames();
    final Outcome byKafka = broker.observe(new Program(ID, all.get(ID)));

    String call = "provision --format reset --partitions 6 --partitions customers=3 ";
    tools.save("reset.sh", tools.topolens((call + snapshot.toAbsolutePath()).split(" ")));
    String reset = "BOOTSTRAP_SERVER=" + broker.open + " sh reset.sh --execute";
    Broker.await(() -> tools.succeedsAs("admin", "SKIP_CREATE=1 COMMAND_CONFIG= " + reset));
    Broker.await(() -> broker.topicNames().equals(before));

    tools.shell(reset);
    Proof.check(
        broker.describe(byKafka.topics().keySet()).equals(byKafka.topics()),
        "the script deletes the topics, and creates them again as Kafka Streams did");
  }
}
