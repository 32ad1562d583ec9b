package java.util;

import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

public final class OptionalLong {
    private final Optional<Long> boxed;

    public OptionalLong(Optional<Long> boxed) { this.boxed = boxed; }

    public static OptionalLong of(long value) { return new OptionalLong(Optional.of(Long.valueOf(value))); }
    public static OptionalLong empty() { return new OptionalLong(Optional.empty()); }

    public boolean isPresent() { return boxed.isPresent(); }
    public boolean isEmpty() { return boxed.isEmpty(); }
    public long getAsLong() { return boxed.get(); }
    public long orElseThrow() { return boxed.get(); }
    public long orElse(long other) { return boxed.orElse(other); }
    public void ifPresent(LongConsumer action) { boxed.ifPresent(value -> action.accept(value)); }
    public String toString() { return boxed.toString().replace("Optional", "OptionalLong"); }

    public long orElseGet(LongSupplier other) { return isPresent() ? getAsLong() : other.getAsLong(); }

    public <X extends Throwable> long orElseThrow(Supplier<? extends X> failure) throws X {
        return boxed.orElseThrow(failure);
    }

    public boolean equals(Object other) { return other instanceof OptionalLong that && boxed.equals(that.boxed); }
    public int hashCode() { return boxed.hashCode(); }

    public void ifPresentOrElse(LongConsumer action, Runnable otherwise) {
        boxed.ifPresentOrElse(value -> action.accept(value), otherwise);
    }
}
