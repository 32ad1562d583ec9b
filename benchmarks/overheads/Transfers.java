import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.S32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.GIX;

/** Moves 1 GiB to the device and back, as often as its argument says. Run it with --profile. */
public class Transfers {
    static final int LENGTH = 1 << 28;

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
            accelerator.compute((@Reflect Compute) cc -> compute(cc, values));
            for (int i = 0; i < LENGTH; i++) {
                if (values.array(i) != i + round + 1) {
                    throw new IllegalStateException("element " + i + " is " + values.array(i));
                }
            }
        }
    }
}
