import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** Adds two vectors, with one work-item for each element. */
public class VectorAdd {
    @Reflect
    static void add(F32Array a, F32Array b, F32Array sum) {
        int i = GIX();
        if (i < sum.length()) {
            sum.array(i, a.array(i) + b.array(i));
        }
    }

    @Reflect
    static void compute(ComputeContext cc, F32Array a, F32Array b, F32Array sum) {
        cc.dispatchKernel(NDRange.of1D(sum.length()), () -> add(a, b, sum));
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 1024;
        var accelerator = new Accelerator(MethodHandles.lookup());
        var a = F32Array.create(accelerator, n);
        var b = F32Array.create(accelerator, n);
        var sum = F32Array.create(accelerator, n);
        for (int i = 0; i < n; i++) {
            a.array(i, i);
            b.array(i, 0.5f * i);
        }

        accelerator.compute((@Reflect Compute) cc -> compute(cc, a, b, sum));

        System.out.println("sum[" + (n - 1) + "] = " + sum.array(n - 1));
    }
}
