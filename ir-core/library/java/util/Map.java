package java.util;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

public interface Map<K, V> {
    interface Entry<K, V> {
        K getKey();
        V getValue();
        V setValue(V value);

        static <K, V> Comparator<Entry<K, V>> comparingByKey() {
            return (a, b) -> Arrays.compareBy(null, a.getKey(), b.getKey());
        }

        static <K, V> Comparator<Entry<K, V>> comparingByValue() { return comparingByValue(null); }

        static <K, V> Comparator<Entry<K, V>> comparingByValue(Comparator<? super V> order) {
            return (a, b) -> Arrays.compareBy(order, a.getValue(), b.getValue());
        }
    }

    int size();
    V get(Object key);
    boolean containsKey(Object key);
    V put(K key, V value);
    V remove(Object key);
    Set<Entry<K, V>> entrySet();
    Set<K> keySet();
    Collection<V> values();

    static <K, V> Entry<K, V> entry(K key, V value) { return new AbstractMap.SimpleEntry<K, V>(key, value); }
    static <K, V> Map<K, V> of() { return pairs(); }
    static <K, V> Map<K, V> of(K k1, V v1) { return pairs(k1, v1); }
    static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2) { return pairs(k1, v1, k2, v2); }
    static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2, K k3, V v3) { return pairs(k1, v1, k2, v2, k3, v3); }

    static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4) {
        return pairs(k1, v1, k2, v2, k3, v3, k4, v4);
    }

    static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5) {
        return pairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5);
    }

    private static <K, V> Map<K, V> pairs(Object... items) {
        Map<K, V> map = new LinkedHashMap<K, V>();
        for (int i = 0; i < items.length; i += 2) {
            if (map.put((K) items[i], (V) items[i + 1]) == null) continue;
            throw new IllegalArgumentException("duplicate key: " + items[i]);
        }
        return Collections.unmodifiableMap(map);
    }

    @SafeVarargs
    static <K, V> Map<K, V> ofEntries(Entry<? extends K, ? extends V>... entries) {
        Object[] items = new Object[2 * entries.length];
        for (int i = 0; i < entries.length; i++) {
            items[2 * i] = entries[i].getKey();
            items[2 * i + 1] = entries[i].getValue();
        }
        return pairs(items);
    }

    static <K, V> Map<K, V> copyOf(Map<? extends K, ? extends V> map) {
        return Collections.unmodifiableMap(new LinkedHashMap<K, V>(map));
    }

    default boolean isEmpty() { return size() == 0; }
    default void clear() { entrySet().clear(); }
    default boolean containsValue(Object value) { return values().contains(value); }
    default V getOrDefault(Object key, V otherwise) { return containsKey(key) ? get(key) : otherwise; }
    default V putIfAbsent(K key, V value) { return get(key) == null ? put(key, value) : get(key); }
    default V replace(K key, V value) { return containsKey(key) ? put(key, value) : null; }
    default void putAll(Map<? extends K, ? extends V> other) { other.forEach((key, value) -> put(key, value)); }

    default void forEach(BiConsumer<? super K, ? super V> action) {
        for (Entry<K, V> entry : entrySet()) action.accept(entry.getKey(), entry.getValue());
    }

    default void replaceAll(BiFunction<? super K, ? super V, ? extends V> change) {
        for (Entry<K, V> entry : entrySet()) entry.setValue(change.apply(entry.getKey(), entry.getValue()));
    }

    default V compute(K key, BiFunction<? super K, ? super V, ? extends V> change) {
        V value = change.apply(key, get(key));
        if (value == null) remove(key);
        else put(key, value);
        return value;
    }

    default V computeIfAbsent(K key, Function<? super K, ? extends V> maker) {
        return compute(key, (K same, V old) -> old != null ? old : maker.apply(key));
    }

    default V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> change) {
        return get(key) == null ? null : compute(key, change);
    }

    default V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> combine) {
        return compute(key, (K same, V old) -> old == null ? value : combine.apply(old, value));
    }

    static <K, V> Map<K, V> of(
            K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6) {
        return pairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6);
    }

    static <K, V> Map<K, V> of(
            K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6, K k7, V v7) {
        return pairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7);
    }

    static <K, V> Map<K, V> of(
            K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5, K k6, V v6, K k7, V v7, K k8, V v8) {
        return pairs(k1, v1, k2, v2, k3, v3, k4, v4, k5, v5, k6, v6, k7, v7, k8, v8);
    }
}
