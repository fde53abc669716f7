package shop;

import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafkaStreams;

/** Keeps each product's number of orders, and its last customer. */
@SpringBootApplication
@EnableKafkaStreams
public class Shop {
  @Bean
  KStream<String, String> orders(StreamsBuilder builder) {
    var orders = builder.stream("orders", Consumed.with(Serdes.String(), Serdes.String()));
    var byProduct = orders.map((customer, product) -> KeyValue.pair(product, customer));
    var strings = Grouped.with(Serdes.String(), Serdes.String());
    byProduct.groupByKey(strings).count(Materialized.as("order-counts"));
    byProduct
        .groupByKey(strings)
        .reduce((earlier, later) -> later, Materialized.as("last-customers"));
    return orders;
  }

  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
  }
}
