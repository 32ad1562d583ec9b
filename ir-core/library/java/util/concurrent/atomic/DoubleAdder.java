package java.util.concurrent.atomic;

public class DoubleAdder {
    private double sum;

    public void add(double value) { sum += value; }
    public void reset() { sum = 0; }
    public double sum() { return sum; }
    public double doubleValue() { return sum; }
    public String toString() { return String.valueOf(sum); }
}
