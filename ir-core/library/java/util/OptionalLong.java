package java.util;

import java.util.function.LongConsumer;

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
}
