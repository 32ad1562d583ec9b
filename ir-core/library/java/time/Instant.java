package java.time;

/** A reading of the clock, for timing. */
public final class Instant {
    private static final long EPOCH_OFFSET = System.currentTimeMillis() * 1_000_000 - System.nanoTime();

    final long nanos;

    private Instant(long nanos) { this.nanos = nanos; }

    public static Instant now() { return new Instant(System.nanoTime() + EPOCH_OFFSET); }

    public long toEpochMilli() { return nanos / 1_000_000; }
    public String toString() { throw new UnsupportedOperationException("Milliner has no calendar"); }
}
