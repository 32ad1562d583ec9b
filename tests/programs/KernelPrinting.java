import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** Kernels print every primitive as Java does, with each work-item's pieces together. */
public class KernelPrinting {
    @Reflect
    static void describe(int i, float value) {
        System.out.print("item " + i + ": ");
        System.out.println(value + " " + (double) value + " " + (value > 0) + " " + (char) ('a' + i) + (byte) (i * 100));
    }

    @Reflect
    static void show(F32Array values) {
        int i = GIX();
        describe(i, values.array(i));
        System.out.printf("%5.2f|%-4d|%x \"*/ \\ 100%%%n", values.array(i), -i, -1L << 40 - i);
    }

    @Reflect
    static void phases() {
        if (LIX() == 3) System.out.println("before the barrier");
        barrier();
        if (LIX() == 0) System.out.println("after it");
    }

    @Reflect
    static void compute(ComputeContext cc, F32Array values) {
        cc.dispatchKernel(NDRange.of1D(values.length(), 2), () -> show(values));
        System.out.println("between");
        cc.dispatchKernel(NDRange.of1D(4), () -> phases());
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var values = F32Array.createFrom(accelerator, new float[] {0.1f, -0.0f, 1e10f, Float.NaN, -2.675f});
        accelerator.compute((@Reflect Compute) cc -> compute(cc, values));
    }
}
