package java.util;

public class LinkedHashMap<K, V> extends HashMap<K, V> {
    public LinkedHashMap() {}
    public LinkedHashMap(int capacity) { super(capacity); }
    public LinkedHashMap(Map<? extends K, ? extends V> initial) { super(initial); }

    List<Entry<K, V>> entries() {
        List<Entry<K, V>> all = super.entries();
        all.sort((a, b) -> Long.compare(((Node<K, V>) a).age, ((Node<K, V>) b).age));
        return all;
    }
}
