package java.util;

/** The keys of a map, as a view. */
class KeySet<E> extends AbstractSet<E> {
    final Map<E, Object> map;

    KeySet(Map<E, ?> map) { this.map = (Map<E, Object>) map; }

    public int size() { return map.size(); }
    public boolean contains(Object key) { return map.containsKey(key); }
    public Iterator<E> iterator() { return new Projection<E>(map.entrySet().iterator(), true); }

    public boolean remove(Object key) {
        int before = size();
        map.remove(key);
        return size() != before;
    }

    /** The keys or the values of some entries. */
    static final class Projection<T> implements Iterator<T> {
        private final Iterator<? extends Map.Entry<?, ?>> entries;
        private final boolean keys;

        Projection(Iterator<? extends Map.Entry<?, ?>> entries, boolean keys) {
            this.entries = entries;
            this.keys = keys;
        }

        public boolean hasNext() { return entries.hasNext(); }
        public void remove() { entries.remove(); }

        public T next() {
            Map.Entry<?, ?> entry = entries.next();
            return keys ? (T) entry.getKey() : (T) entry.getValue();
        }
    }
}
