import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.Tensor2DF32;
import hat.types.Tile;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.TileContext.*;

/**
 * A matrix product in whole tiles. The compiler shares each tile out
 * among threads, and deals with the edges that tiles do not divide.
 */
public class TileProduct {
    static final int SIDE = 64;
    static final int STEP = 16;

    @Reflect
    static void multiply(Tensor2DF32 a, Tensor2DF32 b, Tensor2DF32 c) {
        Tile sums = Tile.zeros(SIDE, SIDE);
        for (int k = 0; k < Tile.numTiles(a, 1, STEP); k++) {
            Tile left = load(a, index(BIDX(), k), shape(SIDE, STEP));
            Tile right = load(b, index(k, BIDY()), shape(STEP, SIDE));
            sums = Tile.mma(left, right, sums);
        }
        store(c, index(BIDX(), BIDY()), sums);
    }

    @Reflect
    static void compute(ComputeContext cc, Tensor2DF32 a, Tensor2DF32 b, Tensor2DF32 c) {
        cc.dispatchTile(NDRange.of2D(c.m(), c.n(), SIDE, SIDE), () -> multiply(a, b, c));
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        var accelerator = new Accelerator(MethodHandles.lookup());
        var a = Tensor2DF32.create(accelerator, n, n);
        var b = Tensor2DF32.create(accelerator, n, n);
        var c = Tensor2DF32.create(accelerator, n, n);
        for (int i = 0; i < n * n; i++) {
            a.array(i, i % 7);
            b.array(i, i % 5);
        }

        accelerator.compute((@Reflect Compute) cc -> compute(cc, a, b, c));

        System.out.println("c[0][1] = " + c.array(1));
    }
}
