// Every Tile operation on tensors that tiles do not divide. Values are small multiples of 1/4, so sums are exact in any order.
import static hat.TileContext.*;
import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.types.Tile;
import java.lang.invoke.MethodHandles;
import java.util.Random;
import jdk.incubator.code.Reflect;

public class TileOperations {
    static final Accelerator accelerator = new Accelerator(MethodHandles.lookup());
    static final Random random = new Random(7);

    @Reflect
    static void vectors(TensorF32 a, TensorF32 b, TensorF32 out, int size) {
        var sum = Tile.add(load(a, BIDX(), size), load(b, BIDX(), shape(size)));
        store(out, BIDX(), Tile.sub(sum, 1.5f));
    }

    @Reflect
    static void ranges(TensorF32 a, TensorF32 out, int size) {
        var counted = Tile.add(Tile.arange(size), Tile.arange(size, BIDX(), -3));
        store(out, BIDX(), Tile.add(Tile.mul(counted, load(a, BIDX() - 1, size)), Tile.zeros(size)));
    }

    @Reflect
    static Tile scaled(Tile t, float factor) {
        return Tile.truediv(Tile.mul(factor, Tile.add(1f, t)), 4f);
    }

    @Reflect
    static void broadcasts(Tensor2DF32 a, Tensor2DF32 column, Tensor2DF32 row, Tensor2DF32 out, int rows, int columns) {
        var t = load(a, index(BIDX(), BIDY()), shape(rows, columns));
        var left = load(column, index(BIDX(), 0), shape(rows, 1));
        var top = load(row, index(0, BIDY()), shape(1, columns));
        var outer = Tile.mul(left, top);
        var mixed = Tile.sub(Tile.sub(2f, scaled(t, 3f)), Tile.mul(outer, 2f));
        store(out, index(BIDX(), BIDY()), Tile.add(Tile.truediv(mixed, Tile.add(top, 100f)), Tile.full(shape(1, 1), 0f)));
    }

    @Reflect
    static void reductions(Tensor2DF32 a, Tensor2DF32 perRow, Tensor2DF32 perColumn, Tensor2DF32 total, int rows, int columns) {
        var t = load(a, index(BIDX(), BIDY()), shape(rows, columns));
        store(perRow, index(BIDX(), BIDY()), Tile.add(Tile.sum(t, 1), Tile.sub(Tile.max(t, 1), Tile.min(t, 1))));
        store(perColumn, index(BIDX(), BIDY()), Tile.add(Tile.sum(t, 0), Tile.sub(Tile.max(t, 0), Tile.min(t, 0))));
        Tile all = Tile.sum(t, 0);
        all = Tile.sum(all, 1);
        store(total, index(BIDX(), BIDY()), Tile.truediv(64f, Tile.add(all, 0.125f)));
    }

    @Reflect
    static void centre(Tensor2DF32 a, Tensor2DF32 out, int rows, int columns) {
        var band = load(a, index(BIDX(), 0), shape(rows, columns));
        store(out, index(BIDX(), 0), Tile.sub(band, Tile.max(band, 1)));
    }

    @Reflect
    static void transposes(Tensor2DF32 a, Tensor2DF32 out, int rows, int columns) {
        store(out, index(BIDY(), BIDX()), Tile.transpose(load(a, index(BIDX(), BIDY()), shape(rows, columns))));
    }

    @Reflect
    static void cubes(TensorF32 a, TensorF32 out, TensorF32 sums, int side) {
        var cube = Tile.reshape(load(a, BIDX(), 8 * side), shape(2, 4, side));
        var turned = Tile.add(Tile.permute(cube, dimMap(2, 0, 1)), Tile.zeros(side, 2, 4));
        store(out, BIDX(), Tile.reshape(turned, shape(8 * side)));
        store(sums, BIDX(), Tile.sum(Tile.add(turned, load(a, BIDX(), shape(side, 1, 4))), 1));
    }

    // Reads what it has just written, which other threads of the block may have stored.
    @Reflect
    static void inPlace(Tensor2DF32 a, int side) {
        var first = load(a, index(BIDX(), BIDY()), shape(side, side));
        store(a, index(BIDX(), BIDY()), Tile.transpose(first));
        for (int round : irange(1, 3)) {
            var again = load(a, index(BIDX(), BIDY()), shape(side, side));
            store(a, index(BIDX(), BIDY()), Tile.add(Tile.transpose(again), Tile.mul(first, round)));
        }
    }

    @Reflect
    static void choices(Tensor2DF32 a, Tensor2DF32 out, int side) {
        if (BIDX() == 1) return;
        Tile previous = Tile.zeros(shape(side, side)), current = Tile.full(shape(side, side), 1f);
        int count = Tile.min(Tile.numTiles(a, 1, shape(1, side)), Tile.ceildiv(BIDX() + 5, 2));
        for (int k : irange(count)) {
            Tile part = load(a, index(BIDX(), k), shape(side, side));
            Tile next = k % 2 == 0 ? Tile.add(previous, part) : Tile.sub(previous, Tile.transpose(part));
            previous = current;
            current = next;
        }
        store(out, index(BIDX(), 0), Tile.add(previous, Tile.mul(current, 2f)));
    }

    // A store of a scalar must happen once for each block.
    @Reflect
    static void counted(TensorF32 a, TensorF32 out, S32Array visits, int size) {
        visits.array(BIDX(), visits.array(BIDX()) + 1);
        store(out, BIDX(), Tile.mul(load(a, BIDX(), size), a.array(0)));
    }

    public static void main(String[] args) {
        oneAxis(301, 4);
        twoAxes(19, 36, 8, 16);
        if (args.length == 0) return;
        // Tiles from a few elements to more than a GPU's local memory.
        oneAxis(100001, 256);
        oneAxis(1000, 32);
        twoAxes(5, 9, 1, 2);
        twoAxes(37, 70, 8, 16);
        twoAxes(700, 132, 32, 64);
        twoAxes(130, 136, 128, 128);
    }

    static void oneAxis(int length, int size) {
        System.out.println(length + " in tiles of " + size);
        TensorF32 a = vector(length), b = vector(length - 8), sums = vector(length), out = vector(length);
        var visits = S32Array.create(accelerator, Math.ceilDiv(length, size));
        var range = NDRange.of1D(length, size);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(NDRange.of1D(4 * length, size), () -> vectors(a, b, out, size)));
        show("vectors", out);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(range, () -> ranges(a, out, size)));
        show("ranges", out);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(range, () -> cubes(a, out, sums, size)));
        show("cubes", out);
        show("cube sums", sums);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(range, () -> counted(a, out, visits, size)));
        show("counted " + visits.array(0) + " " + visits.array(visits.length() - 1), out);
    }

    static void twoAxes(int m, int n, int rows, int columns) {
        System.out.println(m + "x" + n + " in tiles of " + rows + "x" + columns);
        int down = Math.ceilDiv(m, rows), across = Math.ceilDiv(n, columns);
        Tensor2DF32 a = matrix(m, n), column = matrix(m, 1), row = matrix(1, n), out = matrix(m, n), turned = matrix(n, m);
        Tensor2DF32 perRow = matrix(m, across), perColumn = matrix(down, n), total = matrix(down, across);
        NDRange grid = NDRange.of2D(m, n, rows, columns), bands = NDRange.of1D(m, rows), squares = NDRange.of2D(m, n, rows, rows);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(grid, () -> broadcasts(a, column, row, out, rows, columns)));
        show("broadcasts", out);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(grid, () -> reductions(a, perRow, perColumn, total, rows, columns)));
        show("rows", perRow);
        show("columns", perColumn);
        show("totals", total);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(bands, () -> centre(a, out, rows, 256)));
        show("centre", out);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(grid, () -> transposes(a, turned, rows, columns)));
        show("transposes", turned);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(bands, () -> choices(a, out, rows)));
        show("choices", out);
        accelerator.compute((@Reflect Compute) cc -> cc.dispatchTile(squares, () -> inPlace(a, rows)));
        show("in place", a);
    }

    static TensorF32 vector(int length) {
        var t = TensorF32.create(accelerator, length);
        for (int i = 0; i < length; i++) t.array(i, (random.nextInt(65) - 32) / 4f);
        return t;
    }

    static Tensor2DF32 matrix(int m, int n) {
        var t = Tensor2DF32.create(accelerator, m, n);
        for (int i = 0; i < m * n; i++) t.array(i, (random.nextInt(65) - 32) / 4f);
        return t;
    }

    static void show(String label, TensorF32 t) {
        int hash = 0;
        for (int i = 0; i < t.m(); i++) hash = mix(hash, t.array(i));
        System.out.println("  " + label + " " + hash);
    }

    static void show(String label, Tensor2DF32 t) {
        int hash = 0;
        for (int i = 0; i < t.m() * t.n(); i++) hash = mix(hash, t.array(i));
        System.out.println("  " + label + " " + hash);
    }

    static int mix(int hash, float value) {
        int bits = Float.floatToIntBits(value);
        return hash * 31 + (bits ^ bits >>> 16);
    }
}
