package topolens;

import java.util.Locale;

/**
 * A {@link Format} whose classes or messages are not yet in a package. Each case needs its own
 * package, because the agent calls a type unknown if one JVM has two definitions of it.
 */
interface Model {
  Format<?> inPackage(String name);

  default Format<?> forCase(String id) {
    return inPackage("shop." + id.toLowerCase(Locale.ROOT).replace('-', '_'));
  }
}
