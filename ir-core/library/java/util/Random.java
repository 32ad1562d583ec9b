package java.util;

import java.util.random.RandomGenerator;
import milliner.Host;

/** The linear congruential generator that Java specifies, so a seed gives the JDK's sequence. */
public class Random implements RandomGenerator {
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
}
