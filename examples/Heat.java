import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F32Array2D;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** Spreads heat from a grid of hot spots. The two buffers stay on the device between the steps. */
public class Heat {
    @Reflect
    static void step(F32Array2D from, F32Array2D to) {
        int x = GIX();
        int y = GIY();
        if (x > 0 && y > 0 && x < to.width() - 1 && y < to.height() - 1) {
            float around = from.get(x - 1, y) + from.get(x + 1, y) + from.get(x, y - 1) + from.get(x, y + 1);
            to.set(x, y, (from.get(x, y) + around) / 5f);
        }
    }

    @Reflect
    static void compute(ComputeContext cc, F32Array2D plate, F32Array2D spare) {
        var range = NDRange.of2D(plate.width(), plate.height());
        for (int round = 0; round < 25; round++) {
            cc.dispatchKernel(range, () -> step(plate, spare));
            cc.dispatchKernel(range, () -> step(spare, plate));
        }
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var plate = F32Array2D.create(accelerator, 96, 64);
        var spare = F32Array2D.create(accelerator, 96, 64);
        for (int x = 16; x < 96; x += 32) {
            plate.set(x, 20, 10f * x);
            plate.set(96 - x, 44, 10f * x);
        }

        accelerator.compute((@Reflect Compute) cc -> compute(cc, plate, spare));

        System.out.printf("the hottest spot has cooled to %.2f%n", plate.get(80, 20));
    }
}
