package shop.payments

import org.apache.kafka.streams.kstream.KStream

inline fun <K, V> KStream<K, V>.keep(crossinline isWanted: (V) -> Boolean): KStream<K, V> =
    filter { _, value -> isWanted(value) }
