package java.util;

public class TreeSet<E> extends KeySet<E> {
    public TreeSet() { super(new TreeMap<E, Object>()); }
    public TreeSet(Comparator<? super E> order) { super(new TreeMap<E, Object>(order)); }

    public TreeSet(Collection<? extends E> initial) {
        this();
        addAll(initial);
    }

    public boolean add(E element) { return map.put(element, this) == null; }
    public E first() { return ((TreeMap<E, Object>) map).firstKey(); }
    public E last() { return ((TreeMap<E, Object>) map).lastKey(); }
    public E floor(E element) { return ((TreeMap<E, Object>) map).floorKey(element); }
    public E ceiling(E element) { return ((TreeMap<E, Object>) map).ceilingKey(element); }
}
