package java.util;

import java.util.function.LongConsumer;

public class LongSummaryStatistics implements LongConsumer {
    private long count;
    private long sum;
    private long min = Long.MAX_VALUE, max = Long.MIN_VALUE;

    public void accept(long value) {
        count++;
        sum += value;
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    public long getCount() { return count; }
    public long getSum() { return sum; }
    public long getMin() { return min; }
    public long getMax() { return max; }
    public double getAverage() { return count == 0 ? 0 : (double) sum / count; }

    public String toString() {
        return String.format("LongSummaryStatistics{count=%d, sum=%d, min=%d, average=%f, max=%d}",
                count, getSum(), min, getAverage(), max);
    }
}
