package topolens.agent;

/**
 * Remembers where the code made each node of the DSL's graph. The DSL adds its nodes to the
 * topology only in build(), when that stack is gone.
 */
final class Origins {
  /** Filling in a Throwable is cheap. Its frames are only decoded for a new topology. */
  static final class Origin {
    final Throwable source = new Throwable();
    final Throwable window = WINDOW.get();
  }

  private static final WeakIdentityMap<Origin> GRAPH_NODES = new WeakIdentityMap<>();
  private static final WeakIdentityMap<Throwable> WINDOWED_STREAMS = new WeakIdentityMap<>();
  private static final ThreadLocal<Throwable> WINDOW = new ThreadLocal<>();
  private static final ThreadLocal<Origin> MERGING = new ThreadLocal<>();

  private Origins() {}

  static Origin of(Object graphNode) {
    return GRAPH_NODES.get(graphNode);
  }

  static void graphNodeCreated(Object graphNode) {
    GRAPH_NODES.put(graphNode, new Origin());
    Building.noteActivity();
  }

  static void windowedBy(Object windowedStream) {
    WINDOWED_STREAMS.put(windowedStream, new Throwable());
  }

  /** Gives the stream's windowedBy call to the nodes that follow, until it is called with null. */
  static void aggregating(Object windowedStream) {
    WINDOW.set(WINDOWED_STREAMS.get(windowedStream));
  }

  /** The optimiser replaces these repartitions with one, which takes the name of the first. */
  static void merging(Iterable<?> repartitions) {
    MERGING.set(of(repartitions.iterator().next()));
  }

  static void merged(Object repartition) {
    Origin first = MERGING.get();
    MERGING.remove();
    if (first != null) {
      GRAPH_NODES.put(repartition, first);
    }
  }
}
