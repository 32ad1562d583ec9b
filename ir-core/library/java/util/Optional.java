package java.util;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

public final class Optional<T> {
    private final T value;

    private Optional(T value) { this.value = value; }

    public static <T> Optional<T> empty() { return new Optional<T>(null); }
    public static <T> Optional<T> of(T value) { return new Optional<T>(Objects.requireNonNull(value)); }
    public static <T> Optional<T> ofNullable(T value) { return new Optional<T>(value); }

    public boolean isPresent() { return value != null; }
    public boolean isEmpty() { return value == null; }
    public T get() { return orElseThrow(); }
    public T orElse(T other) { return value != null ? value : other; }
    public T orElseGet(Supplier<? extends T> other) { return value != null ? value : other.get(); }
    public T orElseThrow() { return orElseThrow(() -> new NoSuchElementException("No value present")); }
    public void ifPresent(Consumer<? super T> action) { ifPresentOrElse(action, () -> {}); }
    public String toString() { return value == null ? "Optional.empty" : "Optional[" + value + "]"; }
    public int hashCode() { return Objects.hashCode(value); }
    public boolean equals(Object other) { return other instanceof Optional<?> o && Objects.equals(value, o.value); }

    public <X extends Throwable> T orElseThrow(Supplier<? extends X> failure) throws X {
        if (value == null) throw failure.get();
        return value;
    }

    public void ifPresentOrElse(Consumer<? super T> action, Runnable otherwise) {
        if (value != null) action.accept(value);
        else otherwise.run();
    }

    public Optional<T> filter(Predicate<? super T> test) {
        return new Optional<T>(value != null && test.test(value) ? value : null);
    }

    public <U> Optional<U> map(Function<? super T, ? extends U> change) {
        return new Optional<U>(value == null ? null : change.apply(value));
    }

    public <U> Optional<U> flatMap(Function<? super T, ? extends Optional<? extends U>> change) {
        return new Optional<U>(value == null ? null : change.apply(value).orElse(null));
    }

    public Stream<T> stream() { return isPresent() ? Stream.over(List.of(get())) : Stream.empty(); }

    public Optional<T> or(Supplier<? extends Optional<? extends T>> other) {
        return isPresent() ? this : (Optional<T>) other.get();
    }
}
