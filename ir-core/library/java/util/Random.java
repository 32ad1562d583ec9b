package java.util;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import milliner.Host;

/** The linear congruential generator that Java specifies, so a seed gives the JDK's sequence. */
public class Random {
    private static final long MULTIPLIER = 0x5DEECE66DL, MASK = (1L << 48) - 1;
    private static long instances;

    private long state;
    /** The second of the last pair of Gaussian values, or NaN. */
    private double spare;

    public Random() { this(Host.nanoTime() ^ Host.currentTimeMillis() << 20 ^ ++instances * 0x9E3779B97F4A7C15L); }
    public Random(long seed) { setSeed(seed); }

    public void setSeed(long seed) {
        state = (seed ^ MULTIPLIER) & MASK;
        spare = Double.NaN;
    }

    protected int next(int bits) {
        state = state * MULTIPLIER + 11 & MASK;
        return (int) (state >>> 48 - bits);
    }

    public boolean nextBoolean() { return next(1) != 0; }
    public int nextInt() { return next(32); }
    public long nextLong() { return ((long) next(32) << 32) + next(32); }
    public float nextFloat() { return next(24) * 0x1p-24f; }
    public double nextDouble() { return (((long) next(26) << 27) + next(27)) * 0x1p-53; }

    public int nextInt(int bound) {
        if (bound <= 0) throw new IllegalArgumentException("bound must be positive");
        if ((bound & bound - 1) == 0) return (int) ((long) bound * next(31) >> 31);
        int bits = next(31);
        while (bits - bits % bound + (bound - 1) < 0) bits = next(31);
        return bits % bound;
    }

    public int nextInt(int origin, int bound) {
        checkRange(origin < bound);
        int size = bound - origin;
        while (true) {
            int bits = nextInt();
            if ((size & size - 1) == 0) return origin + (bits & size - 1);
            if (size < 0 && bits >= origin && bits < bound) return bits;
            bits >>>= 1;
            if (size > 0 && bits - bits % size + (size - 1) >= 0) return origin + bits % size;
        }
    }

    public long nextLong(long bound) { return nextLong(0, bound); }

    public long nextLong(long origin, long bound) {
        checkRange(origin < bound);
        long size = bound - origin;
        while (true) {
            long bits = nextLong();
            if ((size & size - 1) == 0) return origin + (bits & size - 1);
            if (size < 0 && bits >= origin && bits < bound) return bits;
            bits >>>= 1;
            if (size > 0 && bits - bits % size + (size - 1) >= 0) return origin + bits % size;
        }
    }

    public float nextFloat(float bound) { return nextFloat(0, bound); }
    public double nextDouble(double bound) { return nextDouble(0, bound); }

    public float nextFloat(float origin, float bound) {
        checkRange(origin < bound && Float.isFinite(origin) && Float.isFinite(bound));
        float scale = Float.isFinite(bound - origin) ? 1 : 2;
        float value = (nextFloat() * (bound / scale - origin / scale) + origin / scale) * scale;
        return value < bound ? value : Math.nextDown(bound);
    }

    public double nextDouble(double origin, double bound) {
        checkRange(origin < bound && Double.isFinite(origin) && Double.isFinite(bound));
        double scale = Double.isFinite(bound - origin) ? 1 : 2;
        double value = (nextDouble() * (bound / scale - origin / scale) + origin / scale) * scale;
        return value < bound ? value : Math.nextDown(bound);
    }

    /** Marsaglia's polar method. */
    public double nextGaussian() {
        double value = spare;
        spare = Double.NaN;
        while (value != value) {
            double x = 2 * nextDouble() - 1, y = 2 * nextDouble() - 1, square = x * x + y * y;
            if (square >= 1 || square == 0) continue;
            double scale = Math.sqrt(-2 * Math.log(square) / square);
            value = x * scale;
            spare = y * scale;
        }
        return value;
    }

    public void nextBytes(byte[] bytes) {
        for (int i = 0, bits = 0; i < bytes.length; i++) {
            bits = i % 4 == 0 ? nextInt() : bits >> 8;
            bytes[i] = (byte) bits;
        }
    }

    public IntStream ints() { return IntStream.generate(() -> nextInt()); }
    public IntStream ints(long count) { return ints().limit(count); }
    public IntStream ints(int origin, int bound) { return IntStream.generate(() -> nextInt(origin, bound)); }
    public IntStream ints(long count, int origin, int bound) { return ints(origin, bound).limit(count); }
    public DoubleStream doubles() { return DoubleStream.generate(() -> nextDouble()); }
    public DoubleStream doubles(long count) { return doubles().limit(count); }

    public DoubleStream doubles(long count, double origin, double bound) {
        return DoubleStream.generate(() -> nextDouble(origin, bound)).limit(count);
    }

    private static void checkRange(boolean isValid) {
        if (!isValid) throw new IllegalArgumentException("bound must be greater than origin");
    }
}
