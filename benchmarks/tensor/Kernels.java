import static hat.KernelContext.*;
import static hat.TileContext.*;

import hat.buffer.*;
import hat.types.Tensor;
import hat.types.Tile;
import jdk.incubator.code.Reflect;

/** The kernels that compare.py times besides the workloads. */
public class Kernels {
    @Reflect
    static Tile sums(Tensor2DF16 a, Tensor2DF16 b, int row, int column) {
        var sums = Tile.zeros(64, 64);
        for (int k : irange(Tile.numTiles(a, 1, 32))) {
            sums = Tile.mma(load(a, index(row, k), shape(64, 32)), load(b, index(k, column), shape(32, 64)), sums);
        }
        return sums;
    }

    @Reflect
    static void product(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 c) {
        store(c, index(BIDX(), BIDY()), sums(a, b, BIDX(), BIDY()));
    }

    @Reflect
    static void narrowed(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF16 c) {
        store(c, index(BIDX(), BIDY()), sums(a, b, BIDX(), BIDY()));
    }

    @Reflect
    static void biased(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 bias, Tensor2DF32 c) {
        var shift = load(bias, index(0, BIDY()), shape(1, 64));
        store(c, index(BIDX(), BIDY()), Tile.add(sums(a, b, BIDX(), BIDY()), shift));
    }

    /** A flat grid, whose blocks go down bands of eight rows. */
    @Reflect
    static void banded(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 c) {
        int rows = Tile.numTiles(c, 0, 64), perBand = 8 * Tile.numTiles(c, 1, 64);
        int top = BIDX() / perBand * 8, height = Tile.min(rows - top, 8);
        int row = top + BIDX() % perBand % height, column = BIDX() % perBand / height;
        store(c, index(row, column), sums(a, b, row, column));
    }

    /** A linear layer, whose weights hold one row for each output. */
    @Reflect
    static void linear(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 c) {
        var sums = Tile.zeros(32, 128);
        for (int k : irange(Tile.numTiles(a, 1, 64))) {
            var weights = Tile.transpose(load(b, index(BIDY(), k), shape(128, 64)));
            sums = Tile.mma(load(a, index(BIDX(), k), shape(32, 64)), weights, sums);
        }
        store(c, index(BIDX(), BIDY()), sums);
    }

    /** Two products of one input, multiplied together. */
    @Reflect
    static void gated(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF16 gate, Tensor2DF32 c) {
        Tile values = Tile.zeros(64, 64), gates = Tile.zeros(64, 64);
        for (int k : irange(Tile.numTiles(a, 1, 32))) {
            var input = load(a, index(BIDX(), k), shape(64, 32));
            values = Tile.mma(input, load(b, index(k, BIDY()), shape(32, 64)), values);
            gates = Tile.mma(input, load(gate, index(k, BIDY()), shape(32, 64)), gates);
        }
        store(c, index(BIDX(), BIDY()), Tile.mul(values, gates));
    }

    /** A stack of products, with the square matrices of each tensor one below another. */
    @Reflect
    static void batched(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 c) {
        int side = Tile.numTiles(a, 1, 64), top = BIDZ() * side;
        var sums = Tile.zeros(64, 64);
        for (int k : irange(side)) {
            sums = Tile.mma(load(a, index(top + BIDX(), k), shape(64, 64)), load(b, index(top + k, BIDY()), shape(64, 64)), sums);
        }
        store(c, index(top + BIDX(), BIDY()), sums);
    }

    /** Takes only the tiles of `a` up to its diagonal, so each row of blocks has a depth of its own. */
    @Reflect
    static void triangular(Tensor2DF16 a, Tensor2DF16 b, Tensor2DF32 c) {
        var sums = Tile.zeros(64, 64);
        for (int k = 0; k <= BIDX(); k++) {
            sums = Tile.mma(load(a, index(BIDX(), k), shape(64, 64)), load(b, index(k, BIDY()), shape(64, 64)), sums);
        }
        store(c, index(BIDX(), BIDY()), sums);
    }

    @Reflect
    static void floats(Tensor2DF32 a, Tensor2DF32 b, Tensor2DF32 c) {
        var sums = Tile.zeros(64, 64);
        for (int k : irange(Tile.numTiles(a, 1, 16))) {
            sums = Tile.mma(load(a, index(BIDX(), k), shape(64, 16)), load(b, index(k, BIDY()), shape(16, 64)), sums);
        }
        store(c, index(BIDX(), BIDY()), sums);
    }

    /** Column-major matrices, with the guards that CUDA programmers write. */
    @Reflect
    static void guarded(F16Array a, F16Array b, F32Array c, int n) {
        int row = GIX() / WRS() * 16, column = GIY() * 16;
        var shape = Tensor.shape(16, 16, 16);
        Tensor sums = Tensor.zeros(shape, float.class);
        for (int k = 0; k < n && row < n && column < n; k += 16) {
            Tensor left = Tensor.loadF16(a, row, k, n, shape, Tensor.ofColumnMajor());
            sums = Tensor.mma(left, Tensor.loadF16(b, k, column, n, shape, Tensor.ofColumnMajor()), sums);
        }
        if (row < n && column < n) Tensor.store(c, row, column, sums, n, Tensor.ofColumnMajor());
    }

    /** Each warp takes two tiles, one above the other. */
    @Reflect
    static void paired(F16Array a, F16Array b, F32Array c, int n) {
        int row = GIX() / WRS() * 32, column = GIY() * 16;
        var shape = Tensor.shape(16, 16, 16);
        Tensor upper = Tensor.zeros(shape, float.class), lower = Tensor.zeros(shape, float.class);
        for (int k = 0; k < n; k += 16) {
            Tensor right = Tensor.loadF16(b, k, column, n, shape);
            upper = Tensor.mma(Tensor.loadF16(a, row, k, n, shape), right, upper);
            lower = Tensor.mma(Tensor.loadF16(a, row + 16, k, n, shape), right, lower);
        }
        Tensor.store(c, row, column, upper, n);
        Tensor.store(c, row + 16, column, lower, n);
    }

    @Reflect
    static void scale(TensorF32 values, TensorF32 result) {
        store(result, BIDX(), Tile.mul(load(values, BIDX(), 32), 3f));
    }

    @Reflect
    static void transpose(Tensor2DF32 values, Tensor2DF32 result, int side) {
        store(result, index(BIDY(), BIDX()), Tile.transpose(load(values, index(BIDX(), BIDY()), shape(side, side))));
    }

    @Reflect
    static void centreColumns(Tensor2DF32 values, Tensor2DF32 result) {
        var strip = load(values, index(0, BIDX()), shape(256, 8));
        store(result, index(0, BIDX()), Tile.sub(strip, Tile.truediv(Tile.sum(strip, 0), 256f)));
    }

    /** Rows too long for one tile take two passes. */
    @Reflect
    static void centreRows(Tensor2DF32 values, Tensor2DF32 result) {
        var total = Tile.zeros(1, 1);
        int parts = Tile.numTiles(values, 1, 512);
        for (int k : irange(parts)) total = Tile.add(total, Tile.sum(load(values, index(BIDX(), k), shape(1, 512)), 1));
        var mean = Tile.truediv(total, values.n());
        for (int k : irange(parts)) store(result, index(BIDX(), k), Tile.sub(load(values, index(BIDX(), k), shape(1, 512)), mean));
    }
}
