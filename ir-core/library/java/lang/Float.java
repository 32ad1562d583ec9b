package java.lang;

import milliner.Decimal;
import milliner.Op;
import milliner.Value;

@Value("float")
public final class Float extends Number implements Comparable<Float> {
    public static final float MIN_VALUE = 0x1p-149f, MIN_NORMAL = 0x1p-126f, MAX_VALUE = 0x1.fffffep127f;
    public static final float POSITIVE_INFINITY = 1f / 0, NEGATIVE_INFINITY = -1f / 0, NaN = 0f / 0;
    public static final int SIZE = 32, BYTES = 4, MIN_EXPONENT = -126, MAX_EXPONENT = 127;

    private final float value;

    public Float(float value) { this.value = value; }

    @Op("op java.convert %value") public static Float valueOf(float value) { return new Float(value); }
    public static String toString(float value) { return Decimal.toString(floatToRawIntBits(value) & 0xFFFFFFFFL, 'F'); }
    public static Float valueOf(String text) { return valueOf(parseFloat(text)); }
    public static float sum(float a, float b) { return a + b; }
    public static float min(float a, float b) { return Math.min(a, b); }
    public static float max(float a, float b) { return Math.max(a, b); }
    public static boolean isNaN(float x) { return x != x; }
    public static boolean isInfinite(float x) { return Math.abs(x) == POSITIVE_INFINITY; }
    public static boolean isFinite(float x) { return Math.abs(x) <= MAX_VALUE; }
    public static float parseFloat(String text) { return (float) Decimal.parse(text, true); }

    @Op("op java.bitcast %x") public static native int floatToRawIntBits(float x);
    @Op("op java.bitcast %bits") public static native float intBitsToFloat(int bits);
    public static int floatToIntBits(float x) { return x != x ? 0x7FC00000 : floatToRawIntBits(x); }
    public static int hashCode(float x) { return floatToIntBits(x); }

    public static int compare(float a, float b) {
        return a < b ? -1 : a > b ? 1 : Integer.compare(floatToIntBits(a), floatToIntBits(b));
    }

    public static float float16ToFloat(short half) {
        int sign = half >> 15 << 31, bits = (half & 0x7FFF) << 13;
        if (bits >= 0x0F800000) return intBitsToFloat(sign | 0x7F800000 | bits);
        if (bits >= 0x00800000) return intBitsToFloat(sign | bits + 0x38000000);
        return intBitsToFloat(sign | floatToRawIntBits((half & 0x3FF) * 0x1p-24f));
    }

    public static short floatToFloat16(float x) {
        int sign = floatToRawIntBits(x) >> 16 & 0x8000, bits = floatToRawIntBits(x) & 0x7FFFFFFF;
        if (bits > 0x7F800000) return (short) (sign | 0x7E00 | bits >> 13 & 0x3FF);
        if (bits >= 0x477FF000) return (short) (sign | 0x7C00);
        if (bits >= 0x38800000) return (short) (sign | bits - 0x38000000 + 0xFFF + (bits >> 13 & 1) >> 13);
        // Next to a half, a float's last place is that of a subnormal result.
        return (short) (sign | floatToRawIntBits(intBitsToFloat(bits) + 0.5f) - 0x3F000000);
    }

    public int intValue() { return (int) value; }
    public long longValue() { return (long) value; }
    @Op("op java.convert %this") public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public boolean isNaN() { return isNaN(value); }
    public boolean isInfinite() { return isInfinite(value); }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Float other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Float && compareTo((Float) other) == 0; }
}
