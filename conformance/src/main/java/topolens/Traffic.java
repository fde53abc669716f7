package topolens;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Notes every record that a program writes: to outputs, changelogs and repartition topics. */
public final class Traffic implements ProducerInterceptor<byte[], byte[]> {
  private static final String NOTES = "topolens.traffic";

  /**
   * What went to one topic.
   *
   * @param content each record as key=value, sorted; for a changelog, what its tasks hold in the
   *     end, so a key that two tasks hold is there twice
   */
  record Written(int records, int bytes, List<String> content) {}

  private Collection<ProducerRecord<byte[], byte[]>> sent;

  /** The collection fills as the program runs. */
  static Collection<ProducerRecord<byte[], byte[]>> of(Program program) {
    var sent = new ConcurrentLinkedQueue<ProducerRecord<byte[], byte[]>>();
    program.config.put("producer.interceptor.classes", Traffic.class.getName());
    program.config.put("producer." + NOTES, sent);
    return sent;
  }

  static Map<String, Written> byTopic(Collection<ProducerRecord<byte[], byte[]>> sent) {
    Map<String, List<ProducerRecord<byte[], byte[]>>> topics = new TreeMap<>();
    sent.forEach(r -> topics.computeIfAbsent(r.topic(), topic -> new ArrayList<>()).add(r));
    Map<String, Written> written = new TreeMap<>();
    topics.forEach(
        (topic, records) -> {
          int bytes = 0;
          Map<String, String> content = new TreeMap<>();
          for (var r : records) {
            bytes += r.value() == null ? 0 : r.value().length;
            String key = r.key() == null ? "" : new String(r.key(), StandardCharsets.ISO_8859_1);
            String place =
                topic.endsWith("-changelog") ? r.partition() + " " + key : "" + content.size();
            // A window's start follows the key, in binary.
            String shown = key.replaceAll("(?s)[^ -~].*", "@");
            content.put(place, r.value() == null ? null : shown + "=" + show(r.value()));
          }
          List<String> held = content.values().stream().filter(Objects::nonNull).sorted().toList();
          written.put(topic, new Written(records.size(), bytes, held));
        });
    return written;
  }

  private static String show(byte[] value) {
    if (value.length > Long.BYTES && value[0] == (byte) 0xac && value[1] == (byte) 0xed) {
      return Shop.decode(value).toString();
    }
    return value.length == Long.BYTES ? "" + ByteBuffer.wrap(value).getLong() : "?";
  }

  @Override
  @SuppressWarnings("unchecked") // of() put it there
  public void configure(Map<String, ?> config) {
    sent = (Collection<ProducerRecord<byte[], byte[]>>) config.get(NOTES);
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    sent.add(record);
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

  @Override
  public void close() {}
}
