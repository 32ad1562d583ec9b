// Every work-item clears one flag in local memory, and one sets it. All must see that, though each wrote the flag itself.
import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.S32Array;
import hat.device.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

public class GroupVote {
    interface Flag extends NonMappableIface {
        int array(long i);
        void array(long i, int value);
        DeviceSchema<Flag> deviceSchema = DeviceSchema.of(Flag.class, s -> s.array("array", 1));
        static Flag createLocal() { return null; }
    }

    @Reflect
    static void vote(S32Array data) {
        Flag found = Flag.createLocal();
        found.array(0, 0);
        barrier();
        if (data.array(GIX()) == 5) found.array(0, 1);
        barrier();
        data.array(GIX(), found.array(0));
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array data) {
        cc.dispatchKernel(NDRange.of1D(12, 4), () -> vote(data));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var data = S32Array.create(accelerator, 12).fill(i -> i);
        accelerator.compute((@Reflect Compute) cc -> compute(cc, data));
        for (int i = 0; i < data.length(); i++) System.out.print(data.array(i));
        System.out.println();
    }
}
