import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.S32Array;
import hat.device.DeviceSchema;
import hat.device.NonMappableIface;
import hat.test.annotation.HatTest;
import hat.test.exceptions.HATAsserts;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** Each group sums its elements as a tree in local memory. It has a test as well as a main. */
public class Reduction {
    static final int GROUP = 256;

    interface Partial extends NonMappableIface {
        int sum(int index);
        void sum(int index, int value);

        DeviceSchema<Partial> deviceSchema = DeviceSchema.of(Partial.class, s -> s.array("sum", GROUP));

        static Partial createLocal() {
            return null;
        }
    }

    @Reflect
    static void reduce(S32Array values, S32Array totals) {
        Partial partial = Partial.createLocal();
        int lane = LIX();
        partial.sum(lane, GIX() < values.length() ? values.array(GIX()) : 0);
        for (int half = GROUP / 2; half > 0; half /= 2) {
            barrier();
            if (lane < half) {
                partial.sum(lane, partial.sum(lane) + partial.sum(lane + half));
            }
        }
        if (lane == 0) {
            totals.array(BIX(), partial.sum(0));
        }
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array values, S32Array totals) {
        cc.dispatchKernel(NDRange.of1D(values.length(), GROUP), () -> reduce(values, totals));
    }

    static int sumUpTo(int n) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var values = S32Array.create(accelerator, n).fill(i -> i + 1);
        var totals = S32Array.create(accelerator, (n + GROUP - 1) / GROUP);
        accelerator.compute((@Reflect Compute) cc -> compute(cc, values, totals));
        int total = 0;
        for (int i = 0; i < totals.length(); i++) {
            total += totals.array(i);
        }
        return total;
    }

    @HatTest
    static void sumsAPartialGroup() {
        HATAsserts.assertEquals(5050, sumUpTo(100));
    }

    public static void main(String[] args) {
        System.out.println("1 + 2 + ... + 10000 = " + sumUpTo(10_000));
    }
}
