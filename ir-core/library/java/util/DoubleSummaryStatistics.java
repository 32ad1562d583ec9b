package java.util;

import java.util.function.DoubleConsumer;

public class DoubleSummaryStatistics implements DoubleConsumer {
    private long count;
    /** Kahan's compensated sum, as in the JDK, and the plain one for when that meets an infinity. */
    private double sum, excess, plainSum;
    private double min = Double.POSITIVE_INFINITY, max = Double.NEGATIVE_INFINITY;

    public void accept(double value) {
        count++;
        double corrected = value - excess, total = sum + corrected;
        excess = total - sum - corrected;
        sum = total;
        plainSum += value;
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    public long getCount() { return count; }
    public double getSum() { return Double.isNaN(sum - excess) ? plainSum : sum - excess; }
    public double getMin() { return min; }
    public double getMax() { return max; }
    public double getAverage() { return count == 0 ? 0 : getSum() / count; }

    public String toString() {
        return String.format("DoubleSummaryStatistics{count=%d, sum=%f, min=%f, average=%f, max=%f}",
                count, getSum(), min, getAverage(), max);
    }
}
