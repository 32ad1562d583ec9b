package java.util.concurrent.atomic;

import java.util.function.IntBinaryOperator;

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
}
