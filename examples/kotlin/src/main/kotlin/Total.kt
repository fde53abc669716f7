package shop.payments

import org.apache.kafka.common.serialization.Serde
import org.apache.kafka.common.serialization.Serdes

data class Total(
    val payments: Int,
    val cents: Long,
)

val totalSerde: Serde<Total> =
    Serdes.serdeFrom(
        { _, total -> total?.let { "${it.payments},${it.cents}".toByteArray() } },
        { _, bytes -> bytes?.decodeToString()?.split(",")?.let { Total(it[0].toInt(), it[1].toLong()) } },
    )
