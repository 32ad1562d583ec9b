package java.lang;

import milliner.Op;
import milliner.Value;

@Value("int")
public final class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE = 0x80000000, MAX_VALUE = 0x7FFFFFFF;
    public static final int SIZE = 32, BYTES = 4;

    /** Small values are shared, so that `==` on them holds as in Java. */
    private static Integer[] shared;

    private final int value;

    public Integer(int value) { this.value = value; }

    @Op("op java.convert %value")
    public static Integer valueOf(int value) {
        if (value < -128 || value > 127) return new Integer(value);
        if (shared == null) shared = new Integer[256];
        if (shared[value + 128] == null) shared[value + 128] = new Integer(value);
        return shared[value + 128];
    }

    public static String toString(int value) { return String.valueOf(value); }
    public static Integer valueOf(String text) { return valueOf(parseInt(text)); }
    public static int sum(int a, int b) { return a + b; }
    public static int min(int a, int b) { return Math.min(a, b); }
    public static int max(int a, int b) { return Math.max(a, b); }
    public static int compare(int a, int b) { return a < b ? -1 : a > b ? 1 : 0; }
    public static int compareUnsigned(int a, int b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }
    public static int signum(int x) { return compare(x, 0); }
    public static int parseInt(String text) { return parseInt(text, 10); }
    public static String toHexString(int x) { return toUnsignedString(x, 16); }
    public static String toOctalString(int x) { return toUnsignedString(x, 8); }
    public static String toBinaryString(int x) { return toUnsignedString(x, 2); }
    public static String toUnsignedString(int x) { return toUnsignedString(x, 10); }

    @Op("op java.bit_count (%x)") public static native int bitCount(int x);
    @Op("op java.leading_zeros (%x)") public static native int numberOfLeadingZeros(int x);
    @Op("op java.trailing_zeros (%x)") public static native int numberOfTrailingZeros(int x);
    @Op("op java.reverse_bits (%x)") public static native int reverse(int x);
    public static int highestOneBit(int x) { return x & MIN_VALUE >>> numberOfLeadingZeros(x); }
    public static int lowestOneBit(int x) { return x & -x; }
    public static int rotateLeft(int x, int count) { return x << count | x >>> -count; }
    public static int rotateRight(int x, int count) { return x >>> count | x << -count; }
    public static int reverseBytes(int x) { return x << 24 | (x & 0xFF00) << 8 | x >>> 8 & 0xFF00 | x >>> 24; }

    public static int hashCode(int x) { return x; }
    public static long toUnsignedLong(int x) { return x & 0xFFFFFFFFL; }
    public static int divideUnsigned(int a, int b) { return (int) (toUnsignedLong(a) / toUnsignedLong(b)); }
    public static int remainderUnsigned(int a, int b) { return (int) (toUnsignedLong(a) % toUnsignedLong(b)); }
    public static String toString(int x, int radix) { return Long.toString(x, radix); }
    public static String toUnsignedString(int x, int radix) { return Long.toString(toUnsignedLong(x), radix); }
    public static int parseInt(String text, int radix) { return (int) Long.parse(text, radix, MIN_VALUE, MAX_VALUE); }

    public static Integer getInteger(String property, int otherwise) {
        return valueOf(System.getProperty(property, toString(otherwise)));
    }

    @Op("op java.convert %this") public int intValue() { return value; }
    public long longValue() { return value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Integer other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Integer && compareTo((Integer) other) == 0; }

    public static int parseUnsignedInt(String text) { return parseUnsignedInt(text, 10); }

    public static int parseUnsignedInt(String text, int radix) {
        long value = Long.parseLong(text, radix);
        if (value >>> 32 != 0) throw new NumberFormatException("For input string: \"" + text + "\"");
        return (int) value;
    }
}
