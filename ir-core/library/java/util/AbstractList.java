package java.util;

public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {
    public boolean add(E element) {
        add(size(), element);
        return true;
    }

    public void clear() {
        while (!isEmpty()) remove(size() - 1);
    }

    public boolean equals(Object other) {
        return other instanceof List && Arrays.equals(toArray(), ((List<?>) other).toArray());
    }

    public int hashCode() { return Arrays.hashCode(toArray()); }
    public Iterator<E> iterator() { return new Cursor<E>(this); }
    public List<E> reversed() { return new Reversed<E>(this); }

    public List<E> subList(int start, int end) {
        Objects.checkFromToIndex(start, end, size());
        return new Part<E>(this, start, end - start);
    }

    private static final class Cursor<E> implements Iterator<E> {
        private final List<E> list;
        private int next;
        private int expectedSize;

        Cursor(List<E> list) {
            this.list = list;
            expectedSize = list.size();
        }

        public boolean hasNext() { return next != list.size(); }

        public E next() {
            if (list.size() != expectedSize) throw new ConcurrentModificationException();
            if (next >= expectedSize) throw new NoSuchElementException();
            return list.get(next++);
        }

        public void remove() {
            list.remove(--next);
            expectedSize--;
        }
    }

    private static final class Reversed<E> extends AbstractList<E> {
        private final List<E> list;

        Reversed(List<E> list) { this.list = list; }

        public int size() { return list.size(); }
        public E get(int index) { return list.get(size() - 1 - index); }
        public E set(int index, E element) { return list.set(size() - 1 - index, element); }
        public void add(int index, E element) { list.add(size() - index, element); }
        public E remove(int index) { return list.remove(size() - 1 - index); }
    }

    private static final class Part<E> extends AbstractList<E> {
        private final List<E> list;
        private final int start;
        private int size;

        Part(List<E> list, int start, int size) {
            this.list = list;
            this.start = start;
            this.size = size;
        }

        public int size() { return size; }
        public E get(int index) { return list.get(start + Objects.checkIndex(index, size)); }
        public E set(int index, E element) { return list.set(start + Objects.checkIndex(index, size), element); }

        public void add(int index, E element) {
            list.add(start + Objects.checkIndex(index, size + 1), element);
            size++;
        }

        public E remove(int index) {
            E removed = list.remove(start + Objects.checkIndex(index, size));
            size--;
            return removed;
        }
    }
}
