package java.util;

import java.util.function.DoubleConsumer;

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
}
