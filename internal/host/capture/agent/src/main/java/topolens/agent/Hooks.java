package topolens.agent;

import java.util.function.BiFunction;

/** Passes each call from Kafka to the class that handles it. */
final class Hooks implements BiFunction<Integer, Object[], Object> {
  /** Only a JVM that uses Kafka pays for compiling the hooks' patterns. */
  private static final class Lazy {
    static final Hook[] HOOKS = Hook.values();
  }

  @Override
  public Object apply(Integer number, Object[] values) {
    Call call = new Call(values);
    try {
      Hook hook = Lazy.HOOKS[number];
      if (hook.changesBehaviour()) {
        return Stopper.answer(hook, call);
      }
      gather(hook, call);
    } catch (Throwable failure) {
      Journal.failed(call.method(), failure);
    }
    return null;
  }

  private static void gather(Hook hook, Call call) throws ReflectiveOperationException {
    switch (hook) {
      case GRAPH_NODE:
        Origins.graphNodeCreated(call.receiver());
        break;
      case WRITE_GRAPH_NODE:
        Building.of(call.argument(0)).writing = Origins.of(call.receiver());
        break;
      case GRAPH_WRITTEN:
        Building.of(Reflect.get(call.receiver(), "internalTopologyBuilder")).writing = null;
        break;
      case MERGE_REPARTITIONS:
        Origins.merging((Iterable<?>) call.argument(0));
        break;
      case MERGED_REPARTITION:
        Origins.merged(call.result());
        break;
      case WINDOWED_BY:
        Origins.windowedBy(call.result());
        break;
      case WINDOWED_AGGREGATION:
        Origins.aggregating(call.receiver());
        break;
      case WINDOWED_AGGREGATION_END:
        Origins.aggregating(null);
        break;
      case ADD_NODE:
        Building.of(call.receiver()).nodeAdded(call.receiver(), call.arguments());
        break;
      case ADD_STORE:
        Building.of(call.receiver()).storeAdded(call.receiver());
        break;
      case WRAP_SUPPLIER:
        Building.of(call.receiver()).wrapping((String) call.argument(0), call.argument(1));
        break;
      case REACH:
        Reach.begin(call);
        break;
      case REACH_END:
        Reach.end();
        break;
      case CONFIGURE:
        Reach.configuring(call.receiver(), call.argument(0));
        break;
      case STORE_BUILT:
        Reach.storeBuilt(call.receiver(), call.result());
        break;
      case TOPOLOGY_BUILT:
        Reach.topologyBuilt(call.receiver());
        Records.watch(Building.of(call.receiver()).captured, call.result());
        break;
      case DEFAULT_KEY_SERDE:
        DefaultSerdes.created(call.receiver(), "key", call.result());
        break;
      case DEFAULT_VALUE_SERDE:
        DefaultSerdes.created(call.receiver(), "value", call.result());
        break;
      default:
        Records.see(hook, call);
    }
  }
}
