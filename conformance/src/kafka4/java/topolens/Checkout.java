package topolens;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A team's git repository, and the shell in which they work on it. */
record Checkout(Path folder, Path topolens) {
  record Result(int exit, String output) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(output);
    }
  }

  /** Runs commands that must succeed. */
  String run(String script) throws Exception {
    Result result = attempt("exec 2>&1\n" + script);
    if (result.exit != 0) {
      throw new IllegalStateException(script + " failed:\n" + result.output);
    }
    return result.output;
  }

  Result attempt(String script) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-ec", script)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> env = builder.environment();
    env.put("PATH", topolens.getParent() + ":" + env.get("PATH"));
    // Do not use the caller's repository, hooks or signing keys.
    env.keySet().removeIf(name -> name.startsWith("GIT_"));
    env.put("GIT_CONFIG_GLOBAL", "/dev/null");
    env.put("GIT_CONFIG_NOSYSTEM", "1");
    env.putIfAbsent("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Result(process.waitFor(), output);
  }

  String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  /** Replaces a text that occurs exactly once in the file. */
  void edit(String file, String from, String to) throws IOException {
    String text = read(file);
    if (!text.contains(from) || text.indexOf(from) != text.lastIndexOf(from)) {
      throw new IllegalStateException(file + " does not hold this once: " + from);
    }
    Files.writeString(folder.resolve(file), text.replace(from, to));
  }

  void branch(String name) throws Exception {
    run("git switch -q -c " + name + " main");
  }

  void commit() throws Exception {
    run("git add -A && git commit -q -m \"$(git branch --show-current)\"");
  }

  void merge() throws Exception {
    run("b=$(git branch --show-current); git switch -q main; git merge -q --no-ff --no-edit $b");
  }
}
