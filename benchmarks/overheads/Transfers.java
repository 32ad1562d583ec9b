import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.S32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.GIX;

/** Moves 1 GiB to the device and back, as often as its argument says, and prints the nanoseconds of each way. */
public class Transfers {
    static final int LENGTH = 1 << 28;
    /** A read brings back at least this many elements. */
    static final int LEAST_FETCH = 1 << 14;

    @Reflect
    static void increment(S32Array values) {
        values.array(GIX(), values.array(GIX()) + 1);
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array values) {
        cc.dispatchKernel(NDRange.of1D(LENGTH), () -> increment(values));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var values = S32Array.create(accelerator, LENGTH);
        for (int round = 0; round < Integer.parseInt(args[0]); round++) {
            for (int i = 0; i < LENGTH; i++) {
                values.array(i, i + round);
            }
            long start = System.nanoTime();
            accelerator.compute((@Reflect Compute) cc -> compute(cc, values));
            long uploaded = System.nanoTime(), sample = 0;
            for (int i = 0; i < LENGTH; i += LEAST_FETCH) {
                sample += values.array(i);
            }
            System.out.println((uploaded - start) + " " + (System.nanoTime() - uploaded) + " " + sample);
            for (int i = 0; i < LENGTH; i++) {
                if (values.array(i) != i + round + 1) {
                    throw new IllegalStateException("element " + i + " is " + values.array(i));
                }
            }
        }
    }
}
