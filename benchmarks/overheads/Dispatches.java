import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.S32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.GIX;

/** Prints how many times a second a small kernel can be dispatched. */
public class Dispatches {
    static final int ITEMS = 1024;

    // The index comes from a buffer, so its check stays in the kernel.
    @Reflect
    static void step(S32Array control, S32Array counts) {
        int i = GIX() ^ control.array(0);
        counts.array(i, counts.array(i) + 1);
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array control, S32Array counts) {
        cc.dispatchKernel(NDRange.of1D(ITEMS), () -> step(control, counts));
    }

    static long rate(Accelerator accelerator, int dispatches, boolean writes) {
        var control = S32Array.create(accelerator, 1);
        var counts = S32Array.create(accelerator, ITEMS);
        long start = System.nanoTime();
        for (int i = 0; i < dispatches; i++) {
            if (writes) {
                control.array(0, i % ITEMS);
            }
            accelerator.compute((@Reflect Compute) cc -> compute(cc, control, counts));
        }
        long nanoseconds = System.nanoTime() - start;
        if (counts.array(0) != dispatches) {
            throw new IllegalStateException("counted " + counts.array(0));
        }
        return dispatches * 1_000_000_000L / nanoseconds;
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        rate(accelerator, 100, true);
        System.out.println("back to back: " + rate(accelerator, 200_000, false));
        System.out.println("with a host write between them: " + rate(accelerator, 100_000, true));
    }
}
