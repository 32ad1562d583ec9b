import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F16Array;
import hat.device.DeviceSchema;
import hat.device.NonMappableIface;
import hat.types.F16;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** A half-precision matrix product, through tiles in local memory. */
public class MatMulTilesF16 {
    static final int TILE = 16;

    interface Block extends NonMappableIface {
        F16 array(int index);
        void array(int index, F16 value);

        DeviceSchema<Block> deviceSchema = DeviceSchema.of(Block.class,
                block -> block.array("array", TILE * TILE, half -> half.field("value")));

        static Block createLocal() {
            return null;
        }
    }

    @Reflect
    static void multiply(F16Array a, F16Array b, F16Array c, int n) {
        Block left = Block.createLocal();
        Block right = Block.createLocal();
        int x = LIX();
        int y = LIY();
        F16 sum = F16.of(0f);
        for (int start = 0; start < n; start += TILE) {
            left.array(y * TILE + x, a.array(GIY() * n + start + x));
            right.array(y * TILE + x, b.array((start + y) * n + GIX()));
            barrier();
            for (int k = 0; k < TILE; k++) {
                sum = sum.add(left.array(y * TILE + k).mul(right.array(k * TILE + x)));
            }
            barrier();
        }
        c.array(GIY() * n + GIX()).value(sum.value());
    }

    @Reflect
    static void compute(ComputeContext cc, F16Array a, F16Array b, F16Array c, int n) {
        cc.dispatchKernel(NDRange.of2D(n, n, TILE, TILE), () -> multiply(a, b, c, n));
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 4 * TILE;
        var accelerator = new Accelerator(MethodHandles.lookup());
        var a = F16Array.create(accelerator, n * n);
        var b = F16Array.create(accelerator, n * n);
        var c = F16Array.create(accelerator, n * n);
        for (int i = 0; i < n * n; i++) {
            a.array(i).value(F16.of(i % 7 * 0.25f).value());
            b.array(i).value(F16.of(i % 5 * 0.5f).value());
        }

        accelerator.compute((@Reflect Compute) cc -> compute(cc, a, b, c, n));

        System.out.println("c[0] = " + F16.f16ToFloat(c.array(0)));
    }
}
