package java.util.function;

public interface Function<T, R> {
    R apply(T value);

    static <T> Function<T, T> identity() { return value -> value; }
    default <V> Function<T, V> andThen(Function<? super R, ? extends V> next) { return x -> next.apply(apply(x)); }
    default <V> Function<V, R> compose(Function<? super V, ? extends T> first) { return x -> apply(first.apply(x)); }
}
