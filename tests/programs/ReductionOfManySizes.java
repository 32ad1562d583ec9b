import static hat.KernelContext.*;

import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.S32Array;
import hat.device.DeviceSchema;
import hat.device.NonMappableIface;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

/** After a few sizes the range is no longer compiled in, so the loop around the barrier has no constant length. */
public class ReductionOfManySizes {
    interface Sums extends NonMappableIface {
        DeviceSchema<Sums> deviceSchema = DeviceSchema.of(Sums.class, sums -> sums.array("array", 32));

        int array(long i);
        void array(long i, int value);

        static Sums createLocal() { return null; }
    }

    @Reflect
    static void reduce(S32Array out) {
        Sums sums = Sums.createLocal();
        int lane = LIX();
        sums.array(lane & 31, GIX());
        for (int stride = 1; stride < LSX(); stride *= 2) {
            barrier();
            if ((lane & 2 * stride - 1) == 0) sums.array(lane & 31, sums.array(lane & 31) + sums.array((lane + stride) & 31));
        }
        barrier();
        if (lane == 0 && BIX() == BSX() - 1) out.array(0, sums.array(0));
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array out, int groups) {
        cc.dispatchKernel(NDRange.of1D(32 * groups, 32), () -> reduce(out));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var out = S32Array.create(accelerator, 1);
        for (int groups = 1; groups <= 8; groups++) {
            int count = groups;
            accelerator.compute((@Reflect Compute) cc -> compute(cc, out, count));
            System.out.println(out.array(0));
        }
    }
}
