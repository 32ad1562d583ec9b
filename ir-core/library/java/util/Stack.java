package java.util;

public class Stack<E> extends ArrayList<E> {
    public boolean empty() { return isEmpty(); }

    public E push(E element) {
        add(element);
        return element;
    }

    public E peek() {
        if (isEmpty()) throw new EmptyStackException();
        return getLast();
    }

    public E pop() {
        peek();
        return removeLast();
    }
}
