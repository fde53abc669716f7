package shop.payments

import java.time.Duration
import java.util.Properties
import org.apache.kafka.common.serialization.Serdes
import org.apache.kafka.common.utils.Bytes
import org.apache.kafka.streams.KafkaStreams
import org.apache.kafka.streams.StreamsBuilder
import org.apache.kafka.streams.Topology
import org.apache.kafka.streams.kstream.Consumed
import org.apache.kafka.streams.kstream.Materialized
import org.apache.kafka.streams.kstream.TimeWindows
import org.apache.kafka.streams.state.WindowStore

/** Adds up each customer's payments per hour, for each way to pay. */
fun topology(): Topology {
    val builder = StreamsBuilder()
    builder.addUp("card")
    builder.addUp("transfer")
    return builder.build()
}

private fun StreamsBuilder.addUp(method: String) {
    val store = Materialized.`as`<String, Total, WindowStore<Bytes, ByteArray>>("$method-totals").withValueSerde(totalSerde)
    stream("$method-payments", Consumed.with(Serdes.String(), Serdes.Long()))
        .keep { cents -> cents > 0 }
        .groupByKey()
        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
        .aggregate({ Total(0, 0) }, { _, cents, total -> Total(total.payments + 1, total.cents + cents) }, store)
}

fun properties() =
    Properties().apply {
        put("application.id", "payments")
        put("bootstrap.servers", System.getenv("KAFKA_BOOTSTRAP_SERVERS") ?: "localhost:9092")
    }

fun main() {
    KafkaStreams(topology(), properties()).start()
}
