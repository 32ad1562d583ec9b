package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Host code has one thread. */
public class AtomicLong {
    private long value;

    public AtomicLong() {}
    public AtomicLong(long value) { this.value = value; }

    public long get() { return value; }
    public long longValue() { return value; }
    public void set(long newValue) { value = newValue; }
    public long getAndIncrement() { return value++; }
    public long getAndDecrement() { return value--; }
    public long incrementAndGet() { return ++value; }
    public long decrementAndGet() { return --value; }
    public long addAndGet(long delta) { return value += delta; }
    public long getAndAdd(long delta) { return addAndGet(delta) - delta; }
    public long accumulateAndGet(long x, LongBinaryOperator f) { return value = f.applyAsLong(value, x); }
    public String toString() { return String.valueOf(value); }

    public long updateAndGet(LongUnaryOperator change) { return value = change.applyAsLong(value); }

    public long getAndSet(long newValue) {
        long old = value;
        value = newValue;
        return old;
    }

    public boolean compareAndSet(long expected, long newValue) {
        if (value != expected) return false;
        value = newValue;
        return true;
    }
}
