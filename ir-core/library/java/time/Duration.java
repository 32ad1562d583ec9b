package java.time;

/** Up to 292 years, in nanoseconds. */
public final class Duration implements Comparable<Duration> {
    public static final Duration ZERO = new Duration(0);

    private final long nanos;

    private Duration(long nanos) { this.nanos = nanos; }

    public static Duration ofNanos(long nanos) { return new Duration(nanos); }
    public static Duration ofMillis(long millis) { return ofNanos(Math.multiplyExact(millis, 1_000_000L)); }
    public static Duration ofSeconds(long seconds) { return ofNanos(Math.multiplyExact(seconds, 1_000_000_000L)); }
    public static Duration between(Instant start, Instant end) { return ofNanos(end.nanos - start.nanos); }

    public long toNanos() { return nanos; }
    public long toMillis() { return nanos / 1_000_000; }
    public long toSeconds() { return Math.floorDiv(nanos, 1_000_000_000L); }
    public long getSeconds() { return toSeconds(); }
    public boolean isNegative() { return nanos < 0; }
    public Duration plus(Duration other) { return ofNanos(Math.addExact(nanos, other.nanos)); }
    public Duration minus(Duration other) { return ofNanos(Math.subtractExact(nanos, other.nanos)); }
    public Duration dividedBy(long divisor) { return ofNanos(nanos / divisor); }
    public int compareTo(Duration other) { return Long.compare(nanos, other.nanos); }
    public boolean equals(Object other) { return other instanceof Duration that && that.nanos == nanos; }
    public int hashCode() { return Long.hashCode(toSeconds()) + 51 * Math.floorMod(nanos, 1_000_000_000); }

    public String toString() {
        long hours = nanos / 3_600_000_000_000L, minutes = nanos / 60_000_000_000L % 60, rest = nanos % 60_000_000_000L;
        String seconds = String.format("%d.%09d", Math.abs(rest) / 1_000_000_000, Math.abs(rest) % 1_000_000_000);
        return "PT" + (hours == 0 ? "" : hours + "H") + (minutes == 0 ? "" : minutes + "M")
                + (rest == 0 && nanos != 0 ? "" : (rest < 0 ? "-" : "") + seconds.replaceFirst("\\.?0*$", "") + "S");
    }
}
