package topolens.agent;

import java.util.Arrays;
import java.util.List;

/** One call of a hooked method of Kafka. */
final class Call {
  static final int RECEIVER = 1;
  static final int METHOD = 2;
  static final int FIRST_ARGUMENT = 3;

  private final Object[] values;

  Call(Object[] values) {
    this.values = values;
  }

  Object result() {
    return values[0];
  }

  Object receiver() {
    return values[RECEIVER];
  }

  /** Returns the names of the class and the method, joined by a dot. */
  String method() {
    return (String) values[METHOD];
  }

  /** Returns null if the method has fewer arguments. */
  Object argument(int index) {
    return FIRST_ARGUMENT + index < values.length ? values[FIRST_ARGUMENT + index] : null;
  }

  List<Object> arguments() {
    return Arrays.asList(values).subList(FIRST_ARGUMENT, values.length);
  }
}
