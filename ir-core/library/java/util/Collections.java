package java.util;

public final class Collections {
    public static <T> List<T> emptyList() { return List.of(); }
    public static <T> Set<T> emptySet() { return Set.of(); }
    public static <K, V> Map<K, V> emptyMap() { return Map.of(); }
    public static <T> List<T> singletonList(T element) { return nCopies(1, element); }
    public static <T> Comparator<T> reverseOrder() { return (a, b) -> Arrays.compareBy(null, b, a); }
    public static <T> void sort(List<T> list) { list.sort(null); }
    public static <T> void sort(List<T> list, Comparator<? super T> order) { list.sort(order); }
    public static <T> T min(Collection<? extends T> all) { return min(all, null); }
    public static <T> T max(Collection<? extends T> all) { return max(all, null); }
    public static <T> void swap(List<T> list, int a, int b) { list.set(a, list.set(b, list.get(a))); }
    public static <T> void fill(List<T> list, T value) { list.replaceAll(old -> value); }
    public static <T> void shuffle(List<T> list) { shuffle(list, new Random()); }

    @SafeVarargs
    public static <T> boolean addAll(Collection<? super T> target, T... all) {
        return target.addAll(Arrays.asList(all));
    }

    public static <T> T min(Collection<? extends T> all, Comparator<? super T> order) { return best(all, order, -1); }
    public static <T> T max(Collection<? extends T> all, Comparator<? super T> order) { return best(all, order, 1); }

    private static <T> T best(Collection<? extends T> all, Comparator<? super T> order, int sign) {
        T best = all.iterator().next();
        for (T element : all) {
            if (Integer.signum(Arrays.compareBy(order, element, best)) == sign) best = element;
        }
        return best;
    }

    public static int frequency(Collection<?> all, Object wanted) {
        return (int) all.stream().filter(element -> Objects.equals(wanted, element)).count();
    }

    public static <T> int binarySearch(List<? extends T> list, T key) {
        return Arrays.search(list.size(), i -> Arrays.compareBy(null, list.get(i), key));
    }

    public static <T> void reverse(List<T> list) {
        for (int i = 0; i < list.size() / 2; i++) swap(list, i, list.size() - 1 - i);
    }

    public static <T> void shuffle(List<T> list, Random random) {
        for (int i = list.size(); i > 1; i--) swap(list, i - 1, random.nextInt(i));
    }

    public static <T> List<T> nCopies(int count, T element) {
        Object[] copies = new Object[count];
        Arrays.fill(copies, element);
        return unmodifiableList((List<T>) Arrays.asList(copies));
    }

    public static <T> List<T> unmodifiableList(List<? extends T> list) {
        return new AbstractList<T>() {
            public int size() { return list.size(); }
            public T get(int index) { return list.get(index); }
        };
    }

    public static <T> Set<T> unmodifiableSet(Set<? extends T> set) {
        return new AbstractSet<T>() {
            public int size() { return set.size(); }
            public boolean contains(Object element) { return set.contains(element); }
            public Iterator<T> iterator() { return unmodifiableList(new ArrayList<T>(set)).iterator(); }
        };
    }

    public static <K, V> Map<K, V> unmodifiableMap(Map<? extends K, ? extends V> map) {
        AbstractMap<K, V> inner = (AbstractMap<K, V>) map;
        return new AbstractMap<K, V>() {
            public int size() { return inner.size(); }
            public V put(K key, V value) { throw new UnsupportedOperationException(); }
            public V remove(Object key) { throw new UnsupportedOperationException(); }
            Entry<K, V> find(Object key) { return inner.find(key); }
            List<Entry<K, V>> entries() { return inner.entries(); }
        };
    }

    public static <T> Set<T> singleton(T element) { return unmodifiableSet(new HashSet<T>(singletonList(element))); }
    public static <K, V> Map<K, V> singletonMap(K key, V value) { return Map.of(key, value); }
    public static <T> Comparator<T> reverseOrder(Comparator<T> order) { return order.reversed(); }
    public static boolean disjoint(Collection<?> a, Collection<?> b) { return a.stream().noneMatch(x -> b.contains(x)); }

    /** Host code has one thread. */
    public static <T> List<T> synchronizedList(List<T> list) { return list; }
    public static <T> Set<T> synchronizedSet(Set<T> set) { return set; }
    public static <K, V> Map<K, V> synchronizedMap(Map<K, V> map) { return map; }

    public static <T> void rotate(List<T> list, int distance) {
        List<T> before = new ArrayList<T>(list);
        for (int i = 0; i < before.size(); i++) list.set(Math.floorMod((long) i + distance, before.size()), before.get(i));
    }
}
