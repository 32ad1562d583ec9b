package java.util;

import java.util.random.RandomGenerator;

/** SplitMix64. */
public final class SplittableRandom implements RandomGenerator {
    private long state;

    public SplittableRandom() { this(new Random().nextLong()); }
    public SplittableRandom(long seed) { state = seed; }

    public long nextLong() {
        long bits = advance();
        bits = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
        return bits ^ bits >>> 31;
    }

    public int nextInt() {
        long bits = advance();
        bits = (bits ^ bits >>> 33) * 0x62A9D9ED799705F5L;
        return (int) ((bits ^ bits >>> 28) * 0xCB24D0A5C88C35B3L >>> 32);
    }

    private long advance() { return state += 0x9E3779B97F4A7C15L; }
}
