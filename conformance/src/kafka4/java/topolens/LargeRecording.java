package topolens;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.TopologyDescription;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** One of the {@link LargeServices}, with traffic, and a record that a sink cannot serialize. */
final class LargeRecording implements Instance.App {
  private static final String ID = "lending";
  private static final String INPUT = "acme.lending.applications.v4";
  private static final String REFUSING = ID + "-by-applicant-repartition";
  private static final String REFUSAL = "the applicant does not fit the schema";

  @Override
  public void accept(Program p) {
    Map<String, Consumer<Program>> all = new TreeMap<>();
    LargeServices.addTo(all);
    all.get("chain").accept(p);
  }

  @Override
  public StreamThreadExceptionResponse onFailure() {
    return StreamThreadExceptionResponse.REPLACE_THREAD;
  }

  /** Also truncates values, because the service's dummy logic only makes them longer. */
  public static final class Strict extends Serdes.WrapperSerde<String> {
    public Strict() {
      super(Strict::write, new StringDeserializer());
    }

    private static byte[] write(String topic, String value) {
      if (value == null) {
        return null;
      }
      if (topic.equals(REFUSING) && value.equals("poison") && Faults.due("schema", 1, "")) {
        throw new SerializationException(REFUSAL);
      }
      return value.substring(0, Math.min(value.length(), 24)).getBytes(StandardCharsets.UTF_8);
    }
  }

  public static void main(String[] args) {
    Recording.make(Path.of(args[0]), 1, Map.of(), LargeRecording::record);
  }

  private static void record(Recording r) throws Exception {
    var subtopologies = new Program(ID, new LargeRecording()).built.describe().subtopologies();
    List<String> inputs = new ArrayList<>();
    Map<String, Integer> topics = new TreeMap<>();
    for (var subtopology : subtopologies) {
      for (var node : subtopology.nodes()) {
        if (node instanceof TopologyDescription.Source source) {
          inputs.addAll(source.topicSet());
        } else if (node instanceof TopologyDescription.Sink sink) {
          topics.put(sink.topic(), 2);
        }
      }
    }
    inputs.removeIf(topic -> topic.endsWith("-repartition"));
    inputs.sort(null);
    topics.keySet().removeIf(topic -> topic.endsWith("-repartition"));
    inputs.forEach(topic -> topics.put(topic, 2));
    r.broker.create(topics);
    // Half go to the head of the chain. Each key is its own value, so that the joins match.
    Load load =
        new Load(
            r.broker,
            i -> {
              String key = "%024d".formatted(i / (2 * inputs.size()) % 200);
              return new ProducerRecord<>(
                  i % 2 == 0 ? INPUT : inputs.get(i / 2 % inputs.size()), key, key);
            });
    Map<String, String> settings = new TreeMap<>();
    settings.put("application.id", ID);
    settings.put("num.stream.threads", "2");
    settings.put("default.value.serde", Strict.class.getName());
    settings.put("repartition.purge.interval.ms", "3600000");
    Pod pod = new Pod(r, "pod-a", LargeRecording.class, Layout.KAFKA, settings);
    Pod.awaitTasks(2 * subtopologies.size(), pod);
    load.send(1000);
    r.awaitRead(ID, INPUT);

    var poison = r.broker.send(new ProducerRecord<>(INPUT, 1, "a", "poison"));
    r.awaitRead(ID, INPUT);
    String cause = SerializationException.class.getName() + ": " + REFUSAL;
    var failure = r.failure("schema", "serialization", "by-applicant-repartition-sink", cause);
    Recording.at(failure, 0, poison).put("sinkTopic", REFUSING);
    Pod.awaitTasks(2 * subtopologies.size(), pod);
    load.during(
        () -> {
          Thread.sleep(20_000);
          pod.scrape(Exporter.MICROMETER, "pod-a.prom");
          return null;
        });
    r.pause(ID, pod);
    load.send(400);
    r.topics(ID, new LargeRecording());
    r.consumerGroup(ID);
    Pod.stop(pod);
  }
}
