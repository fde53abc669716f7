package topolens;

import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.StateRestoreListener;

/** One instance of a program, started against the broker. */
final class Running implements AutoCloseable {
  final KafkaStreams streams;

  /** How many records it has read back from changelogs. */
  final AtomicLong restored = new AtomicLong();

  private final CompletableFuture<Void> death = new CompletableFuture<>();

  Running(Program program, Broker broker, Map<String, String> settings) {
    Properties config = new Properties();
    config.putAll(program.config);
    config.put(StreamsConfig.STATE_DIR_CONFIG, broker.folder.resolve("state").toString());
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 100);
    config.put(StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG, 100);
    config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    // A closed instance stays in its group, so use a short timeout for the next to start soon.
    config.put("session.timeout.ms", 2000);
    config.put("heartbeat.interval.ms", 200);
    config.putAll(settings);
    streams = new KafkaStreams(program.built, config);
    streams.setUncaughtExceptionHandler(
        error -> {
          death.completeExceptionally(error);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.setGlobalStateRestoreListener(new Restores());
    try {
      streams.start();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Throws an ExecutionException with the cause if the instance has died. */
  void checkAlive() throws ExecutionException, InterruptedException {
    if (death.isDone()) {
      death.get();
    }
  }

  /** Waits until the instance runs, and counts its tasks. */
  int awaitTasks() throws Exception {
    Broker.await(
        () -> {
          checkAlive();
          return streams.state() == KafkaStreams.State.RUNNING;
        });
    return streams.metadataForLocalThreads().stream()
        .mapToInt(thread -> thread.activeTasks().size())
        .sum();
  }

  @Override
  public void close() {
    streams.close(Duration.ofSeconds(30));
  }

  private final class Restores implements StateRestoreListener {
    @Override
    public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long end, long count) {
      restored.addAndGet(count);
    }

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long total) {}
  }
}
