package java.util;

import java.util.function.IntConsumer;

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
}
