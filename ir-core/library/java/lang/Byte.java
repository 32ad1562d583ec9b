package java.lang;

import milliner.Op;
import milliner.Value;

@Value("byte")
public final class Byte extends Number implements Comparable<Byte> {
    public static final byte MIN_VALUE = -128, MAX_VALUE = 127;
    public static final int SIZE = 8, BYTES = 1;

    /** Small values are shared, so that `==` on them holds as in Java. */
    private static Byte[] shared;

    private final byte value;

    public Byte(byte value) { this.value = value; }

    @Op("op java.convert %value")
    public static Byte valueOf(byte value) {
        if (shared == null) shared = new Byte[256];
        if (shared[value + 128] == null) shared[value + 128] = new Byte(value);
        return shared[value + 128];
    }

    public static String toString(byte value) { return String.valueOf(value); }
    public static Byte valueOf(String text) { return valueOf(parseByte(text)); }
    public static int hashCode(byte value) { return value; }
    public static int compare(byte a, byte b) { return a - b; }
    public static byte parseByte(String text) { return (byte) Long.parse(text, 10, MIN_VALUE, MAX_VALUE); }
    public static int toUnsignedInt(byte value) { return value & 0xFF; }
    public static long toUnsignedLong(byte value) { return value & 0xFF; }

    public int intValue() { return value; }
    public long longValue() { return value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Byte other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Byte && compareTo((Byte) other) == 0; }
}
