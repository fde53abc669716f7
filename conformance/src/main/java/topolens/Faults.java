package topolens;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * The journal of the failures that a recorded program causes on purpose. All instances share it, so
 * it has the true count even when a failure moves with its task.
 */
final class Faults {
  private Faults() {}

  /** One occurrence of a fault. The place is what the program knows about it, and may be empty. */
  record Entry(String fault, String instance, String place) {}

  /** Says whether the fault must happen once more, and if so records it in the journal. */
  static boolean due(String fault, int times, String place) {
    Path journal = Path.of(System.getProperty("faults"));
    try {
      if (read(journal, fault).size() >= times) {
        return false;
      }
      String line = String.join("\t", fault, System.getProperty("instance"), place) + "\n";
      Files.writeString(journal, line, StandardOpenOption.APPEND);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Entry> read(Path journal, String fault) throws IOException {
    return Files.readAllLines(journal).stream()
        .map(line -> line.split("\t", -1))
        .map(fields -> new Entry(fields[0], fields[1], fields[2]))
        .filter(entry -> entry.fault().equals(fault))
        .toList();
  }
}
