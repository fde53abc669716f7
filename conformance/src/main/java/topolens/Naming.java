package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.TopologyException;

/**
 * Compares the rule generated-name with Kafka's own check, and tests its advice for a deployed
 * application.
 */
final class Naming {
  /**
   * @param refused by ensure.explicit.internal.resource.naming, given to the builder's constructor
   * @param refusedByBuild by the same setting, given only to build()
   * @param pinned null if the rule offers no call
   */
  record Case(String id, String describe, boolean refused, boolean refusedByBuild, Pinned pinned) {}

  private static final Pattern CALL = Pattern.compile("pass (\\w+\\.\\w+\\(\"[^)]*\\))");

  private Naming() {}

  static List<Case> make(Cli topolens, long firstSeed, int count) throws Exception {
    List<Case> cases = new ArrayList<>();
    for (long seed = firstSeed; cases.size() < count; seed++) {
      Service service = Service.small(new Random(new SplittableRandom(seed).nextLong()));
      Built built;
      try {
        built = new Built(service);
      } catch (StreamsException e) {
        continue;
      }
      List<JsonNode> calls = calls(topolens.json("analyze", built.describe));
      Pinned pinned = calls.isEmpty() ? null : Pinned.of(built, service, built, calls);
      cases.add(
          new Case(
              "seed-" + seed,
              built.describe,
              isRefused(service, true),
              isRefused(service, false),
              pinned));
    }
    return cases;
  }

  /**
   * Parses each call from the text of a fix. The finding's last subject is the node that gets the
   * call.
   */
  private static List<JsonNode> calls(JsonNode answer) {
    Map<String, JsonNode> calls = new LinkedHashMap<>();
    for (JsonNode finding : answer.at("/topologies/0/findings")) {
      for (JsonNode one :
          finding.get("occurrences").isEmpty() ? List.of(finding) : finding.get("occurrences")) {
        Matcher call = CALL.matcher(one.path("fix").asText());
        if (finding.get("rule").asText().equals("generated-name") && call.find()) {
          JsonNode subjects = one.get("subjects");
          calls.put(
              call.group(1),
              JsonNodeFactory.instance
                  .objectNode()
                  .put("call", call.group(1))
                  .put(
                      "step",
                      subjects.get(subjects.size() - 1).asText().substring("node:".length()))
                  .put("name", "")
                  .put("place", one.get("fix").asText()));
        }
      }
    }
    return List.copyOf(calls.values());
  }

  private static boolean isRefused(Service service, boolean inConstructor) {
    Properties config = new Program("app", p -> {}).config;
    config.put("ensure.explicit.internal.resource.naming", "true");
    StreamsBuilder builder =
        inConstructor
            ? new StreamsBuilder(new TopologyConfig(new StreamsConfig(config)))
            : new StreamsBuilder();
    Built.into(builder, service);
    try {
      builder.build(config);
      return false;
    } catch (TopologyException e) {
      return e.getMessage().contains("has not been named");
    }
  }
}
