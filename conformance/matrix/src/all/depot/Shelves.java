package depot;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Timestamp;
import depot.Formats.Json;
import depot.Model.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Uses the Processor API, with one store for each kind of serde. */
final class Shelves {
  // > type Tag: kind = avro
  // > type Tag: schema = {"fields":[{"name":"doc","type":"string"}],"name":"Tag","type":"record"}
  private static final Schema TAG =
      Formats.avro("{'type':'record','name':'Tag','fields':[{'name':'doc','type':'string'}]}");
  // > type Bin: kind = avro; schema = {"fields":[],"name":"Bin","type":"record"}
  private static final Schema BIN = Formats.avro("{'type':'record','name':'Bin','fields':[]}");

  // > type freight.Crate: kind = protobuf; reserved = 2, 9-11; field.1 = optional string label
  // > type freight.Crate: field.3 = repeated freight.Crate inner
  // > type freight.Crate: field.4 = oneof:lid freight.Wood wood
  // > type freight.Wood: kind = protobuf-enum; constant.PINE = 0; constant.OAK = 5
  private static final Descriptor CRATE =
      Formats.message(
          """
          name: 'freight.proto' package: 'freight' syntax: 'proto3'
          message_type {
            name: 'Crate' oneof_decl { name: 'lid' }
            reserved_range { start: 9 end: 12 } reserved_range { start: 2 end: 3 }
            field { name: 'label' number: 1 type: TYPE_STRING label: LABEL_OPTIONAL }
            field { name: 'inner' number: 3 type: TYPE_MESSAGE type_name: '.freight.Crate'
                    label: LABEL_REPEATED }
            field { name: 'wood' number: 4 type: TYPE_ENUM type_name: '.freight.Wood'
                    label: LABEL_OPTIONAL oneof_index: 0 }
          }
          enum_type { name: 'Wood' value { name: 'PINE' number: 0 } value { name: 'OAK' number: 5 } }
          """);

  private Shelves() {}

  @SuppressWarnings("unchecked")
  static void add(Topology topology) {
    // > makes source
    // > source: call = addSource; value.serde = StringDeserializer
    topology.addSource("labels", null, Depot.TEXT.deserializer(), "labels");
    // > makes sink
    // > sink: call = addSink; key.serde = StringSerializer
    topology.addSink("copy", "label-copies", null, Depot.TEXT.serializer(), "labels");

    // The serde shows the type, and no record is needed.
    // > store refunds: value.type = Model$Refund
    shelf(topology, "refunds", new Json<>(Refund.class), null);
    // > store scans: value.type = Map<String, List<Model$Scan>>
    shelf(topology, "scans", new Json<>(new TypeReference<Map<String, List<Scan>>>() {}), null);
    // > store routes: value.serde = Formats$gson$lambda; value.library = com.google.gson
    // > store routes: value.type = Model$Route
    shelf(topology, "routes", Formats.gson(Route.class), null);
    // > store names: value.serde = ListSerializer(StringSerializer); value.type = List<String>
    shelf(topology, "names", Serdes.ListSerde(ArrayList.class, Depot.TEXT), null);
    // > store blobs: value.serde = ByteArraySerializer; value.type = byte[]
    shelf(topology, "blobs", Serdes.ByteArray(), null);
    // > store bins: value.library = org.apache.avro; value.type = Bin
    shelf(topology, "bins", Formats.avroSerde(BIN), null);
    // > store stamps: value.type = Stamp
    shelf(topology, "stamps", Formats.avroSerde(Stamp.class), null);
    // > store times: value.library = com.google.protobuf; value.type = google.protobuf.Timestamp
    // > type google.protobuf.Timestamp: kind = protobuf; field.1 = optional int64 seconds
    // > type google.protobuf.Timestamp: field.2 = optional int32 nanos
    shelf(topology, "times", Formats.protobuf(Timestamp.parser()), null);

    // Only the records show the type.
    // > store mail: value.serde = Formats$anyJson$anonymous
    // > store mail: value.type = Model$Envelope<Model$Parcel>
    // > store mail: value.library = com.fasterxml.jackson.databind
    shelf(topology, "mail", Formats.anyJson(), id -> new Envelope<>(id, Parcel.of(id)));
    // > store piles: value.type = List<Model$Arrived> | List<Model$Van>
    shelf(topology, "piles", Formats.anyJson(), Shelves::pile);
    // > store tags: value.type = Tag
    shelf(topology, "tags", Formats.avroSerde(null), Shelves::tag);
    // > store franked: value.type = Stamp
    shelf(topology, "franked", Formats.avroSerde(null), id -> new Stamp());
    // > store crates: value.type = freight.Crate
    shelf(
        topology, "crates", Formats.protobuf(null), id -> DynamicMessage.getDefaultInstance(CRATE));
    // > store unused: value.type = unknown; key.type = String
    shelf(topology, "unused", Formats.anyJson(), null);

    // > makes process
    topology.addProcessor("keep-own", keep("own", Parcel::of), "labels");
    // > store: engine = Parts$OwnSupplier; kind = key-value; value.type = Model$Parcel
    topology.addStateStore(
        Stores.keyValueStoreBuilder(new Parts.OwnSupplier(), null, null), "keep-own");

    StoreBuilder<?> rates = store("rates", Depot.TEXT).withLoggingDisabled();
    ProcessorSupplier<String, String, Void, Void> updater = keep("rates", rate -> rate);
    var text = Depot.TEXT.deserializer();
    // > makes source, process
    // > store: source.topic = rates; logging = false; engine = in-memory
    topology.addGlobalStore(rates, "rate-source", text, text, "rates", "keep-rates", updater);
  }

  private static List<?> pile(String id) {
    return id.isEmpty() ? List.of() : List.of(new Arrived(1), new Van(id));
  }

  private static Object tag(String id) {
    return new GenericRecordBuilder(TAG).set("doc", id).build();
  }

  private static void shelf(
      Topology topology, String name, Serde<?> serde, Function<String, ?> to) {
    // > makes process, any number
    // > process: call = addProcessor
    topology.addProcessor("keep-" + name, keep(name, to), "labels");
    // > store: kind = key-value; engine = in-memory; format = plain; caching = true
    topology.addStateStore(store(name, serde).withCachingEnabled(), "keep-" + name);
  }

  private static <V> StoreBuilder<KeyValueStore<String, V>> store(String name, Serde<V> serde) {
    return Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(name), Depot.TEXT, serde);
  }

  private static ProcessorSupplier<String, String, Void, Void> keep(
      String store, Function<String, ?> to) {
    return () -> new Parts.Keep<>(store, to);
  }
}
