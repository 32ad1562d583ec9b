package java.util;

public interface Queue<E> extends Collection<E> {
    E element();
    E remove();

    default boolean offer(E element) { return add(element); }
    default E peek() { return isEmpty() ? null : element(); }
    default E poll() { return isEmpty() ? null : remove(); }
}
