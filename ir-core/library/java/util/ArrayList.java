package java.util;

import milliner.Host;

/** Free places are kept at both ends, so that it also serves as a queue. */
public class ArrayList<E> extends AbstractList<E> {
    private Object[] elements = new Object[8];
    private int start;
    private int size;

    public ArrayList() {}
    public ArrayList(Collection<? extends E> initial) { addAll(initial); }

    public ArrayList(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
    }

    public int size() { return size; }
    public E get(int index) { return (E) elements[start + Objects.checkIndex(index, size)]; }

    public E set(int index, E element) {
        E old = get(index);
        elements[start + index] = element;
        return old;
    }

    public void add(int index, E element) {
        if (index < 0 || index > size) throw new IndexOutOfBoundsException("Index: " + index + ", Size: " + size);
        if (index == 0 && size > 0) {
            if (start == 0) move(size);
            start--;
        } else {
            if (start + size == elements.length) move(0);
            if (index < size) Host.arrayCopy(elements, start + index, elements, start + index + 1, size - index);
        }
        elements[start + index] = element;
        size++;
    }

    public E remove(int index) {
        E old = get(index);
        size--;
        if (index == 0) {
            elements[start++] = null;
        } else {
            Host.arrayCopy(elements, start + index + 1, elements, start + index, size - index);
            elements[start + size] = null;
        }
        return old;
    }

    private void move(int newStart) {
        Object[] grown = new Object[newStart + 2 * size + 8];
        Host.arrayCopy(elements, start, grown, newStart, size);
        elements = grown;
        start = newStart;
    }

    /** Capacity is only a hint. */
    public void ensureCapacity(int capacity) {}
    public void trimToSize() {}
}
