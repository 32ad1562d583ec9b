import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/**
 * The plain matrix product. As written, neighbouring work-items stride
 * through memory. Compare the code for a launch with its -O0.
 */
public class MatMul {
    @Reflect
    static void multiply(F32Array a, F32Array b, F32Array c, int n) {
        int row = GIX();
        int column = GIY();
        float sum = 0f;
        for (int k = 0; k < n; k++) {
            sum += a.array(row * n + k) * b.array(k * n + column);
        }
        c.array(row * n + column, sum);
    }

    @Reflect
    static void compute(ComputeContext cc, F32Array a, F32Array b, F32Array c, int n) {
        cc.dispatchKernel(NDRange.of2D(n, n), () -> multiply(a, b, c, n));
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 128;
        var accelerator = new Accelerator(MethodHandles.lookup());
        var a = F32Array.create(accelerator, n * n);
        var b = F32Array.create(accelerator, n * n);
        var c = F32Array.create(accelerator, n * n);
        for (int i = 0; i < n * n; i++) {
            a.array(i, i % 7);
            b.array(i, i % 5);
        }

        accelerator.compute((@Reflect Compute) cc -> compute(cc, a, b, c, n));

        System.out.println("c[0] = " + c.array(0));
    }
}
