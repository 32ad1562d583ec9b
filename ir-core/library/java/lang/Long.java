package java.lang;

import milliner.Op;
import milliner.Value;

@Value("long")
public final class Long extends Number implements Comparable<Long> {
    public static final long MIN_VALUE = 0x8000000000000000L, MAX_VALUE = 0x7FFFFFFFFFFFFFFFL;
    public static final int SIZE = 64, BYTES = 8;

    /** Small values are shared, so that `==` on them holds as in Java. */
    private static Long[] shared;

    private final long value;

    public Long(long value) { this.value = value; }

    @Op("op java.convert %value")
    public static Long valueOf(long value) {
        if (value < -128 || value > 127) return new Long(value);
        if (shared == null) shared = new Long[256];
        if (shared[(int) value + 128] == null) shared[(int) value + 128] = new Long(value);
        return shared[(int) value + 128];
    }

    public static String toString(long value) { return String.valueOf(value); }
    public static Long valueOf(String text) { return valueOf(parseLong(text)); }
    public static long sum(long a, long b) { return a + b; }
    public static long min(long a, long b) { return Math.min(a, b); }
    public static long max(long a, long b) { return Math.max(a, b); }
    public static int compare(long a, long b) { return a < b ? -1 : a > b ? 1 : 0; }
    public static int compareUnsigned(long a, long b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }
    public static int signum(long x) { return compare(x, 0); }
    public static long parseLong(String text) { return parseLong(text, 10); }
    public static String toHexString(long x) { return toUnsignedString(x, 16); }
    public static String toOctalString(long x) { return toUnsignedString(x, 8); }
    public static String toBinaryString(long x) { return toUnsignedString(x, 2); }
    public static String toUnsignedString(long x) { return toUnsignedString(x, 10); }

    @Op("op java.bit_count (%x)") public static native int bitCount(long x);
    @Op("op java.leading_zeros (%x)") public static native int numberOfLeadingZeros(long x);
    @Op("op java.trailing_zeros (%x)") public static native int numberOfTrailingZeros(long x);
    @Op("op java.reverse_bits (%x)") public static native long reverse(long x);
    public static long highestOneBit(long x) { return x & MIN_VALUE >>> numberOfLeadingZeros(x); }
    public static long lowestOneBit(long x) { return x & -x; }
    public static long rotateLeft(long x, int count) { return x << count | x >>> -count; }
    public static long rotateRight(long x, int count) { return x >>> count | x << -count; }

    public static long reverseBytes(long x) {
        return (long) Integer.reverseBytes((int) x) << 32 | Integer.reverseBytes((int) (x >> 32)) & 0xFFFFFFFFL;
    }

    public static int hashCode(long x) { return (int) (x ^ x >>> 32); }
    public static long remainderUnsigned(long a, long b) { return a - divideUnsigned(a, b) * b; }

    public static long divideUnsigned(long a, long b) {
        long estimate = b < 0 ? 0 : (a >>> 1) / b << 1;
        return estimate + (compareUnsigned(a - estimate * b, b) >= 0 ? 1 : 0);
    }

    static String decimal(long x) {
        int end = x < 0 ? 2 : 1;
        for (long rest = x / 10; rest != 0; rest /= 10) end++;
        char[] text = new char[end];
        text[0] = '-';
        do text[--end] = (char) ('0' + Math.abs(x % 10)); while ((x /= 10) != 0);
        return String.sharing(text);
    }

    public static String toString(long x, int radix) {
        char[] text = new char[65];
        int start = text.length;
        // Negative numbers reach further than positive ones.
        for (long rest = x > 0 ? -x : x; rest != 0 || start == text.length; rest /= radix) {
            text[--start] = Character.forDigit((int) -(rest % radix), radix);
        }
        if (x < 0) text[--start] = '-';
        return new String(text, start, text.length - start);
    }

    public static String toUnsignedString(long x, int radix) {
        if (x >= 0) return toString(x, radix);
        return toString(divideUnsigned(x, radix), radix) + toString(remainderUnsigned(x, radix), radix);
    }

    public static long parseLong(String text, int radix) { return parse(text, radix, MIN_VALUE, MAX_VALUE); }

    static long parse(String text, int radix, long least, long greatest) {
        if (text == null) throw new NumberFormatException("Cannot parse null string");
        boolean isNegative = text.startsWith("-");
        int index = isNegative || text.startsWith("+") ? 1 : 0;
        long limit = isNegative ? least : -greatest, negated = 0;
        do {
            int digit = index < text.length() ? Character.digit(text.charAt(index), radix) : -1;
            if (digit < 0 || negated < limit / radix || negated * radix < limit + digit) {
                String base = radix == 10 ? "" : " under radix " + radix;
                throw new NumberFormatException("For input string: \"" + text + "\"" + base);
            }
            negated = negated * radix - digit;
        } while (++index < text.length());
        return isNegative ? negated : -negated;
    }

    public int intValue() { return (int) value; }
    @Op("op java.convert %this") public long longValue() { return value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Long other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Long && compareTo((Long) other) == 0; }
}
