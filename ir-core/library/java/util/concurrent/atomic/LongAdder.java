package java.util.concurrent.atomic;

public class LongAdder {
    private long sum;

    public void add(long value) { sum += value; }
    public void increment() { sum++; }
    public void decrement() { sum--; }
    public void reset() { sum = 0; }
    public long sum() { return sum; }
    public long longValue() { return sum; }
    public String toString() { return String.valueOf(sum); }
}
