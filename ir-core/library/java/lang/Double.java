package java.lang;

import milliner.Decimal;
import milliner.Op;
import milliner.Value;

@Value("double")
public final class Double extends Number implements Comparable<Double> {
    public static final double MIN_VALUE = 0x1p-1074, MIN_NORMAL = 0x1p-1022, MAX_VALUE = 0x1.fffffffffffffp1023;
    public static final double POSITIVE_INFINITY = 1d / 0, NEGATIVE_INFINITY = -1d / 0, NaN = 0d / 0;
    public static final int SIZE = 64, BYTES = 8, MIN_EXPONENT = -1022, MAX_EXPONENT = 1023;

    private final double value;

    public Double(double value) { this.value = value; }

    @Op("op java.convert %value") public static Double valueOf(double value) { return new Double(value); }
    public static String toString(double value) { return Decimal.toString(doubleToRawLongBits(value), 'D'); }
    public static Double valueOf(String text) { return valueOf(parseDouble(text)); }
    public static double sum(double a, double b) { return a + b; }
    public static double min(double a, double b) { return Math.min(a, b); }
    public static double max(double a, double b) { return Math.max(a, b); }
    public static boolean isNaN(double x) { return x != x; }
    public static boolean isInfinite(double x) { return Math.abs(x) == POSITIVE_INFINITY; }
    public static boolean isFinite(double x) { return Math.abs(x) <= MAX_VALUE; }
    public static double parseDouble(String text) { return Decimal.parse(text, false); }

    @Op("op java.bitcast %x") public static native long doubleToRawLongBits(double x);
    @Op("op java.bitcast %bits") public static native double longBitsToDouble(long bits);
    public static long doubleToLongBits(double x) { return x != x ? 0x7FF8000000000000L : doubleToRawLongBits(x); }
    public static int hashCode(double x) { return Long.hashCode(doubleToLongBits(x)); }

    public static int compare(double a, double b) {
        return a < b ? -1 : a > b ? 1 : Long.compare(doubleToLongBits(a), doubleToLongBits(b));
    }

    public int intValue() { return (int) value; }
    public long longValue() { return (long) value; }
    public float floatValue() { return (float) value; }
    @Op("op java.convert %this") public double doubleValue() { return value; }
    public boolean isNaN() { return isNaN(value); }
    public boolean isInfinite() { return isInfinite(value); }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Double other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Double && compareTo((Double) other) == 0; }
}
