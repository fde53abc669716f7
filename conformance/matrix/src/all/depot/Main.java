package depot;

import depot.Model.Parcel;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Repartitioned;

/** Runs the depot in the way that its first argument names. The second is a folder for state. */
public final class Main {
  static final String SECRET = "marker-secret";
  private static final String DATA = "marker-data";

  private static String stateFolder;

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    stateFolder = arguments[1];
    switch (arguments[0]) {
      case "test" -> test();
      case "isolated" -> isolated(arguments[2]);
      case "service" -> service(arguments[2]);
      case "variants" -> variants(arguments[2]);
      case "large" -> Large.run(settings("claims"), Integer.parseInt(arguments[2]));
      case "styles" -> Styles.run(settings("styles"));
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  // > application: processing.guarantee = exactly_once_v2; num.stream.threads = 2
  // > application: num.standby.replicas = 0; replication.factor = -1; max.task.idle.ms = 0
  // > application: topology.optimization = all; auto.offset.reset = latest
  // > application: group.protocol = classic; topic.segment.bytes = 1048576
  // > application: topic.password = absent; partitioner.class = none
  // > application: partitioner.ignore.keys = false; __internal.override.topic.prefix__ = none
  // > application: deserialization.exception.handler = LogAndContinueExceptionHandler
  // > application: production.exception.handler = DefaultProductionExceptionHandler
  // > application: processing.exception.handler = LogAndFailProcessingExceptionHandler
  // > application: errors.dead.letter.queue.topic.name = none
  // > application: windowstore.changelog.additional.retention.ms = 86400000
  static Properties settings(String id) {
    Properties settings = new Properties();
    settings.put("application.id", id);
    settings.put("bootstrap.servers", "marker-broker.invalid:9092");
    settings.put("state.dir", stateFolder + "/" + Thread.currentThread().getName());
    settings.put("default.key.serde", Serdes.StringSerde.class);
    settings.put("default.value.serde", Formats.ParcelSerde.class.getName());
    settings.put("default.deserialization.exception.handler", LogAndContinueExceptionHandler.class);
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("num.stream.threads", 2);
    settings.put("topology.optimization", "all");
    settings.put("consumer.auto.offset.reset", "latest");
    settings.put("topic.segment.bytes", "1048576");
    settings.put("topic.password", SECRET);
    settings.put("ssl.keystore.password", SECRET);
    settings.put("sasl.jaas.config", "marker.Login required password=\"" + SECRET + "\";");
    settings.put("schema.registry.url", "https://user:" + SECRET + "@marker-registry.invalid");
    return settings;
  }

  /** Prints all that the agent could disturb. */
  private static void test() throws InterruptedException {
    WeakReference<Topology> used = drive();
    try {
      Topology orphan = new Topology().addSink("sink", "topic", "missing");
      System.out.println(orphan);
    } catch (RuntimeException e) {
      print(e);
    }
    Properties wrong = settings("wrong");
    wrong.put("num.stream.threads", "many");
    try (TopologyTestDriver driver = new TopologyTestDriver(small(), wrong)) {
      System.out.println(driver);
    } catch (RuntimeException e) {
      print(e);
    }
    for (int i = 0; i < 20 && used.get() != null; i++) {
      System.gc();
      Thread.sleep(20);
    }
    System.out.println("the topology is collected: " + (used.get() == null));
    System.out.println("default serdes: " + Formats.ParcelSerde.instances);
    System.out.println("supplier calls: " + Parts.suppliersCalled);
    Runtime.getRuntime().halt(3);
  }

  private static WeakReference<Topology> drive() {
    Properties settings = settings("depot");
    Topology topology = Depot.build(settings);
    try (TopologyTestDriver driver = new TopologyTestDriver(topology, settings, Instant.EPOCH)) {
      for (int minute = 0; minute < 20; minute += 9) {
        for (String topic : List.of("owners", "signed", "labels", "rates")) {
          send(driver, topic, Depot.TEXT, minute == 0 ? "" : DATA, minute);
        }
        for (String topic : List.of("depots", "parcels", "sent")) {
          send(driver, topic, Depot.PARCEL, Parcel.of(DATA), minute);
        }
      }
      var text = Depot.TEXT.deserializer();
      var counts = driver.createOutputTopic("counts", text, Serdes.Long().deserializer());
      System.out.println(driver.createOutputTopic("ids", text, text).readKeyValuesToList());
      System.out.println(counts.readKeyValuesToList());
      try {
        driver.getKeyValueStore("names").put(DATA, 7);
      } catch (RuntimeException e) {
        print(e);
      }
    }
    return new WeakReference<>(topology);
  }

  private static <V> void send(
      TopologyTestDriver driver, String topic, Serde<V> serde, V value, int minute) {
    driver
        .createInputTopic(topic, Depot.TEXT.serializer(), serde.serializer())
        .pipeInput(DATA, value, Duration.ofDays(1).plusMinutes(minute).toMillis());
  }

  private static void print(RuntimeException failure) {
    System.out.println(failure.getClass() + " " + List.of(failure.getStackTrace()));
  }

  /** Runs the test in a class loader that cannot see the agent, after Mockito has changed Kafka. */
  private static void isolated(String classPath) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(java.io.File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    var mock = loader.loadClass("org.mockito.Mockito").getMethod("mock", Class.class);
    for (Class<?> type : List.of(KafkaStreams.class, TopologyTestDriver.class)) {
      mock.invoke(null, loader.loadClass(type.getName()));
    }
    Object arguments = new String[] {"test", stateFolder};
    loader
        .loadClass(Main.class.getName())
        .getMethod("main", String[].class)
        .invoke(null, arguments);
  }

  /** Starts two applications, with a pause between them, and then waits as a service does. */
  private static void service(String broker) throws InterruptedException {
    Properties settings = settings("depot");
    settings.put("bootstrap.servers", broker);
    new KafkaStreams(Depot.build(settings), settings) {}.start();
    Thread.sleep(3000);
    Properties secured = settings("second");
    secured.put("security.protocol", "SASL_SSL");
    new KafkaStreams(small(), secured).start();
    new CountDownLatch(1).await();
  }

  /** Builds one topology in several tests, in the given order, and others beside it. */
  private static void variants(String order) {
    List<Runnable> tests = new ArrayList<>();
    tests.add(() -> store("0", new Model.Arrived(1)));
    tests.add(() -> store("1000", new Model.Van(DATA)));
    tests.add(() -> new TopologyTestDriver(small(), settings("small")).close());
    tests.add(Main::withStandby);
    tests.add(Main::withoutId);
    tests.add(Main::withoutId);
    if (order.equals("reversed")) {
      Collections.reverse(tests);
    }
    tests.forEach(order.equals("parallel") ? test -> new Thread(test).start() : Runnable::run);
  }

  private static void store(String cacheBytes, Object value) {
    StreamsBuilder builder = new StreamsBuilder();
    var values = builder.stream("in", Consumed.with(Depot.TEXT, Depot.TEXT)).mapValues(in -> value);
    values.toTable(Materialized.with(Depot.TEXT, Formats.anyJson())).groupBy(KeyValue::pair);
    values.repartition(Repartitioned.with(Depot.TEXT, Formats.anyJson()));
    Properties settings = settings("stored");
    settings.put("cache.max.bytes.buffering", cacheBytes);
    try (TopologyTestDriver driver = new TopologyTestDriver(builder.build(), settings)) {
      send(driver, "in", Depot.TEXT, DATA, 0);
    }
  }

  private static void withStandby() {
    Properties settings = settings("small");
    settings.put("num.standby.replicas", 1);
    new TopologyTestDriver(small(), settings).close();
  }

  private static void withoutId() {
    Properties settings = settings("");
    settings.remove("application.id");
    new TopologyTestDriver(small(), settings).close();
  }

  private static Topology small() {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream("in").to("out");
    return builder.build();
  }
}
