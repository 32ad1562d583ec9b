package java.util.random;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Values of every type and range from random bits, in the JDK's sequence. */
public interface RandomGenerator {
    long nextLong();

    default int nextInt() { return (int) (nextLong() >>> 32); }
    default int nextInt(int bound) { return nextInt(0, bound); }
    default boolean nextBoolean() { return nextInt() < 0; }
    default float nextFloat() { return (nextInt() >>> 8) * 0x1p-24f; }
    default double nextDouble() { return (nextLong() >>> 11) * 0x1p-53; }

    default int nextInt(int origin, int bound) {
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

    default long nextLong(long bound) { return nextLong(0, bound); }

    default long nextLong(long origin, long bound) {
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

    default float nextFloat(float bound) { return nextFloat(0, bound); }
    default double nextDouble(double bound) { return nextDouble(0, bound); }

    default float nextFloat(float origin, float bound) {
        checkRange(origin < bound && Float.isFinite(origin) && Float.isFinite(bound));
        float scale = Float.isFinite(bound - origin) ? 1 : 2;
        float value = (nextFloat() * (bound / scale - origin / scale) + origin / scale) * scale;
        return value < bound ? value : Math.nextDown(bound);
    }

    default double nextDouble(double origin, double bound) {
        checkRange(origin < bound && Double.isFinite(origin) && Double.isFinite(bound));
        double scale = Double.isFinite(bound - origin) ? 1 : 2;
        double value = (nextDouble() * (bound / scale - origin / scale) + origin / scale) * scale;
        return value < bound ? value : Math.nextDown(bound);
    }

    default IntStream ints() { return IntStream.generate(() -> nextInt()); }
    default IntStream ints(long count) { return ints().limit(count); }
    default IntStream ints(int origin, int bound) { return IntStream.generate(() -> nextInt(origin, bound)); }
    default IntStream ints(long count, int origin, int bound) { return ints(origin, bound).limit(count); }
    default DoubleStream doubles() { return DoubleStream.generate(() -> nextDouble()); }
    default DoubleStream doubles(long count) { return doubles().limit(count); }

    default DoubleStream doubles(long count, double origin, double bound) {
        return DoubleStream.generate(() -> nextDouble(origin, bound)).limit(count);
    }

    default LongStream longs() { return LongStream.generate(() -> nextLong()); }
    default LongStream longs(long count) { return longs().limit(count); }

    default LongStream longs(long count, long origin, long bound) {
        return LongStream.generate(() -> nextLong(origin, bound)).limit(count);
    }

    private static void checkRange(boolean isValid) {
        if (!isValid) throw new IllegalArgumentException("bound must be greater than origin");
    }
}
