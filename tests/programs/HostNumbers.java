import java.util.Arrays;
import java.util.Random;

/** Boxes, Math, Random, and numbers as text. */
public class HostNumbers {
    static void show(Object... values) { System.out.println(Arrays.toString(values)); }

    static void fails(Runnable action) {
        try {
            action.run();
            show("no exception");
        } catch (ArithmeticException | IllegalArgumentException e) {
            show(e);
        }
    }

    public static void main(String[] args) {
        show(0f, -0.0, 100f, 1e7f, 9999999f, 1e-3, 9.9e-4, 0.1f + 0.2f, 0.1 + 0.2, 2e23, 1 / 3f, (double) 0.1f);
        show(Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE, Float.NaN, -1 / 0.0, Long.MIN_VALUE);
        show(Integer.toHexString(-2), Long.toBinaryString(10), Long.toHexString(-1), Integer.toString(-35, 36));
        show(Long.toUnsignedString(-3), Long.divideUnsigned(-1, 7), Integer.remainderUnsigned(-1, 7));
        show(Integer.reverse(6), Integer.reverseBytes(0x01020304), Long.reverseBytes(258), Integer.highestOneBit(100));
        show(Integer.numberOfLeadingZeros(1), Long.numberOfTrailingZeros(0), Long.bitCount(-1), Integer.rotateLeft(-2, 3));
        show(Integer.parseInt("-2147483648"), Long.parseLong("+77"), Integer.parseInt("fF", 16), Byte.parseByte("-128"));
        show(Float.parseFloat(" 1.5f "), Double.parseDouble("-.5e3"), Double.valueOf("-Infinity"), Boolean.valueOf("TRUE"));
        for (String text : new String[] {"", "-", "2147483648", "1.0", null}) fails(() -> Integer.parseInt(text));
        for (String text : new String[] {"", "inf", "1e", "1,5"}) fails(() -> Double.parseDouble(text));

        Integer small = 127, same = 127, large = 1000;
        Object wide = 1000L;
        show(small == same, large.equals(1000), wide.equals(large), Double.valueOf(0.0).equals(-0.0));
        show(Float.compare(0f, -0f), Double.compare(Double.NaN, 1 / 0.0), Long.hashCode(-5), Double.hashCode(1.5));
        show(Boolean.hashCode(true), Character.valueOf('a').compareTo('d'), large.byteValue(), Float.valueOf(3e10f).intValue());

        show(Math.round(0.49999997f), Math.round(-2.5), Math.round(2.5f), Math.round(Double.NaN), Math.round(1e30f));
        show(Math.floorDiv(-7, 2), Math.floorMod(-7, 3), Math.ceilDiv(7, 2), Math.ceilDiv(-7L, 2L), Math.clamp(9L, 0, 5));
        show(Math.abs(Integer.MIN_VALUE), Math.min(0f, -0f), Math.max(Double.NaN, 1), Math.signum(-0f), Math.rint(2.5));
        show(Math.ulp(1f), Math.ulp(0.0), Math.ulp(Float.NaN), Math.nextUp(-0f), Math.nextDown(1.0), Math.scalb(3f, -149));
        show(Math.toRadians(30), Math.toDegrees(1), Math.getExponent(10f), Math.multiplyHigh(-3L << 40, 5L << 40));
        show(Math.powExact(2, 30), Math.powExact(-2, 31), Math.powExact(-3L, 39), Math.sqrt(2), Math.fma(2f, 3f, 4f));
        fails(() -> Math.powExact(2, 31));
        fails(() -> Math.powExact(7, 99));
        fails(() -> Math.addExact(Long.MAX_VALUE, 1));
        fails(() -> Math.multiplyExact(1L << 32, 1L << 31));
        fails(() -> Math.floorMod(1, 0));
        double fraction = Math.random();
        show(fraction >= 0 && fraction < 1, new Random().nextInt(1));

        int digest = 0;
        for (int bits = 0; bits < 0x10000; bits += 7) {
            float exact = Float.float16ToFloat((short) bits);
            if (exact != exact) continue;
            for (float x : new float[] {exact, exact * 1.0004883f, exact * 1.0002441f, exact / 3}) {
                digest = 31 * digest + Float.floatToFloat16(x) + Float.floatToIntBits(x);
            }
        }
        show(digest, Float.floatToFloat16(65519f), Float.floatToFloat16(65520f), Float.floatToFloat16(0x1p-25f));

        Random random = new Random(42);
        for (int i = 0; i < 4; i++) {
            show(random.nextInt(), random.nextInt(10), random.nextInt(64), random.nextInt(1_500_000_000));
            show(random.nextInt(-5, 6), random.nextInt(8, 16), random.nextInt(-2_000_000_000, 2_000_000_000));
            show(random.nextLong(), random.nextLong(1000), random.nextLong(-8, 8), random.nextBoolean());
            show(random.nextFloat(), random.nextFloat(1), random.nextFloat(7.5f), random.nextFloat(-1, 1));
            show(random.nextDouble(), random.nextDouble(3), random.nextDouble(-2, 5), (float) random.nextGaussian());
        }
        byte[] bytes = new byte[6];
        random.setSeed(-1);
        random.nextBytes(bytes);
        show(Arrays.toString(bytes), Arrays.toString(random.ints(4, 0, 100).toArray()), random.doubles(3).sum());
    }
}
