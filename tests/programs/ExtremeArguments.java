// A scalar argument becomes a constant of the kernel, which a device's library must survive.
import static hat.KernelContext.*;
import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.F32Array;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

public class ExtremeArguments {
    @Reflect
    static void apply(F32Array out, float nan, double huge) {
        out.array(GIX(), (float) Math.exp(nan));
        out.array(1, (float) Math.tanh(nan));
        out.array(2, (float) Math.floor(nan));
        out.array(3, (float) Math.ceil(out.array(7) * nan));
        out.array(4, (float) Math.rint(out.array(7) + nan));
        out.array(5, (float) Math.rint(huge));
        out.array(6, (float) Math.cos(huge * nan));
    }

    @Reflect
    static void compute(ComputeContext cc, F32Array out, float nan, double huge) {
        cc.dispatchKernel(NDRange.of1D(1), () -> apply(out, nan, huge));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var out = F32Array.create(accelerator, 8);
        accelerator.compute((@Reflect Compute) cc -> compute(cc, out, Float.NaN, 1e30));
        for (int i = 0; i < 7; i++) System.out.println(out.array(i));
    }
}
