package java.util;

import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

public interface Collection<E> extends Iterable<E> {
    int size();

    default boolean isEmpty() { return size() == 0; }
    default boolean add(E element) { throw new UnsupportedOperationException(); }
    default void clear() { removeIf(element -> true); }
    default boolean removeAll(Collection<?> others) { return removeIf(element -> others.contains(element)); }
    default boolean retainAll(Collection<?> others) { return removeIf(element -> !others.contains(element)); }
    default Object[] toArray() { return toArray(new Object[size()]); }
    default <T> T[] toArray(IntFunction<T[]> maker) { return toArray(maker.apply(size())); }
    default Stream<E> stream() { return Stream.over(this); }
    default Stream<E> parallelStream() { return stream(); }

    default boolean contains(Object wanted) {
        for (E element : this) {
            if (Objects.equals(wanted, element)) return true;
        }
        return false;
    }

    default boolean containsAll(Collection<?> others) {
        for (Object other : others) {
            if (!contains(other)) return false;
        }
        return true;
    }

    default boolean addAll(Collection<? extends E> others) {
        boolean changed = false;
        for (Object other : others.toArray()) changed |= add((E) other);
        return changed;
    }

    default boolean remove(Object wanted) {
        for (Iterator<E> cursor = iterator(); cursor.hasNext(); ) {
            if (!Objects.equals(wanted, cursor.next())) continue;
            cursor.remove();
            return true;
        }
        return false;
    }

    default boolean removeIf(Predicate<? super E> test) {
        int before = size();
        for (Iterator<E> cursor = iterator(); cursor.hasNext(); ) {
            if (test.test(cursor.next())) cursor.remove();
        }
        return size() != before;
    }

    default <T> T[] toArray(T[] target) {
        if (target.length < size()) target = Arrays.copyOf(target, size());
        int index = 0;
        for (E element : this) target[index++] = (T) element;
        if (index < target.length) target[index] = null;
        return target;
    }
}
