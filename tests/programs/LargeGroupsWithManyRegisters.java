// The largest legal group launches, though its kernel would like more registers than that many work-items can have.
import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.backend.Backend;
import hat.buffer.S32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

public class LargeGroupsWithManyRegisters {
    static final int GROUP = 1024;

    @Reflect
    static void mix(S32Array in, S32Array out, int rounds) {
        long a0 = in.array(LIX() + 0), a1 = in.array(LIX() + 1), a2 = in.array(LIX() + 2), a3 = in.array(LIX() + 3);
        long a4 = in.array(LIX() + 4), a5 = in.array(LIX() + 5), a6 = in.array(LIX() + 6), a7 = in.array(LIX() + 7);
        long b0 = in.array(LIX() + 8), b1 = in.array(LIX() + 9), b2 = in.array(LIX() + 10), b3 = in.array(LIX() + 11);
        long b4 = in.array(LIX() + 12), b5 = in.array(LIX() + 13), b6 = in.array(LIX() + 14), b7 = in.array(LIX() + 15);
        long c0 = in.array(LIX() + 16), c1 = in.array(LIX() + 17), c2 = in.array(LIX() + 18), c3 = in.array(LIX() + 19);
        long c4 = in.array(LIX() + 20), c5 = in.array(LIX() + 21), c6 = in.array(LIX() + 22), c7 = in.array(LIX() + 23);
        long d0 = in.array(LIX() + 24), d1 = in.array(LIX() + 25), d2 = in.array(LIX() + 26), d3 = in.array(LIX() + 27);
        long d4 = in.array(LIX() + 28), d5 = in.array(LIX() + 29), d6 = in.array(LIX() + 30), d7 = in.array(LIX() + 31);
        long e0 = in.array(LIX() + 32), e1 = in.array(LIX() + 33), e2 = in.array(LIX() + 34), e3 = in.array(LIX() + 35);
        long e4 = in.array(LIX() + 36), e5 = in.array(LIX() + 37), e6 = in.array(LIX() + 38), e7 = in.array(LIX() + 39);
        for (int round = 0; round < rounds + in.array(0); round++) {
            a0 += a1 * c1; a1 += a2 * c2; a2 += a3 * c3; a3 += a4 * c4;
            a4 += a5 * c5; a5 += a6 * c6; a6 += a7 * c7; a7 += b0 * d0;
            b0 += b1 * d1; b1 += b2 * d2; b2 += b3 * d3; b3 += b4 * d4;
            b4 += b5 * d5; b5 += b6 * d6; b6 += b7 * d7; b7 += c0 * e0;
            c0 += c1 * e1; c1 += c2 * e2; c2 += c3 * e3; c3 += c4 * e4;
            c4 += c5 * e5; c5 += c6 * e6; c6 += c7 * e7; c7 += d0 * a0;
            d0 += d1 * a1; d1 += d2 * a2; d2 += d3 * a3; d3 += d4 * a4;
            d4 += d5 * a5; d5 += d6 * a6; d6 += d7 * a7; d7 += e0 * b0;
            e0 += e1 * b1; e1 += e2 * b2; e2 += e3 * b3; e3 += e4 * b4;
            e4 += e5 * b5; e5 += e6 * b6; e6 += e7 * b7; e7 += a0 * c0;
            barrier();
        }
        long all = a0 ^ a1 ^ a2 ^ a3 ^ a4 ^ a5 ^ a6 ^ a7 ^ b0 ^ b1 ^ b2 ^ b3 ^ b4 ^ b5 ^ b6 ^ b7 ^ c0 ^ c1 ^ c2 ^ c3
                ^ c4 ^ c5 ^ c6 ^ c7 ^ d0 ^ d1 ^ d2 ^ d3 ^ d4 ^ d5 ^ d6 ^ d7 ^ e0 ^ e1 ^ e2 ^ e3 ^ e4 ^ e5 ^ e6 ^ e7;
        out.array(GIX(), (int) (all ^ all >>> 32));
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array in, S32Array out, int groups) {
        cc.dispatchKernel(NDRange.of1D(groups * GROUP, GROUP), () -> mix(in, out, 2));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup(), Backend.FIRST);
        var in = S32Array.create(accelerator, GROUP + 40);
        var out = S32Array.create(accelerator, 8 * GROUP);
        for (int i = 0; i < in.length(); i++) {
            in.array(i, i * i * 31);
        }
        // So many different ranges end in code that is compiled for any of them.
        for (int round = 1; round <= 8; round++) {
            int groups = round;
            accelerator.compute((@Reflect Compute) cc -> compute(cc, in, out, groups));
            System.out.println(out.array(groups * GROUP - round));
        }
    }
}
