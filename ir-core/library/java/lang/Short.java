package java.lang;

import milliner.Op;
import milliner.Value;

@Value("short")
public final class Short extends Number implements Comparable<Short> {
    public static final short MIN_VALUE = -32768, MAX_VALUE = 32767;
    public static final int SIZE = 16, BYTES = 2;

    /** Small values are shared, so that `==` on them holds as in Java. */
    private static Short[] shared;

    private final short value;

    public Short(short value) { this.value = value; }

    @Op("op java.convert %value")
    public static Short valueOf(short value) {
        if (value < -128 || value > 127) return new Short(value);
        if (shared == null) shared = new Short[256];
        if (shared[value + 128] == null) shared[value + 128] = new Short(value);
        return shared[value + 128];
    }

    public static String toString(short value) { return String.valueOf(value); }
    public static Short valueOf(String text) { return valueOf(parseShort(text)); }
    public static int hashCode(short value) { return value; }
    public static int compare(short a, short b) { return a - b; }
    public static short parseShort(String text) { return (short) Long.parse(text, 10, MIN_VALUE, MAX_VALUE); }
    public static int toUnsignedInt(short value) { return value & 0xFFFF; }
    public static long toUnsignedLong(short value) { return value & 0xFFFF; }

    public int intValue() { return value; }
    public long longValue() { return value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Short other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Short && compareTo((Short) other) == 0; }
}
