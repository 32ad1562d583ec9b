package java.util;

/** A sorted list of entries. */
public class TreeMap<K, V> extends AbstractMap<K, V> {
    private final List<Entry<K, V>> sorted = new ArrayList<Entry<K, V>>();
    private final Comparator<? super K> order;

    public TreeMap() { order = null; }
    public TreeMap(Comparator<? super K> order) { this.order = order; }

    public TreeMap(Map<? extends K, ? extends V> initial) {
        this();
        putAll(initial);
    }

    public int size() { return sorted.size(); }
    public K firstKey() { return sorted.getFirst().getKey(); }
    public K lastKey() { return sorted.getLast().getKey(); }
    public Entry<K, V> firstEntry() { return at(0); }
    public Entry<K, V> lastEntry() { return at(size() - 1); }
    public Entry<K, V> ceilingEntry(K key) { return at(search(key) < 0 ? ~search(key) : search(key)); }
    public Entry<K, V> floorEntry(K key) { return at(search(key) < 0 ? ~search(key) - 1 : search(key)); }
    public Entry<K, V> higherEntry(K key) { return at(search(key) < 0 ? ~search(key) : search(key) + 1); }
    public Entry<K, V> lowerEntry(K key) { return at((search(key) < 0 ? ~search(key) : search(key)) - 1); }
    public Entry<K, V> pollFirstEntry() { return isEmpty() ? null : sorted.removeFirst(); }
    public Entry<K, V> pollLastEntry() { return isEmpty() ? null : sorted.removeLast(); }
    public K higherKey(K key) { return keyOf(higherEntry(key)); }
    public K lowerKey(K key) { return keyOf(lowerEntry(key)); }
    public K ceilingKey(K key) { return keyOf(ceilingEntry(key)); }
    public K floorKey(K key) { return keyOf(floorEntry(key)); }
    public V remove(Object key) { return containsKey(key) ? sorted.remove(search(key)).getValue() : null; }

    Entry<K, V> find(Object key) { return at(search(key)); }
    List<Entry<K, V>> entries() { return new ArrayList<Entry<K, V>>(sorted); }

    public V put(K key, V value) {
        int index = search(key);
        if (index >= 0) return at(index).setValue(value);
        sorted.add(~index, new SimpleEntry<K, V>(key, value));
        return null;
    }

    private Entry<K, V> at(int index) { return index < 0 || index >= size() ? null : sorted.get(index); }
    private K keyOf(Entry<K, V> entry) { return entry == null ? null : entry.getKey(); }
    private int search(Object key) { return Arrays.search(size(), i -> Arrays.compareBy(order, at(i).getKey(), key)); }
}
