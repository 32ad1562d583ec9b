// The parts of the Tile and Tensor APIs that the JVM's stand-in lacks, on sizes that tiles do not divide.
import static hat.TileContext.*;
import static hat.test.exceptions.HATAsserts.*;

import hat.*;
import hat.NDRange.*;
import hat.buffer.*;
import hat.test.annotation.HatTest;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import jdk.incubator.code.dialect.java.JavaType;

public class Tiles {
    static final Accelerator ACCELERATOR = new Accelerator(MethodHandles.lookup());

    @Reflect
    static void quotients(TensorF32 out) {
        var counted = Tile.arange(8, 8 * BIDX() + 1, 1, JavaType.FLOAT);
        var lanes = Tile.add(Tile.arange(8, JavaType.FLOAT), 1f);
        store(out, BIDX(), Tile.add(Tile.ceildiv(counted, lanes), Tile.mul(Tile.ceildiv(counted, -3f), Tile.ceildiv(50f, counted))));
    }

    @HatTest
    public void roundsQuotientsUp() {
        var out = TensorF32.create(ACCELERATOR, 21);
        ACCELERATOR.compute(cc -> cc.dispatchTile(NDRange.of1D(21, 8), () -> quotients(out)));
        for (int i = 1; i <= 21; i++) {
            assertEquals(Math.ceilDiv(i, (i - 1) % 8 + 1) + Math.ceilDiv(i, -3) * Math.ceilDiv(50, i), out.array(i - 1), 0f);
        }
    }

    @Reflect
    static void numbered(Tensor2DF32 out) {
        store(out, index(BIDZ(), BIDX()), Tile.full(shape(2, 4), 10 * BIDZ() + BIDX() + 100 * BIDY()));
    }

    @HatTest
    public void aWarpRangeIsFlattened() {
        var out = Tensor2DF32.create(ACCELERATOR, 3, 22);
        var flat = NDRange2D.of(Global2D.of(5, 8), Local2D.of(2, 4), Tile2D.of(2, 4), Warp2D.of(true, false));
        ACCELERATOR.compute(cc -> cc.dispatchTile(NDRange.of3D(22, 1, 3, 4, 1, 2), () -> numbered(out)));
        for (int i = 0; i < 66; i++) assertEquals(i / 44 * 10 + i % 22 / 4, out.array(i), 0f);
        out.array(21, -1f);
        ACCELERATOR.compute(cc -> cc.dispatchTile(flat, () -> numbered(out)));
        assertEquals(5f, out.array(21), 0f);
    }

    @Reflect
    static void total(TileContext tc, TileF32Array values, TileF32Array out, @Constant int size) {
        var sums = tc.zeros(size);
        for (int i = 0; i < tc.num_tiles(values, 0, tc.shape(size)); i++) sums = TileOp.add(sums, tc.load(values, i, size));
        tc.store(out, tc.bid(0), TileOp.sum(sums, 0));
    }

    @HatTest
    public void earlyTileSpelling() {
        TileF32Array values = TileF32Array.create(ACCELERATOR, 37), out = TileF32Array.create(ACCELERATOR, 2);
        for (int i = 0; i < 37; i++) values.array(i, i);
        ACCELERATOR.compute(cc -> cc.dispatchTile(TileRange.of1D(32, 16), tc -> total(tc, values, out, 16)));
        assertEquals(666f, out.array(1), 0f);
    }

    // The buffers end in the middle of the last fragments.
    @Reflect
    static void product(KernelContext kc, F16Array a, F16Array b, F32Array c) {
        int row = kc.gix / kc.wrs * 32, column = kc.giy * 8;
        Tensor left = Tensor.create(Tensor.FIRST, Tensor.Shape(32, 8, 16), F16.class, Tensor.ofRowMajor());
        Tensor right = Tensor.create(Tensor.SECOND, Tensor.Shape(32, 8, 16), F16.class, Tensor.ofColumnMajor());
        Tensor sums = Tensor.create(Tensor.ACC, Tensor.Shape(32, 8, 16), float.class);
        Tensor.fill(sums, 1f);
        for (int k = 0; k < 32; k += 16) {
            left = Tensor.load(a, row, k, 32);
            right = Tensor.load(b, k, column, 32);
            Tensor.mma(sums, left, right, sums);
        }
        Tensor.store(c, row, column, sums, 16, Tensor.ofRowMajor());
    }

    @HatTest
    public void olderTensorSpelling() {
        F16Array a = F16Array.create(ACCELERATOR, 40 * 32 + 5), b = F16Array.create(ACCELERATOR, 13 * 32);
        var c = F32Array.create(ACCELERATOR, 43 * 16 + 3);
        for (int i = 0; i < a.length(); i++) a.array(i).value(Float.floatToFloat16(i % 7));
        for (int i = 0; i < b.length(); i++) b.array(i).value(Float.floatToFloat16(i % 5));
        var range = NDRange2D.of(Global2D.of(64, 16), Local2D.of(64, 1), Tile2D.of(32, 8), Warp2D.of(true, false));
        ACCELERATOR.compute(cc -> cc.dispatchKernel(range, kc -> product(kc, a, b, c)));
        for (int i = 0; i < c.length(); i++) {
            int sum = 1;
            for (int k = 0, x = i / 16 * 32, y = i % 16 * 32; k < 32; k++, x++, y++) {
                if (x < a.length() && y < b.length()) sum += x % 7 * (y % 5);
            }
            assertEquals(sum, c.array(i), 0f);
        }
    }
}
