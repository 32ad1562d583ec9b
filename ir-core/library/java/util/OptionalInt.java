package java.util;

import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

public final class OptionalInt {
    private final Optional<Integer> boxed;

    public OptionalInt(Optional<Integer> boxed) { this.boxed = boxed; }

    public static OptionalInt of(int value) { return new OptionalInt(Optional.of(Integer.valueOf(value))); }
    public static OptionalInt empty() { return new OptionalInt(Optional.empty()); }

    public boolean isPresent() { return boxed.isPresent(); }
    public boolean isEmpty() { return boxed.isEmpty(); }
    public int getAsInt() { return boxed.get(); }
    public int orElseThrow() { return boxed.get(); }
    public int orElse(int other) { return boxed.orElse(other); }
    public void ifPresent(IntConsumer action) { boxed.ifPresent(value -> action.accept(value)); }
    public String toString() { return boxed.toString().replace("Optional", "OptionalInt"); }

    public int orElseGet(IntSupplier other) { return isPresent() ? getAsInt() : other.getAsInt(); }

    public <X extends Throwable> int orElseThrow(Supplier<? extends X> failure) throws X {
        return boxed.orElseThrow(failure);
    }

    public boolean equals(Object other) { return other instanceof OptionalInt that && boxed.equals(that.boxed); }
    public int hashCode() { return boxed.hashCode(); }

    public void ifPresentOrElse(IntConsumer action, Runnable otherwise) {
        boxed.ifPresentOrElse(value -> action.accept(value), otherwise);
    }
}
