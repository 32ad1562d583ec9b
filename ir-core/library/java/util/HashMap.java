package java.util;

import java.util.function.BiFunction;

/** Its buckets, and the order in each, are the JDK's, so that printing a map gives the same text. */
public class HashMap<K, V> extends AbstractMap<K, V> {
    static final class Node<K, V> extends SimpleEntry<K, V> {
        final int hash;
        /** How many nodes were made before this one. */
        final long age;
        Node<K, V> next;

        Node(K key, V value, int hash, long age) {
            super(key, value);
            this.hash = hash;
            this.age = age;
        }
    }

    private Node<K, V>[] buckets;
    private int size;
    private long made;

    public HashMap() { this(16); }
    public HashMap(int capacity) { buckets = new Node[capacity < 2 ? 1 : 2 * Integer.highestOneBit(capacity - 1)]; }

    public HashMap(Map<? extends K, ? extends V> initial) {
        this(initial.isEmpty() ? 16 : capacityFor(initial.size()));
        putAll(initial);
    }

    static int capacityFor(int entries) { return (int) Math.ceil(entries / 0.75); }

    public int size() { return size; }

    Entry<K, V> find(Object key) {
        int hash = hash(key);
        Node<K, V> node = buckets[hash & buckets.length - 1];
        while (node != null && !(node.hash == hash && Objects.equals(key, node.getKey()))) node = node.next;
        return node;
    }

    List<Entry<K, V>> entries() {
        List<Entry<K, V>> all = new ArrayList<Entry<K, V>>();
        for (Node<K, V> first : buckets) {
            for (Node<K, V> node = first; node != null; node = node.next) all.add(node);
        }
        return all;
    }

    public V put(K key, V value) {
        Entry<K, V> entry = find(key);
        if (entry != null) return entry.setValue(value);
        append(new Node<K, V>(key, value, hash(key), made++));
        size++;
        growIfFull();
        return null;
    }

    /** Unlike `put`, this grows first, and adds at the front of a bucket. */
    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> change) {
        growIfFull();
        Entry<K, V> entry = find(key);
        int before = size;
        V value = change.apply(key, entry == null ? null : entry.getValue());
        if (size != before) throw new ConcurrentModificationException();
        if (value == null) {
            remove(key);
        } else if (entry != null) {
            entry.setValue(value);
        } else {
            Node<K, V> node = new Node<K, V>(key, value, hash(key), made++);
            node.next = buckets[node.hash & buckets.length - 1];
            buckets[node.hash & buckets.length - 1] = node;
            size++;
        }
        return value;
    }

    public V remove(Object key) {
        Node<K, V> node = (Node<K, V>) find(key);
        if (node == null) return null;
        int index = node.hash & buckets.length - 1;
        if (buckets[index] == node) buckets[index] = node.next;
        for (Node<K, V> before = buckets[index]; before != null; before = before.next) {
            if (before.next == node) before.next = node.next;
        }
        size--;
        return node.getValue();
    }

    private static int hash(Object key) {
        int code = Objects.hashCode(key);
        return code ^ code >>> 16;
    }

    private void append(Node<K, V> node) {
        int index = node.hash & buckets.length - 1;
        Node<K, V> last = buckets[index];
        while (last != null && last.next != null) last = last.next;
        node.next = null;
        if (last == null) buckets[index] = node;
        else last.next = node;
    }

    private void growIfFull() {
        if (size <= buckets.length * 3L / 4) return;
        List<Entry<K, V>> all = entries();
        buckets = new Node[2 * buckets.length];
        for (Entry<K, V> entry : all) append((Node<K, V>) entry);
    }

    public static <K, V> HashMap<K, V> newHashMap(int entries) { return new HashMap<K, V>(capacityFor(entries)); }
}
