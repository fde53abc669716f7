package shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Counts each customer's orders. */
@ApplicationScoped
public class Shop {
  @ConfigProperty(name = "shop.input")
  String input;

  @Produces
  Topology topology() {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(input, Consumed.with(Serdes.String(), Serdes.String()))
        .groupByKey()
        .count(Materialized.as("order-counts"));
    return builder.build();
  }
}
