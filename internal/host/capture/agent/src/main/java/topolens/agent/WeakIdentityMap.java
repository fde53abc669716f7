package topolens.agent;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Attaches values to objects without keeping them alive or calling their equals or hashCode. */
final class WeakIdentityMap<V> {
  private final Map<Key, V> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  V get(Object key) {
    return key == null ? null : entries.get(new Key(key, null));
  }

  void put(Object key, V value) {
    removeCollected();
    entries.put(new Key(key, collected), value);
  }

  V getOrAdd(Object key, Supplier<V> create) {
    V value = get(key);
    if (value != null) {
      return value;
    }
    removeCollected();
    return entries.computeIfAbsent(new Key(key, collected), absent -> create.get());
  }

  private void removeCollected() {
    for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
      entries.remove(key);
    }
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other == this || other instanceof Key && get() != null && get() == ((Key) other).get();
    }
  }
}
