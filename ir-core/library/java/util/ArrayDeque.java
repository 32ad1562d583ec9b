package java.util;

public class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E> {
    private final ArrayList<E> list = new ArrayList<E>();

    public ArrayDeque() {}
    public ArrayDeque(int capacity) {}
    public ArrayDeque(Collection<? extends E> initial) { addAll(initial); }

    public int size() { return list.size(); }
    public Iterator<E> iterator() { return list.iterator(); }
    public boolean add(E element) { return list.add(Objects.requireNonNull(element)); }
    public void addFirst(E element) { list.addFirst(Objects.requireNonNull(element)); }
    public void addLast(E element) { add(element); }
    public E getFirst() { return list.getFirst(); }
    public E getLast() { return list.getLast(); }
    public E removeFirst() { return list.removeFirst(); }
    public E removeLast() { return list.removeLast(); }
}
