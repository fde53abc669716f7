package topolens;

import java.util.Map;

/**
 * What Kafka makes of a program: its internal topics and its number of tasks, or why it fails.
 *
 * @param failure null if it starts
 */
record Outcome(String failure, int tasks, Map<String, Topic> topics) {
  /** An internal topic, with the configs that Kafka Streams sets on it. */
  record Topic(int partitions, Map<String, String> config) {}

  static Outcome failed(Throwable error) {
    while (error.getCause() != null) {
      error = error.getCause();
    }
    // The name of a thread contains a random id.
    String message = String.valueOf(error.getMessage()).replaceAll("stream-thread \\[.*?\\] ", "");
    return new Outcome(error.getClass().getSimpleName() + ": " + message, 0, Map.of());
  }
}
