package java.util;

public class HashSet<E> extends KeySet<E> {
    public HashSet() { super(new HashMap<E, Object>()); }
    public HashSet(int capacity) { super(new HashMap<E, Object>(capacity)); }
    HashSet(Map<E, Object> map) { super(map); }

    public HashSet(Collection<? extends E> initial) {
        this(HashMap.capacityFor(Math.max(initial.size(), 12)));
        addAll(initial);
    }

    public boolean add(E element) { return map.put(element, this) == null; }

    public static <E> HashSet<E> newHashSet(int elements) { return new HashSet<E>(HashMap.capacityFor(elements)); }
}
