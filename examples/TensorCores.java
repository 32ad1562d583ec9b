import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange.*;
import hat.buffer.F16Array;
import hat.buffer.F32ArrayPadded;
import hat.types.F16;
import hat.types.Tensor;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/**
 * An F16 matrix product in which each warp owns a block of the result.
 * On CUDA it runs on tensor cores.
 */
public class TensorCores {
    static final int SIDE = 16;

    @Reflect
    static void multiply(F16Array a, F16Array b, F32ArrayPadded c, int n) {
        int row = GIX() / WRS() * SIDE;
        int column = GIY() * SIDE;
        var shape = Tensor.shape(SIDE, SIDE, SIDE);
        Tensor sums = Tensor.zeros(shape, float.class);
        for (int k = 0; k < n; k += SIDE) {
            Tensor left = Tensor.loadF16(a, row, k, n, shape);
            Tensor right = Tensor.loadF16(b, k, column, n, shape);
            sums = Tensor.mma(left, right, sums);
        }
        Tensor.store(c, row, column, sums, n);
    }

    @Reflect
    static void compute(ComputeContext cc, F16Array a, F16Array b, F32ArrayPadded c, int n) {
        var range = NDRange2D.of(
                Global2D.of(n, n), Local2D.of(128, 4), Tile2D.of(SIDE, SIDE), Warp2D.of(true, false));
        cc.dispatchKernel(range, () -> multiply(a, b, c, n));
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 64;
        var accelerator = new Accelerator(MethodHandles.lookup());
        var a = F16Array.create(accelerator, n * n);
        var b = F16Array.create(accelerator, n * n);
        var c = F32ArrayPadded.create(accelerator, n * n);
        for (int i = 0; i < n * n; i++) {
            a.array(i).value(F16.floatToF16(i % 7).value());
            b.array(i).value(F16.floatToF16(i % 5).value());
        }

        accelerator.compute((@Reflect Compute) cc -> compute(cc, a, b, c, n));

        System.out.println("c[1] = " + c.array(1));
    }
}
