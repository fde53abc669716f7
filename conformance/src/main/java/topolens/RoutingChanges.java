package topolens;

import static topolens.FactChange.IN;
import static topolens.FactChange.OUT;
import static topolens.FactChange.of;
import static topolens.FactChange.topic;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;

/** Changes of the partition that a record goes to. Each input has three partitions. */
final class RoutingChanges {
  private static final String RECORDS = "k=a@1 l=a@1 m=a@1 n=a@1 | k=b@2 l=b@2 m=b@2 n=b@2";
  private static final Consumer<Program> DEFAULT = totals(hop -> hop);

  private RoutingChanges() {}

  static void addTo(List<FactChange> all) {
    add(all, "routing-unchanged", DEFAULT, DEFAULT);
    add(all, "count-changed", counted(2), counted(4));
    add(all, "count-set", DEFAULT, counted(4));
    add(all, "count-removed", counted(4), DEFAULT);
    add(all, "count-set-as-it-was", DEFAULT, counted(3));
    add(all, "count-removed-as-it-was", counted(3), DEFAULT);
    add(
        all,
        "repartition-partitioner",
        DEFAULT,
        totals(hop -> hop.withStreamPartitioner(new Release.ByLetter())));
    add(
        all,
        "output-partitioner",
        p -> p.read(topic(IN, p.id)).to(topic(OUT, p.id)),
        p ->
            p.read(topic(IN, p.id))
                .to(topic(OUT, p.id), Produced.streamPartitioner(new Release.ByLetter())));
    add(
        all,
        "producer-partitioner",
        DEFAULT,
        DEFAULT.andThen(p -> p.config.put("partitioner.class", ProducerByLetter.class.getName())));
  }

  private static void add(
      List<FactChange> all, String id, Consumer<Program> old, Consumer<Program> updated) {
    all.add(of(id, RECORDS, old, updated).withPartitions(3));
  }

  private static Consumer<Program> counted(int partitions) {
    return totals(hop -> hop.withNumberOfPartitions(partitions));
  }

  private static Consumer<Program> totals(UnaryOperator<Repartitioned<String, String>> options) {
    return p ->
        p.read(topic(IN, p.id))
            .repartition(options.apply(Repartitioned.as("hop")))
            .groupByKey()
            .reduce(String::concat, Materialized.as("totals"))
            .toStream()
            .to(topic(OUT, p.id));
  }

  public static final class ProducerByLetter implements Partitioner {
    @Override
    public int partition(
        String topic,
        Object key,
        byte[] keyBytes,
        Object value,
        byte[] valueBytes,
        Cluster cluster) {
      return keyBytes[0] % cluster.partitionCountForTopic(topic);
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
  }
}
