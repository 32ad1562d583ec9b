package java.util;

public abstract class AbstractMap<K, V> implements Map<K, V> {
    /** The entry of a key, or null. */
    abstract Entry<K, V> find(Object key);

    /** A list of the entries as they are now, in order. */
    abstract List<Entry<K, V>> entries();

    public boolean containsKey(Object key) { return find(key) != null; }
    public Set<K> keySet() { return new KeySet<K>(this); }
    public boolean equals(Object other) { return other instanceof Map<?, ?> map && entrySet().equals(map.entrySet()); }
    public int hashCode() { return entrySet().hashCode(); }

    public V get(Object key) {
        Entry<K, V> entry = find(key);
        return entry == null ? null : entry.getValue();
    }

    public String toString() {
        String listed = entries().toString();
        return "{" + listed.substring(1, listed.length() - 1) + "}";
    }

    public Collection<V> values() {
        AbstractMap<K, V> map = this;
        return new AbstractCollection<V>() {
            public int size() { return map.size(); }
            public Iterator<V> iterator() { return new KeySet.Projection<V>(new Cursor<K, V>(map), false); }
        };
    }

    public Set<Entry<K, V>> entrySet() {
        AbstractMap<K, V> map = this;
        return new AbstractSet<Entry<K, V>>() {
            public int size() { return map.size(); }
            public Iterator<Entry<K, V>> iterator() { return new Cursor<K, V>(map); }
            public boolean contains(Object x) { return x instanceof Entry<?, ?> e && e.equals(map.find(e.getKey())); }
        };
    }

    private static final class Cursor<K, V> implements Iterator<Entry<K, V>> {
        private final AbstractMap<K, V> map;
        private final Iterator<Entry<K, V>> entries;
        private Entry<K, V> last;
        private int expectedSize;

        Cursor(AbstractMap<K, V> map) {
            this.map = map;
            entries = map.entries().iterator();
            expectedSize = map.size();
        }

        public boolean hasNext() { return entries.hasNext(); }

        public Entry<K, V> next() {
            if (map.size() != expectedSize) throw new ConcurrentModificationException();
            return last = entries.next();
        }

        public void remove() {
            map.remove(last.getKey());
            expectedSize--;
        }
    }

    public static class SimpleEntry<K, V> implements Entry<K, V> {
        private final K key;
        private V value;

        public SimpleEntry(K key, V value) {
            this.key = key;
            this.value = value;
        }

        public K getKey() { return key; }
        public V getValue() { return value; }
        public String toString() { return key + "=" + value; }
        public int hashCode() { return Objects.hashCode(key) ^ Objects.hashCode(value); }

        public V setValue(V replacement) {
            V old = value;
            value = replacement;
            return old;
        }

        public boolean equals(Object other) {
            return other instanceof Entry<?, ?> entry
                    && Objects.equals(key, entry.getKey()) && Objects.equals(value, entry.getValue());
        }
    }
}
