package topolens;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Printed;

/** The stateless operators, and shapes of whole applications. */
final class ShapeCases {
  private ShapeCases() {}

  static void addTo(Map<String, Consumer<Program>> all) {
    all.put(
        "stateless-operators",
        p -> {
          KStream<String, String> stream =
              p.read("clicks")
                  .filterNot(Parts::keep)
                  .flatMapValues(v -> List.of(v))
                  .peek(Parts::ignore);
          stream.print(Printed.toSysOut());
          stream.foreach(Parts::ignore);
          stream.peek(Parts::ignore);
          stream.process(Parts.Forward::new);
          stream.mapValues(v -> v, Named.as("call-the-archive"));
        });
    all.put(
        "branch-that-ends-nowhere",
        p ->
            p.read("orders")
                .split()
                .branch(Parts::keep, Branched.withConsumer(s -> s.to("out")))
                .defaultBranch());
    all.put(
        "result-that-is-dropped",
        p -> {
          KStream<String, String> orders = p.read("orders");
          orders.filter(Parts::keep).mapValues(v -> v);
          orders.to("out");
        });
    all.put("dynamic-sink", p -> p.read("orders").to((key, value, context) -> value));
    all.put(
        "retry-loop",
        p ->
            p.<String, String>stream(List.of("orders", "retries"))
                .split()
                .branch(Parts::keep, Branched.withConsumer(s -> s.to("retries")))
                .defaultBranch(Branched.withConsumer(s -> s.to("out"))));
    all.put(
        "unrelated-pipelines",
        p -> {
          p.read("orders").to("out");
          p.read("clicks").to("clicks.copy");
        });
    all.put(
        "two-inputs-one-output",
        p -> {
          p.read("orders").to("out");
          p.read("clicks").to("out");
        });
    List<String> two = List.of("customers", "accounts");
    all.put("topic-list", p -> p.stream(two).to("out"));
    all.put("topic-list-into-a-store", p -> p.stream(two).groupByKey().count());
    all.put(
        "pattern-into-a-store", p -> p.stream(Pattern.compile("audit\\..*")).groupByKey().count());
    all.put("inputs-merged", p -> p.read("orders").merge(p.read("clicks")).to("out"));
    all.put(
        "merge-after-a-join",
        p ->
            p.read("orders")
                .join(p.readTable("payments"), Parts.BOTH)
                .merge(p.read("clicks"))
                .to("out"));
    all.put(
        "processor-api-two-sources",
        p ->
            p.api()
                .addSource("a", "orders")
                .addSource("b", "clicks")
                .addProcessor("copy", Parts.Forward::new, "a", "b")
                .addSink("write", "out", "copy"));
    all.put(
        "own-output-fills-a-global-table",
        p -> {
          p.read("orders").to("staged");
          p.globalTable("staged");
        });
    all.put(
        "one-topic-read-twice",
        p -> {
          p.read("orders").to("out");
          p.read("orders").to("orders.copy");
        });
    all.put(
        "named-branch-that-ends-nowhere",
        p ->
            p.read("orders")
                .split(Named.as("route-"))
                .branch(Parts::keep, Branched.withConsumer(s -> s.to("out"), "good"))
                .defaultBranch(Branched.as("bad")));
  }
}
