import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F32ArrayPadded;
import hat.buffer.S32Array;
import hat.device.DeviceSchema;
import hat.device.NonMappableIface;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** Kernels that fault, by name. `data` holds 0, 1, 2.., and a comment marks each line that the error must show. */
public class Faults {
    interface Cells extends NonMappableIface {
        int array(long i);
        void array(long i, int value);
        DeviceSchema<Cells> deviceSchema = DeviceSchema.of(Cells.class, s -> s.array("array", 64));
        static Cells createLocal() { return null; }
        static Cells createPrivate() { return null; }
    }

    @Reflect static void past(S32Array data) {
        data.array(GIX() + 1, 0); // past
    }

    @Reflect static void negative(S32Array data, S32Array out) {
        out.array(GIX(), data.array(data.array(GIX()) - 1)); // negative
    }

    @Reflect static void wide(S32Array data) {
        data.array(GIX() + (data.array(GIX()) == 70 ? 1L << 32 : 0), 0); // wide
    }

    @Reflect static void empty(S32Array none) {
        if (GIX() == 3) none.array(0, 1); // empty
    }

    @Reflect static void local(S32Array data) {
        Cells cells = Cells.createLocal();
        cells.array(data.array(GIX()) == 100 ? 64 : LIX(), 1); // local
        barrier();
        data.array(GIX(), cells.array(0));
    }

    @Reflect static void own(S32Array data) {
        Cells cells = Cells.createPrivate();
        int at = data.array(GIX()) == 5 ? -7 : 0;
        cells.array(at, 1); // own
        data.array(GIX(), cells.array(at));
    }

    @Reflect static void vector(F32ArrayPadded floats) {
        if (GIX() == 9) floats.array(0, floats.float4View(4).w()); // vector
    }

    @Reflect static void quotient(S32Array data) {
        data.array(GIX(), 100 / (data.array(GIX()) - 77)); // quotient
    }

    @Reflect static long modulo(long a, long b) {
        return a % b; // calls
    }

    @Reflect static int wrapped(int value) {
        return (int) modulo(1000, value - 2); // calls
    }

    @Reflect static void calls(S32Array data) {
        data.array(GIX(), wrapped(data.array(GIX()))); // calls
    }

    @Reflect static void part(S32Array data) {
        if (data.array(GIX()) == 65) {
            barrier(); // part
        }
    }

    @Reflect static void uneven(S32Array data) {
        for (int i = 0; i < (data.array(GIX()) == 8 ? 3 : 2); i++) {
            barrier(); // uneven
        }
    }

    @Reflect static void apart(S32Array data) {
        if (data.array(GIX()) < 40) { barrier(); data.array(GIX(), 1); } else { barrier(); } // apart
    }

    /** The others would wait for ever for the work-item that faults. */
    @Reflect static void waiting(S32Array data) {
        Cells cells = Cells.createLocal();
        cells.array(LIX(), 0);
        barrier();
        while (cells.array(0) == 0) {
            barrier();
            if (LIX() == 0) cells.array(0, 1 + data.array(GIX() + 64)); // waiting
            barrier();
        }
    }

    /** The others would count for ever on what the work-item that faults never wrote. */
    @Reflect static void unwritten(S32Array data) {
        Cells cells = Cells.createLocal();
        cells.array(LIX(), 0);
        cells.array(LIX(), 1 + 10 / (data.array(GIX()) - 12) / 20); // unwritten
        barrier();
        int steps = 0;
        for (int n = cells.array(63 - LIX()); n != 1; n /= 2) steps++;
        data.array(GIX(), steps);
    }

    /** Each group agrees, for a reason that only the data shows. */
    @Reflect static void agreed(S32Array data, S32Array out) {
        Cells cells = Cells.createLocal();
        int sum = 0;
        for (int round = 0; round <= data.array(GIX()) / 64; round++) {
            cells.array(LIX(), LIX() + round);
            barrier();
            sum += cells.array(data.array(63 - LIX()));
            barrier();
        }
        out.array(GIX(), sum);
    }

    @Reflect static void chatty(S32Array data) {
        for (int i = 0; i < 2000; i++) System.out.println(data.array(GIX()));
    }

    @Reflect static void compute(ComputeContext cc, String name, S32Array data, S32Array out) {
        var range = NDRange.of1D(128, 64);
        var none = S32Array.create(cc, 0);
        var floats = F32ArrayPadded.create(cc, 7);
        switch (name) {
            case "past" -> cc.dispatchKernel(range, () -> past(data));
            case "negative" -> cc.dispatchKernel(range, () -> negative(data, out));
            case "wide" -> cc.dispatchKernel(range, () -> wide(data));
            case "empty" -> cc.dispatchKernel(range, () -> empty(none));
            case "local" -> cc.dispatchKernel(range, () -> local(data));
            case "own" -> cc.dispatchKernel(range, () -> own(data));
            case "vector" -> cc.dispatchKernel(range, () -> vector(floats));
            case "quotient" -> cc.dispatchKernel(range, () -> quotient(data));
            case "calls" -> cc.dispatchKernel(range, () -> calls(data));
            case "part" -> cc.dispatchKernel(range, () -> part(data));
            case "uneven" -> cc.dispatchKernel(range, () -> uneven(data));
            case "apart" -> cc.dispatchKernel(range, () -> apart(data));
            case "waiting" -> cc.dispatchKernel(range, () -> waiting(data));
            case "unwritten" -> cc.dispatchKernel(range, () -> unwritten(data));
            case "agreed" -> cc.dispatchKernel(range, () -> agreed(data, out));
            case "chatty" -> cc.dispatchKernel(range, () -> chatty(data));
            default -> throw new IllegalArgumentException(name);
        }
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var data = S32Array.create(accelerator, 128).fill(i -> i);
        var out = S32Array.create(accelerator, 128);
        String name = args[0];
        accelerator.compute((@Reflect Compute) cc -> compute(cc, name, data, out));
        System.out.println("done " + out.array(0) + " " + out.array(127));
    }
}
