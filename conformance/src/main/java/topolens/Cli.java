package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Topolens's command line, for the commands that read only descriptions. */
record Cli(String binary) {
  /** Runs a command on descriptions, and reads its answer. */
  JsonNode json(String command, String... descriptions) throws IOException, InterruptedException {
    return json(command, List.of(), descriptions);
  }

  JsonNode json(String command, List<String> flags, String... descriptions)
      throws IOException, InterruptedException {
    List<String> files = new ArrayList<>();
    for (String description : descriptions) {
      files.add(
          Files.writeString(Files.createTempFile("topolens", ".txt"), description).toString());
    }
    List<String> line = new ArrayList<>(List.of(binary, command, "--format", "json"));
    line.addAll(flags);
    line.addAll(files);
    Process process = new ProcessBuilder(line).start();
    byte[] output = process.getInputStream().readAllBytes();
    // Exit code 1 means a breaking diff, which is a valid answer.
    if (process.waitFor() > 1) {
      throw new IOException(line + ": " + new String(process.getErrorStream().readAllBytes()));
    }
    for (String file : files) {
      Files.delete(Path.of(file));
    }
    return new ObjectMapper().readTree(output);
  }
}
