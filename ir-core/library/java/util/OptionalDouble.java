package java.util;

import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

public final class OptionalDouble {
    private final Optional<Double> boxed;

    public OptionalDouble(Optional<Double> boxed) { this.boxed = boxed; }

    public static OptionalDouble of(double value) { return new OptionalDouble(Optional.of(Double.valueOf(value))); }
    public static OptionalDouble empty() { return new OptionalDouble(Optional.empty()); }

    public boolean isPresent() { return boxed.isPresent(); }
    public boolean isEmpty() { return boxed.isEmpty(); }
    public double getAsDouble() { return boxed.get(); }
    public double orElseThrow() { return boxed.get(); }
    public double orElse(double other) { return boxed.orElse(other); }
    public void ifPresent(DoubleConsumer action) { boxed.ifPresent(value -> action.accept(value)); }
    public String toString() { return boxed.toString().replace("Optional", "OptionalDouble"); }

    public double orElseGet(DoubleSupplier other) { return isPresent() ? getAsDouble() : other.getAsDouble(); }

    public <X extends Throwable> double orElseThrow(Supplier<? extends X> failure) throws X {
        return boxed.orElseThrow(failure);
    }

    public boolean equals(Object other) { return other instanceof OptionalDouble that && boxed.equals(that.boxed); }
    public int hashCode() { return boxed.hashCode(); }

    public void ifPresentOrElse(DoubleConsumer action, Runnable otherwise) {
        boxed.ifPresentOrElse(value -> action.accept(value), otherwise);
    }
}
