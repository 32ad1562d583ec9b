package java.util;

public interface Deque<E> extends Queue<E> {
    void addFirst(E element);
    void addLast(E element);
    E getFirst();
    E getLast();
    E removeFirst();
    E removeLast();

    default E element() { return getFirst(); }
    default E remove() { return removeFirst(); }
    default void push(E element) { addFirst(element); }
    default E pop() { return removeFirst(); }
    default E peekFirst() { return peek(); }
    default E pollFirst() { return poll(); }
    default E peekLast() { return isEmpty() ? null : getLast(); }
    default E pollLast() { return isEmpty() ? null : removeLast(); }
    default boolean offerLast(E element) { return add(element); }

    default boolean offerFirst(E element) {
        addFirst(element);
        return true;
    }
}
