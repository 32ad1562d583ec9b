package java.util;

public class TreeSet<E> extends KeySet<E> {
    public TreeSet() { super(new TreeMap<E, Object>()); }
    public TreeSet(Comparator<? super E> order) { super(new TreeMap<E, Object>(order)); }

    public TreeSet(Collection<? extends E> initial) {
        this();
        addAll(initial);
    }

    public boolean add(E element) { return map.put(element, this) == null; }
    public E first() { return tree().firstKey(); }
    public E last() { return tree().lastKey(); }
    public E floor(E element) { return tree().floorKey(element); }
    public E ceiling(E element) { return tree().ceilingKey(element); }

    public E higher(E element) { return tree().higherKey(element); }
    public E lower(E element) { return tree().lowerKey(element); }
    public E getFirst() { return first(); }
    public E getLast() { return last(); }
    public E pollFirst() { return isEmpty() ? null : tree().pollFirstEntry().getKey(); }
    public E pollLast() { return isEmpty() ? null : tree().pollLastEntry().getKey(); }

    private TreeMap<E, Object> tree() { return (TreeMap<E, Object>) map; }
}
