package topolens;

import static topolens.Format.Json.STRICT;
import static topolens.Parts.HOUR;
import static topolens.Parts.MINUTE;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;

/** The arguments of a step's call, with its names and its {@link HiddenEdit}s. */
record Options(Step step) {
  /** The JSON serdes that have been compiled, by the edit and the version of the class. */
  private static final Map<String, Serde<?>> COMPILED = new HashMap<>();

  boolean has(HiddenEdit edit) {
    return step.hidden.contains(edit);
  }

  private String name() {
    return step.names.get(step.nameCall());
  }

  /** No record flows, so the types need not fit. Null stands for the default serde. */
  @SuppressWarnings("unchecked")
  private <T> Serde<T> serde(HiddenEdit edit) {
    return (Serde<T>) (has(edit) ? Serdes.ByteArray() : null);
  }

  @SuppressWarnings("unchecked")
  private <T> Serde<T> valueSerde(HiddenEdit edit) {
    HiddenEdit ofClass = step.editsClass;
    if (ofClass == null) {
      return serde(edit);
    }
    String fields = has(ofClass) ? editedFields(ofClass) : "long cents, String note";
    Model model =
        Format.json(
            STRICT,
            "record Total(" + fields + ") {}",
            fields.contains(",") ? "new Total(7, null)" : "new Total(7)");
    return (Serde<T>)
        COMPILED.computeIfAbsent(ofClass + fields, key -> model.forCase(ofClass.name()).serde());
  }

  private static String editedFields(HiddenEdit edit) {
    return switch (edit) {
      case FIELD_REMOVED -> "long cents";
      case FIELD_TYPE -> "double cents, String note";
      default -> "long amount, String note";
    };
  }

  <K, V, S extends StateStore> Materialized<K, V, S> store() {
    String name = step.names.get(Step.STORE);
    Materialized<K, V, S> store =
        name == null ? Materialized.with(null, null) : Materialized.as(name);
    store.withKeySerde(serde(HiddenEdit.STORE_KEY_SERDE));
    store.withValueSerde(valueSerde(HiddenEdit.STORE_VALUE_SERDE));
    if (has(HiddenEdit.LOGGING)) {
      store.withLoggingDisabled();
    }
    if (has(HiddenEdit.CACHING)) {
      store.withCachingDisabled();
    }
    if (has(HiddenEdit.IN_MEMORY)) {
      store.withStoreType(Materialized.StoreType.IN_MEMORY);
    }
    if (has(HiddenEdit.CHANGELOG_CONFIG)) {
      store.withLoggingEnabled(Map.of("segment.ms", "600000"));
    }
    if (has(HiddenEdit.RETENTION)) {
      store.withRetention(Duration.ofDays(7));
    }
    return store;
  }

  Consumed<String, String> consumed() {
    return Consumed.<String, String>as(name())
        .withValueSerde(serde(HiddenEdit.INPUT_SERDE))
        .withTimestampExtractor(
            has(HiddenEdit.EXTRACTOR) ? new WallclockTimestampExtractor() : null);
  }

  /** Kafka replaces the serdes of a table's store with these. */
  Consumed<String, String> consumedAsTable() {
    return Consumed.<String, String>as(name())
        .withKeySerde(serde(HiddenEdit.STORE_KEY_SERDE))
        .withValueSerde(valueSerde(HiddenEdit.STORE_VALUE_SERDE));
  }

  Produced<String, String> produced() {
    return Produced.<String, String>as(name())
        .withValueSerde(serde(HiddenEdit.OUTPUT_SERDE))
        .withStreamPartitioner(has(HiddenEdit.OUTPUT_PARTITIONER) ? new Release.ByLetter() : null);
  }

  Repartitioned<String, String> repartitioned() {
    Repartitioned<String, String> options =
        Repartitioned.<String, String>as(name())
            .withValueSerde(valueSerde(HiddenEdit.REPARTITION_SERDE))
            .withStreamPartitioner(
                has(HiddenEdit.REPARTITION_PARTITIONER) ? new Release.ByLetter() : null);
    return step.setsCount
        ? options.withNumberOfPartitions(has(HiddenEdit.REPARTITION_COUNT) ? 8 : 4)
        : options;
  }

  TimeWindows timeWindows() {
    return TimeWindows.ofSizeAndGrace(doubledBy(HiddenEdit.WINDOW_SIZE, HOUR), grace());
  }

  SessionWindows sessionWindows() {
    return SessionWindows.ofInactivityGapAndGrace(HOUR, grace());
  }

  JoinWindows joinWindows() {
    return JoinWindows.ofTimeDifferenceAndGrace(doubledBy(HiddenEdit.JOIN_WINDOW, MINUTE), grace());
  }

  Duration suppressTime() {
    return doubledBy(HiddenEdit.SUPPRESS_TIME, MINUTE);
  }

  private Duration grace() {
    return doubledBy(HiddenEdit.GRACE, MINUTE);
  }

  private Duration doubledBy(HiddenEdit edit, Duration time) {
    return has(edit) ? time.multipliedBy(2) : time;
  }
}
