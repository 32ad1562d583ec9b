package java.util;

import java.util.function.UnaryOperator;

public interface List<E> extends Collection<E> {
    E get(int index);
    List<E> subList(int start, int end);
    List<E> reversed();

    @SafeVarargs
    static <E> List<E> of(E... elements) { return copyOf(Arrays.asList(elements)); }

    static <E> List<E> copyOf(Collection<? extends E> elements) {
        for (E element : elements) Objects.requireNonNull(element);
        return Collections.unmodifiableList(new ArrayList<E>(elements));
    }

    default E set(int index, E element) { throw new UnsupportedOperationException(); }
    default void add(int index, E element) { throw new UnsupportedOperationException(); }
    default E remove(int index) { throw new UnsupportedOperationException(); }

    default void addFirst(E element) { add(0, element); }
    default void addLast(E element) { add(element); }
    default E getFirst() { return get(existing(0)); }
    default E getLast() { return get(existing(size() - 1)); }
    default E removeFirst() { return remove(existing(0)); }
    default E removeLast() { return remove(existing(size() - 1)); }

    private int existing(int index) {
        if (isEmpty()) throw new NoSuchElementException();
        return index;
    }

    default int indexOf(Object wanted) {
        for (int i = 0; i < size(); i++) {
            if (Objects.equals(wanted, get(i))) return i;
        }
        return -1;
    }

    default int lastIndexOf(Object wanted) {
        int index = size() - 1;
        while (index >= 0 && !Objects.equals(wanted, get(index))) index--;
        return index;
    }

    default void replaceAll(UnaryOperator<E> change) {
        for (int i = 0; i < size(); i++) set(i, change.apply(get(i)));
    }

    default void sort(Comparator<? super E> order) {
        Object[] elements = toArray();
        Arrays.sort(elements, (Comparator<Object>) order);
        for (int i = 0; i < elements.length; i++) set(i, (E) elements[i]);
    }
}
