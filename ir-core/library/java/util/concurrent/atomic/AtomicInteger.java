package java.util.concurrent.atomic;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Host code has one thread. */
public class AtomicInteger {
    private int value;

    public AtomicInteger() {}
    public AtomicInteger(int value) { this.value = value; }

    public int get() { return value; }
    public int intValue() { return value; }
    public void set(int newValue) { value = newValue; }
    public int getAndIncrement() { return value++; }
    public int getAndDecrement() { return value--; }
    public int incrementAndGet() { return ++value; }
    public int decrementAndGet() { return --value; }
    public int addAndGet(int delta) { return value += delta; }
    public int getAndAdd(int delta) { return addAndGet(delta) - delta; }
    public int accumulateAndGet(int x, IntBinaryOperator f) { return value = f.applyAsInt(value, x); }
    public String toString() { return String.valueOf(value); }

    public int updateAndGet(IntUnaryOperator change) { return value = change.applyAsInt(value); }

    public int getAndSet(int newValue) {
        int old = value;
        value = newValue;
        return old;
    }

    public boolean compareAndSet(int expected, int newValue) {
        if (value != expected) return false;
        value = newValue;
        return true;
    }
}
