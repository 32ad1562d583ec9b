// Text that a kernel joins, chooses, passes on and formats on its way to being printed.
import static hat.KernelContext.*;

import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class KernelStrings {
    static final boolean DEBUG = false;

    @Reflect
    static void log(String label, long value) { System.out.println("[" + label + "] " + value); }

    @Reflect
    static void talk(F32Array values) {
        for (int i = 0; i < values.length(); i++) {
            float x = values.array(i);
            String sign = x < 0 ? "negative" : x == 0 ? "zero" : "over " + (int) x;
            System.out.println("100% of " + i + " is " + sign + ' ' + (x > 1) + " " + x + " " + x / 3.0);
            System.out.printf("%s|%5d|%-8.2f|%c|%%|%s%n", sign, i * 1000, x, (char) ('a' + i), "end");
            log(i % 2 == 0 ? "even" : "odd", 1L << 40 + i);
        }
        System.out.print(7);
        System.out.println();
        if (DEBUG) throw new IllegalStateException("never compiled");
    }

    @Reflect
    static void talk(ComputeContext cc, F32Array values) {
        cc.dispatchKernel(NDRange.of1D(1), () -> talk(values));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var values = F32Array.createFrom(accelerator, new float[] {-1.5f, 0f, 2.125f});
        accelerator.compute((@Reflect Compute) cc -> talk(cc, values));
    }
}
