package java.util;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

public interface Comparator<T> {
    int compare(T a, T b);

    static <T> Comparator<T> naturalOrder() { return (a, b) -> Arrays.compareBy(null, a, b); }
    static <T> Comparator<T> reverseOrder() { return Collections.reverseOrder(); }
    static <T, U> Comparator<T> comparing(Function<? super T, ? extends U> key) { return comparing(key, null); }

    static <T, U> Comparator<T> comparing(Function<? super T, ? extends U> key, Comparator<? super U> order) {
        return (a, b) -> Arrays.compareBy(order, key.apply(a), key.apply(b));
    }

    static <T> Comparator<T> comparingInt(ToIntFunction<? super T> key) {
        return (a, b) -> Integer.compare(key.applyAsInt(a), key.applyAsInt(b));
    }

    static <T> Comparator<T> comparingLong(ToLongFunction<? super T> key) {
        return (a, b) -> Long.compare(key.applyAsLong(a), key.applyAsLong(b));
    }

    static <T> Comparator<T> comparingDouble(ToDoubleFunction<? super T> key) {
        return (a, b) -> Double.compare(key.applyAsDouble(a), key.applyAsDouble(b));
    }

    default Comparator<T> reversed() { return (a, b) -> compare(b, a); }
    default <U> Comparator<T> thenComparing(Function<? super T, ? extends U> key) { return then(comparing(key)); }
    default <U> Comparator<T> thenComparing(Function<? super T, ? extends U> key, Comparator<? super U> order) {
        return then(comparing(key, order));
    }

    default Comparator<T> thenComparing(Comparator<? super T> next) { return then(next); }
    default Comparator<T> thenComparingInt(ToIntFunction<? super T> key) { return then(comparingInt(key)); }
    default Comparator<T> thenComparingLong(ToLongFunction<? super T> key) { return then(comparingLong(key)); }
    default Comparator<T> thenComparingDouble(ToDoubleFunction<? super T> key) { return then(comparingDouble(key)); }

    private Comparator<T> then(Comparator<? super T> next) {
        return (a, b) -> {
            int first = compare(a, b);
            return first != 0 ? first : next.compare(a, b);
        };
    }

    static <T> Comparator<T> nullsFirst(Comparator<? super T> order) {
        return (a, b) -> a == null || b == null ? Boolean.compare(a != null, b != null) : order.compare(a, b);
    }

    static <T> Comparator<T> nullsLast(Comparator<? super T> order) {
        return (a, b) -> a == null || b == null ? Boolean.compare(a == null, b == null) : order.compare(a, b);
    }
}
