import hat.buffer.F16Array;
import hat.buffer.F32Array;
import hat.buffer.S32Array;
import hat.types.F16;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

public class Arithmetic {
    @Reflect
    static void integers(S32Array out, int a, int b, byte small, long wide, boolean flag) {
        int at = GIX() * 8;
        out.array(at, a * b + 1);
        out.array(at + 1, a / b + a % 7);
        out.array(at + 2, a << b | a >>> 3);
        out.array(at + 3, (a & 255) * small - (LIX() >> 2));
        out.array(at + 4, (int) (wide * a >> 32));
        out.array(at + 5, flag ? Math.abs(a) : Integer.MIN_VALUE);
        small += 100;
        out.array(at + 6, Math.max(small, Integer.bitCount(b)));
    }

    @Reflect
    static void least(S32Array data) {
        int i = GIX();
        data.array(i, Math.min(Math.min(-data.array(i), 0 - data.array(i + 1)), data.array(i + 2) * -1));
    }

    @Reflect
    static void reals(F32Array out, F16Array halves, float x, double y) {
        int i = GIX();
        out.array(i, x * out.array(i) + 1e-5f);
        out.array(i, Math.max(x % 3, Float.NEGATIVE_INFINITY) - -x);
        out.array(i, (float) (Math.sqrt(y) / i) + (int) x);
        F16 product = F16.mul(halves.array(i), F16.of(x));
        halves.array(i).value(F16.add(product, halves.array(i)).value());
    }
}
