package java.lang;

import java.util.Random;
import milliner.Op;

public final class Math {
    public static final double E = 2.718281828459045, PI = 3.141592653589793, TAU = 2 * PI;

    private static Random generator;

    private Math() {}

    @Op("op java.abs (%x)") public static native int abs(int x);
    @Op("op java.abs (%x)") public static native long abs(long x);
    @Op("op java.abs (%x)") public static native float abs(float x);
    @Op("op java.abs (%x)") public static native double abs(double x);
    @Op("op java.min (%a, %b)") public static native int min(int a, int b);
    @Op("op java.min (%a, %b)") public static native long min(long a, long b);
    @Op("op java.min (%a, %b)") public static native float min(float a, float b);
    @Op("op java.min (%a, %b)") public static native double min(double a, double b);
    @Op("op java.max (%a, %b)") public static native int max(int a, int b);
    @Op("op java.max (%a, %b)") public static native long max(long a, long b);
    @Op("op java.max (%a, %b)") public static native float max(float a, float b);
    @Op("op java.max (%a, %b)") public static native double max(double a, double b);
    @Op("op java.fma (%a, %b, %c)") public static native float fma(float a, float b, float c);
    @Op("op java.copy_sign (%x, %sign)") public static native float copySign(float x, float sign);
    @Op("op java.fma (%a, %b, %c)") public static native double fma(double a, double b, double c);
    @Op("op java.copy_sign (%x, %sign)") public static native double copySign(double x, double sign);

    @Op("op java.sqrt (%x)") public static native double sqrt(double x);
    @Op("op java.cbrt (%x)") public static native double cbrt(double x);
    @Op("op java.floor (%x)") public static native double floor(double x);
    @Op("op java.ceil (%x)") public static native double ceil(double x);
    @Op("op java.rint (%x)") public static native double rint(double x);
    @Op("op java.exp (%x)") public static native double exp(double x);
    @Op("op java.expm1 (%x)") public static native double expm1(double x);
    @Op("op java.log (%x)") public static native double log(double x);
    @Op("op java.log10 (%x)") public static native double log10(double x);
    @Op("op java.log1p (%x)") public static native double log1p(double x);
    @Op("op java.sin (%x)") public static native double sin(double x);
    @Op("op java.cos (%x)") public static native double cos(double x);
    @Op("op java.tan (%x)") public static native double tan(double x);
    @Op("op java.asin (%x)") public static native double asin(double x);
    @Op("op java.acos (%x)") public static native double acos(double x);
    @Op("op java.atan (%x)") public static native double atan(double x);
    @Op("op java.sinh (%x)") public static native double sinh(double x);
    @Op("op java.cosh (%x)") public static native double cosh(double x);
    @Op("op java.tanh (%x)") public static native double tanh(double x);
    @Op("op java.pow (%a, %b)") public static native double pow(double a, double b);
    @Op("op java.hypot (%a, %b)") public static native double hypot(double a, double b);
    @Op("op java.atan2 (%a, %b)") public static native double atan2(double a, double b);

    public static double toRadians(double degrees) { return degrees * (PI / 180); }
    public static double toDegrees(double radians) { return radians * (180 / PI); }
    public static float signum(float x) { return x > 0 ? 1f : x < 0 ? -1f : x; }
    public static double signum(double x) { return x > 0 ? 1d : x < 0 ? -1d : x; }
    public static int clamp(long x, int low, int high) { return (int) min(max(x, low), high); }
    public static long clamp(long x, long low, long high) { return min(max(x, low), high); }
    public static float clamp(float x, float low, float high) { return min(max(x, low), high); }
    public static double clamp(double x, double low, double high) { return min(max(x, low), high); }

    // Adding a half first would round twice.
    public static int round(float x) {
        float down = floorFloat(x);
        return (int) (x - down >= 0.5f ? down + 1 : down);
    }

    public static long round(double x) {
        double down = floor(x);
        return (long) (x - down >= 0.5 ? down + 1 : down);
    }

    @Op("op java.floor (%x)") private static native float floorFloat(float x);

    public static int floorDiv(int a, int b) { return a / b - ((a ^ b) < 0 && a % b != 0 ? 1 : 0); }
    public static long floorDiv(long a, long b) { return a / b - ((a ^ b) < 0 && a % b != 0 ? 1 : 0); }
    public static int floorMod(int a, int b) { int rest = a % b; return (rest ^ b) < 0 && rest != 0 ? rest + b : rest; }
    public static int floorMod(long a, int b) { return (int) floorMod(a, (long) b); }
    public static long floorMod(long a, long b) { long rest = a % b; return (rest ^ b) < 0 && rest != 0 ? rest + b : rest; }
    public static int ceilDiv(int a, int b) { return a / b + ((a ^ b) >= 0 && a % b != 0 ? 1 : 0); }
    public static long ceilDiv(long a, long b) { return a / b + ((a ^ b) >= 0 && a % b != 0 ? 1 : 0); }
    public static int ceilMod(int a, int b) { return a - ceilDiv(a, b) * b; }
    public static long ceilMod(long a, long b) { return a - ceilDiv(a, b) * b; }

    public static long multiplyFull(int a, int b) { return (long) a * b; }

    public static long multiplyHigh(long a, long b) {
        long middle = (a >> 32) * (b & 0xFFFFFFFFL) + ((a & 0xFFFFFFFFL) * (b & 0xFFFFFFFFL) >>> 32);
        long carried = (a & 0xFFFFFFFFL) * (b >> 32) + (middle & 0xFFFFFFFFL);
        return (a >> 32) * (b >> 32) + (middle >> 32) + (carried >> 32);
    }

    public static int addExact(int a, int b) { return toIntExact((long) a + b); }
    public static int subtractExact(int a, int b) { return toIntExact((long) a - b); }
    public static int multiplyExact(int a, int b) { return toIntExact((long) a * b); }
    public static int incrementExact(int a) { return addExact(a, 1); }
    public static int negateExact(int a) { return subtractExact(0, a); }
    public static long addExact(long a, long b) { return exact(a + b, ((a ^ a + b) & (b ^ a + b)) >= 0); }
    public static long subtractExact(long a, long b) { return exact(a - b, ((a ^ b) & (a ^ a - b)) >= 0); }
    public static long multiplyExact(long a, long b) { return exact(a * b, multiplyHigh(a, b) == a * b >> 63); }

    public static int toIntExact(long value) {
        if ((int) value != value) throw new ArithmeticException("integer overflow");
        return (int) value;
    }

    private static long exact(long value, boolean fits) {
        if (!fits) throw new ArithmeticException("long overflow");
        return value;
    }

    public static int powExact(int base, int exponent) {
        // Any power that fits a long is told from one that fits an int; the others overflow both.
        return toIntExact(abs(pow(base, exponent)) < 0x1p62 ? powExact((long) base, exponent) : Long.MAX_VALUE);
    }

    public static long powExact(long base, int exponent) {
        if (exponent < 0) throw new ArithmeticException("negative exponent");
        if (exponent < 2) return exponent == 0 ? 1 : base;
        return multiplyExact(powExact(multiplyExact(base, base), exponent / 2), exponent % 2 == 0 ? 1 : base);
    }

    public static int getExponent(float x) { return (Float.floatToRawIntBits(x) >> 23 & 0xFF) - 127; }
    public static int getExponent(double x) { return (int) (Double.doubleToRawLongBits(x) >> 52 & 0x7FF) - 1023; }
    public static float nextDown(float x) { return -nextUp(-x); }
    public static double nextDown(double x) { return -nextUp(-x); }

    public static float nextUp(float x) {
        if (!(x < Float.POSITIVE_INFINITY)) return x;
        return x == 0 ? Float.MIN_VALUE : Float.intBitsToFloat(Float.floatToRawIntBits(x) + (x > 0 ? 1 : -1));
    }

    public static double nextUp(double x) {
        if (!(x < Double.POSITIVE_INFINITY)) return x;
        return x == 0 ? Double.MIN_VALUE : Double.longBitsToDouble(Double.doubleToRawLongBits(x) + (x > 0 ? 1 : -1));
    }

    public static float ulp(float x) {
        return max(Float.intBitsToFloat(Float.floatToRawIntBits(x) & 0x7F800000) * 0x1p-23f + (x != x ? x : 0),
                Float.MIN_VALUE);
    }

    public static double ulp(double x) {
        return max(Double.longBitsToDouble(Double.doubleToRawLongBits(x) & 0x7FFL << 52) * 0x1p-52 + (x != x ? x : 0),
                Double.MIN_VALUE);
    }

    public static float scalb(float x, int power) {
        return (float) (x * Double.longBitsToDouble(1023L + clamp(power, -300, 300) << 52));
    }

    public static double random() {
        if (generator == null) generator = new Random();
        return generator.nextDouble();
    }

    public static int absExact(int a) { return a < 0 ? negateExact(a) : a; }
    public static int decrementExact(int a) { return subtractExact(a, 1); }
    public static long incrementExact(long a) { return addExact(a, 1L); }
    public static long decrementExact(long a) { return subtractExact(a, 1L); }
    public static long negateExact(long a) { return subtractExact(0L, a); }
    public static long absExact(long a) { return a < 0 ? negateExact(a) : a; }
    public static long unsignedMultiplyHigh(long a, long b) { return multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a); }

    public static float nextAfter(float x, double goal) {
        return goal > x ? nextUp(x) : goal < x ? nextDown(x) : goal == x ? (float) goal : Float.NaN;
    }

    public static double nextAfter(double x, double goal) {
        return goal > x ? nextUp(x) : goal < x ? nextDown(x) : goal == x ? goal : Double.NaN;
    }

    /** The odd part of the power comes first, so that a subnormal result rounds once. */
    public static double scalb(double x, int power) {
        power = clamp(power, -2200, 2200);
        x *= Double.longBitsToDouble(1023L + power % 512 << 52);
        for (int steps = abs(power / 512); steps > 0; steps--) x *= power > 0 ? 0x1p512 : 0x1p-512;
        return x;
    }

    public static double IEEEremainder(double a, double b) {
        double size = abs(b), rest = abs(size < 0x1p1023 ? a % (2 * size) : a + 0 * a);
        // Ties go to the even quotient: the first multiple is taken only past the half, the second at it.
        if (rest > size - rest) {
            rest -= size;
            if (rest >= size - rest) rest -= size;
        }
        return size != size ? size : copySign(1d, a) * rest;
    }
}
