package java.util;

public class LinkedList<E> extends ArrayList<E> implements Deque<E> {
    public LinkedList() {}
    public LinkedList(Collection<? extends E> initial) { super(initial); }

    public void addFirst(E element) { super.addFirst(element); }
    public void addLast(E element) { super.addLast(element); }
    public E getFirst() { return super.getFirst(); }
    public E getLast() { return super.getLast(); }
    public E removeFirst() { return super.removeFirst(); }
    public E removeLast() { return super.removeLast(); }
}
