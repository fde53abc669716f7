package topolens;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.apache.kafka.streams.StreamsBuilder;

/** Compiles pieces of Java as they are printed, with the streams of {@link Shop} in scope. */
final class Snippets {
  private static final String CLASS =
      """
      import java.time.*;
      import java.util.*;
      import java.util.regex.*;
      import org.apache.kafka.common.serialization.*;
      import org.apache.kafka.streams.*;
      import org.apache.kafka.streams.kstream.*;
      import org.apache.kafka.streams.state.*;
      import topolens.Shop.*;

      public class %s implements java.util.function.BiConsumer<StreamsBuilder[], Properties> {
        public void accept(StreamsBuilder[] builders, Properties props) {
          StreamsBuilder builder = builders[0], secondBuilder = builders[1];
      %s
      %s
        }
      }
      """;

  private final Map<String, String> classes = new HashMap<>();
  private final URLClassLoader loader;

  /** Throws if any of them does not compile. */
  Snippets(Collection<String> snippets, Path folder) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-Xlint:unchecked", "-Werror"));
    for (String code : snippets) {
      if (!classes.containsKey(code)) {
        String name = "Snippet" + classes.size();
        classes.put(code, name);
        Path file = folder.resolve(name + ".java");
        Files.writeString(file, CLASS.formatted(name, declarations(code), code));
        arguments.add(file.toString());
      }
    }
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new))
        != 0) {
      throw new IllegalArgumentException("a snippet does not compile");
    }
    loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
  }

  /** Declares only what the code uses, as an unused stream would appear in the description. */
  private static String declarations(String code) {
    String bare = code.replaceAll("\"[^\"]*\"|//.*", "");
    StringBuilder used = new StringBuilder();
    Shop.GIVEN.forEach(
        (name, declaration) -> {
          if (Pattern.compile("\\b" + name + "\\b").matcher(bare).find()) {
            used.append(declaration).append('\n');
          }
        });
    return used.toString();
  }

  /** How many applications the code builds. */
  static int applications(String code) {
    return code.contains("secondBuilder") ? 2 : 1;
  }

  /** Builds one of the code's applications. */
  @SuppressWarnings("unchecked") // CLASS says what it implements
  Program build(String code, int application, String id) throws ReflectiveOperationException {
    var body =
        (BiConsumer<StreamsBuilder[], Properties>)
            loader.loadClass(classes.get(code)).getConstructor().newInstance();
    return new Program(
        id,
        program -> {
          StreamsBuilder[] builders = {new StreamsBuilder(), new StreamsBuilder()};
          builders[application] = program;
          program.config.put("default.value.serde", Shop.AnySerde.class);
          body.accept(builders, program.config);
        });
  }
}
