package shop;

import java.util.function.Function;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Each function is a Kafka Streams application with its own id. */
@SpringBootApplication
public class Shop {
  @Bean
  Function<KStream<String, String>, KStream<String, Long>> count() {
    return orders ->
        orders
            .groupBy((customer, product) -> product, Grouped.with(Serdes.String(), Serdes.String()))
            .count(Materialized.as("order-counts"))
            .toStream();
  }

  @Bean
  Function<KStream<String, String>, KStream<String, String>> gifts() {
    return orders -> orders.filter((customer, product) -> product.startsWith("gift-"));
  }

  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
  }
}
