// Products of F16 tiles in every layout, with ragged edges and work after the product. Every partial sum is exact.
import static hat.TileContext.*;
import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.types.Tile;
import java.lang.invoke.MethodHandles;
import java.util.Random;
import jdk.incubator.code.Reflect;

public class TileProducts {
    static final Accelerator accelerator = new Accelerator(MethodHandles.lookup());
    static final Random random = new Random(11);

    @Reflect
    static Tile product(Tensor2DF16 a, Tensor2DF16 b, int row, int column, int tm, int tn, int tk) {
        var sums = Tile.zeros(tm, tn);
        for (int k : irange(Tile.numTiles(a, 1, tk))) {
            sums = Tile.mma(load(a, index(row, k), shape(tm, tk)), load(b, index(k, column), shape(tk, tn)), sums);
        }
        return sums;
    }

    @Reflect
    static void biased(Tensor2DF16 a, Tensor2DF16 b, TensorF32 bias, Tensor2DF32 c, int tm, int tn, int tk) {
        var sums = Tile.add(product(a, b, BIDX(), BIDY(), tm, tn, tk), Tile.reshape(load(bias, BIDY(), tn), shape(1, tn)));
        var old = load(c, index(BIDX(), BIDY()), shape(tm, tn));
        store(c, index(BIDX(), BIDY()), Tile.sub(Tile.mul(sums, 0.5f), old));
    }

    // Both factors are stored transposed, the first slice is skipped, and the result is transposed and narrowed.
    @Reflect
    static void turned(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF16 c, int tm, int tn, int tk, int slices) {
        var sums = Tile.full(shape(tm, tn), 1f);
        for (int k = 1; k < slices; k++) {
            var left = Tile.transpose(load(a, index(k, BIDY()), shape(tk, tm)));
            sums = Tile.mma(left, Tile.transpose(load(b, index(BIDX(), k), shape(tn, tk))), sums);
        }
        store(c, index(BIDX(), BIDY()), Tile.transpose(sums));
    }

    // One row of blocks, each with several products, and reductions of their results.
    @Reflect
    static void rowPeaks(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 peaks, int tm, int tn, int tk) {
        var total = Tile.zeros(tm, 1);
        for (int column : irange(Tile.numTiles(b, 1, tn))) {
            var sums = product(a, b, BIDX(), column, tm, tn, tk);
            total = Tile.add(total, Tile.sum(Tile.sub(sums, Tile.max(sums, 1)), 1));
        }
        store(peaks, index(BIDX(), 0), total);
    }

    // The blocks of a flat grid find their own places, and the first product feeds a second in floats.
    @Reflect
    static void chained(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 c, int tm, int tn, int tk) {
        int across = Tile.numTiles(c, 1, tn), row = BIDX() / across, column = BIDX() % across;
        if (row == 1 && column == 0) return;
        var first = product(a, b, row, column, tm, tn, tk);
        store(c, index(row, column), Tile.mma(first, Tile.full(shape(tn, tn), 0.5f), first));
    }

    public static void main(String[] args) {
        run(24, 21, 40, 16, 8, 16);
        if (args.length == 0) return;
        run(9, 7, 11, 4, 2, 8);
        run(35, 21, 45, 16, 8, 16);
        run(136, 72, 88, 64, 64, 16);
        run(40, 104, 72, 32, 16, 32);
        // Enough blocks to fill a GPU.
        run(2056, 2312, 200, 64, 64, 32);
        run(2048, 1024, 520, 32, 32, 16);
        run(1544, 1032, 136, 256, 64, 64);
        run(1027, 1029, 135, 64, 128, 64);
        run(520, 520, 1024, 128, 256, 256);
    }

    static void run(int m, int n, int depth, int tm, int tn, int tk) {
        System.out.println(m + "x" + n + "x" + depth + " in tiles of " + tm + "x" + tn + "x" + tk);
        Tensor2DF16 a = halves(m, depth), b = halves(depth, n), aTurned = halves(depth, m), bTurned = halves(n, depth), narrow = halves(n, m);
        Tensor2DF32 c = Tensor2DF32.create(accelerator, m, n), peaks = Tensor2DF32.create(accelerator, m, 1);
        var bias = TensorF32.create(accelerator, n);
        for (int i = 0; i < n; i++) bias.array(i, i % 17);
        for (int i = 0; i < m * n; i++) c.array(i, i % 5);
        int slices = Math.max(2, depth / tk), blocks = Math.ceilDiv(m, tm) * Math.ceilDiv(n, tn);

        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(NDRange.of2D(m, n, tm, tn), () -> biased(a, b, bias, c, tm, tn, tk)));
        show("biased", c);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(NDRange.of2D(n, m, tn, tm), () -> turned(aTurned, bTurned, narrow, tm, tn, tk, slices)));
        int hash = 0;
        for (int i = 0; i < m * n; i++) hash = hash * 31 + narrow.array(i);
        System.out.println("  turned " + hash);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(NDRange.of1D(m, tm), () -> rowPeaks(a, b, peaks, tm, tn, tk)));
        show("peaks", peaks);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(NDRange.of1D(blocks, 1), () -> chained(a, b, c, tm, tn, tk)));
        show("chained", c);
    }

    static Tensor2DF16 halves(int m, int n) {
        var t = Tensor2DF16.create(accelerator, m, n);
        for (int i = 0; i < m * n; i++) t.array(i, Float.floatToFloat16(random.nextInt(9) - 4));
        return t;
    }

    static void show(String label, Tensor2DF32 t) {
        int hash = 0;
        for (int i = 0; i < t.m() * t.n(); i++) {
            int bits = Float.floatToIntBits(t.array(i) + 0f);
            hash = hash * 31 + (bits ^ bits >>> 16);
        }
        System.out.println("  " + label + " " + hash);
    }
}
