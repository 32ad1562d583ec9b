// The Tensor API in each layout, with guards, shared fragments and other work in the same kernel. Every partial sum is exact.
import static hat.KernelContext.*;
import hat.*;
import hat.Accelerator.Compute;
import hat.NDRange.*;
import hat.buffer.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import java.util.Random;
import jdk.incubator.code.Reflect;

public class TensorFragments {
    static final int SIDE = 16;
    static final Accelerator accelerator = new Accelerator(MethodHandles.lookup());
    static final Random random = new Random(5);

    @Reflect
    static void columns(F16Array a, F16Array b, F32Array c, int m, int n, int depth) {
        int row = GIX() / WRS() * SIDE, column = GIY() * SIDE;
        var shape = Tensor.shape(SIDE, SIDE, SIDE);
        Tensor sums = Tensor.create(shape, float.class);
        Tensor.fill(sums, 0f);
        for (int k = 0; k < depth; k += SIDE) {
            if (row < m && column < n) {
                Tensor left = Tensor.loadF16(a, row, k, m, shape, Tensor.ofColumnMajor());
                sums = Tensor.mma(left, Tensor.loadF16(b, k, column, depth, shape, Tensor.ofColumnMajor()), sums);
            }
        }
        Tensor.store(c, row, column, sums, m, Tensor.ofColumnMajor());
    }

    @Reflect
    static void reset(Tensor t, float value) {
        Tensor.fill(t, value);
    }

    // Each warp takes two products. `same` refers to the fragment that `reset` changes.
    @Reflect
    static void rows(F16Array a, F16Array b, F32Array c, int m, int n, int depth) {
        int row = (BIX() * LSX() + LIX()) / WRS() * SIDE, column = (BIY() * LSY() + LIY()) * SIDE;
        var shape = Tensor.shape(SIDE, SIDE, SIDE);
        Tensor start = Tensor.zeros(shape, float.class), same = start;
        for (int half = 0; half < 2; half++) {
            reset(start, half + 0.5f);
            Tensor sums = same;
            for (int k = half * SIDE; k < depth; k += SIDE) {
                sums = Tensor.mma(Tensor.loadF16(a, row, k, depth, shape), Tensor.loadF16(b, k, column, n, shape, Tensor.ofRowMajor()), sums);
            }
            Tensor.store(c, half * m + row, column, sums, n);
        }
    }

    // After the barrier, each lane doubles its share of its warp's result.
    @Reflect
    static void mixed(F16Array a, F16Array b, F32Array c, int m, int n, int depth) {
        int row = GIX() / WRS() * SIDE, column = GIY() * SIDE;
        var shape = Tensor.shape(SIDE, SIDE, SIDE);
        Tensor sums = Tensor.zeros(shape, float.class);
        for (int k = 0; k < depth; k += SIDE) {
            sums = Tensor.mma(Tensor.loadF16(a, row, k, depth, shape), Tensor.loadF16(b, k, column, n, shape), sums);
        }
        Tensor.store(c, row, column, sums, n);
        barrier();
        for (int i = GIX() % WRS(); i < SIDE * SIDE; i += WRS()) {
            int at = (row + i / SIDE) * n + column + i % SIDE;
            c.array(at, 2 * c.array(at));
        }
    }

    public static void main(String[] args) {
        run(32, 48, 32);
        if (args.length > 0) run(2080, 1552, 208);
    }

    static void run(int m, int n, int depth) {
        F16Array a = halves(m * depth), b = halves(depth * n);
        var c = F32Array.create(accelerator, 2 * m * n);
        var range = NDRange2D.of(Global2D.of(m, n), Local2D.of(64, 1), Tile2D.of(SIDE, SIDE), Warp2D.of(true, false));
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchKernel(range, () -> columns(a, b, c, m, n, depth)));
        show("columns", c);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchKernel(range, () -> rows(a, b, c, m, n, depth)));
        show("rows", c);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchKernel(range, () -> mixed(a, b, c, m, n, depth)));
        show("mixed", c);
    }

    static F16Array halves(int length) {
        var t = F16Array.create(accelerator, length);
        for (int i = 0; i < length; i++) t.array(i).value(Float.floatToFloat16((random.nextInt(33) - 16) / 4f));
        return t;
    }

    static void show(String label, F32Array t) {
        int hash = 0;
        for (int i = 0; i < t.length(); i++) {
            int bits = Float.floatToIntBits(t.array(i) + 0f);
            hash = hash * 31 + (bits ^ bits >>> 16);
        }
        System.out.println(label + " " + hash);
    }
}
