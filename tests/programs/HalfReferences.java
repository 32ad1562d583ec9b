// An F16 variable holds a reference or a computed value, and a reference sees later writes, however the two are mixed.
import static hat.KernelContext.*;

import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class HalfReferences {
    static final String[] ROWS = {"rebound", "sees a write", "sees a write in a loop", "writes if a reference", "callee writes",
        "callee reads late", "returned", "null or element", "passed on", "greatest"};
    static final int N = 4, WIDTH = 10;

    @Reflect static F16 twice(F16 h) { return F16.add(h, h); }
    @Reflect static void bump(F16 h) { h.value(F16.add(h, F16.of(1f)).value()); }
    @Reflect static F16 larger(F16 a, F16 b) { return F16.f16ToFloat(a) > F16.f16ToFloat(b) ? a : b; }

    @Reflect
    static float overwriteThenRead(F16Array halves, int at, F16 h) {
        halves.array(at).value(F16.of(77f).value());
        return F16.f16ToFloat(h);
    }

    @Reflect
    static void mix(F16Array halves, F32Array out) {
        int i = GIX(), base = i * WIDTH;
        F16 rebound = halves.array(base);
        rebound = twice(rebound).add(halves.array(base + 1));
        out.array(i, F16.f16ToFloat(rebound));

        F16 seen = halves.array(base + 1);
        halves.array(base + 1).value(F16.of(-3f).value());
        out.array(N + i, F16.f16ToFloat(seen));

        F16 counter = halves.array(base + 2);
        float sum = 0;
        for (int round = 0; round < 3; round++) {
            sum += F16.f16ToFloat(counter);
            halves.array(base + 2).value(F16.of(round).value());
        }
        out.array(2 * N + i, sum);

        F16 either = i % 2 == 0 ? halves.array(base + 3) : F16.of(0.5f);
        either.value(F16.of(9f).value());
        out.array(3 * N + i, F16.f16ToFloat(either) + 100 * F16.f16ToFloat(halves.array(base + 3)));

        F16 bumped = halves.array(base + 4);
        bump(bumped);
        bump(twice(bumped));
        out.array(4 * N + i, F16.f16ToFloat(halves.array(base + 4)));

        out.array(5 * N + i, overwriteThenRead(halves, base + 5, halves.array(base + 5 + i % 2)));

        larger(halves.array(base + 6), F16.of(20f)).value(F16.of(-1f).value());
        out.array(6 * N + i, F16.f16ToFloat(halves.array(base + 6)));

        F16 found = null;
        for (int k = 7; k < WIDTH; k++) {
            if (F16.f16ToFloat(halves.array(base + k)) % 4 == 0) found = halves.array(base + k);
        }
        out.array(7 * N + i, found == null ? -1 : F16.f16ToFloat(found));

        F16 first = halves.array(base + 7), second = F16.of(2f);
        if (i > 1) second = first;
        F16 third = second;
        first = F16.of(4f);
        halves.array(base + 7).value(first.value());
        out.array(8 * N + i, F16.f16ToFloat(third));

        F16 greatest = halves.array(base);
        for (int k = 1; k < WIDTH; k++) greatest = F16.f16ToFloat(greatest) < 30 ? greatest.add(halves.array(base + k)) : greatest;
        out.array(9 * N + i, F16.f16ToFloat(greatest));
    }

    @Reflect
    static void mix(ComputeContext cc, F16Array halves, F32Array out) {
        cc.dispatchKernel(NDRange.of1D(N), () -> mix(halves, out));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var halves = F16Array.create(accelerator, N * WIDTH);
        var out = F32Array.create(accelerator, N * ROWS.length);
        for (int i = 0; i < N * WIDTH; i++) halves.array(i).value(F16.of(i + 0f).value());
        accelerator.compute((@Reflect Compute) cc -> mix(cc, halves, out));
        for (int row = 0; row < ROWS.length; row++) {
            String line = ROWS[row] + ":";
            for (int i = 0; i < N; i++) line += " " + out.array(row * N + i);
            System.out.println(line);
        }
    }
}
