// Each kernel but the last two does one thing that a kernel cannot.
import static hat.KernelContext.*;

import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.util.function.IntUnaryOperator;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.MappableIface.RO;

class Refusals {
    static int calls;
    static final int[] PRIMES = {2, 3, 5};
    static final long START = System.nanoTime();

    record Point(int x, int y) {}

    interface Panel extends NonMappableIface {
        F16 half(long i);
        Pair pair(long i);

        interface Pair extends NonMappableIface {
            int first(); void first(int v);
            int second(); void second(int v);
        }

        DeviceSchema<Panel> deviceSchema = DeviceSchema.of(Panel.class,
                s -> s.array("half", 4, e -> e.field("value")).array("pair", 4, e -> e.fields("first", "second")));

        static Panel createLocal() { return null; }
    }

    static boolean isEven(int n) { return n == 0 || isOdd(n - 1); }
    static boolean isOdd(int n) { return n != 0 && isEven(n - 1); }
    @Reflect static void recursion(S32Array out) { out.array(0, isEven(GIX()) ? 1 : 0); }

    static int checked(int n) {
        if (n < 0) throw new IllegalArgumentException("negative");
        return n;
    }
    static int doubled(int n) { return 2 * checked(n); }
    @Reflect static void exception(S32Array out) { out.array(0, doubled(GIX())); }

    @Reflect static void exceptionInLibrary(S32Array out) { out.array(0, Math.addExact(GIX(), out.array(1))); }
    @Reflect static void object(S32Array out) { out.array(0, new Point(GIX(), 1).x()); }
    @Reflect static void string(S32Array out) { out.array(0, ("item " + GIX()).length()); }
    @Reflect static void lambda(S32Array out) { IntUnaryOperator next = n -> n + 1; out.array(0, next.applyAsInt(GIX())); }
    @Reflect static void arrayParameter(int[] out) { out[GIX()] = 1; }
    @Reflect static void variableLength(S32Array out) { out.array(0, new int[GIX()].length); }
    @Reflect static void changingField(S32Array out) { out.array(GIX(), calls); }
    @Reflect static void hostValue(S32Array out) { out.array(GIX(), (int) START); }

    static void forget() { PRIMES[0] = 0; }
    @Reflect static void changingTable(S32Array out) { forget(); out.array(0, PRIMES[GIX()]); }

    @Reflect
    static void arrayAcrossRounds(S32Array out) {
        int[] pair = {0, 1};
        for (int i = 0; i < GIX(); i++) pair = new int[] {pair[1], pair[0] + pair[1]};
        out.array(0, pair[0]);
    }

    @Reflect
    static void halfCopy(F16Array out) {
        Panel panel = Panel.createLocal();
        F16 half = panel.half(LIX());
        half.value(out.array(0).value());
        barrier();
        out.array(1).value(panel.half(0).value());
    }

    @Reflect
    static void structCopy(S32Array out) {
        Panel.Pair pair = Panel.createLocal().pair(LIX());
        pair.first(1);
        out.array(0, pair.second());
    }

    static void clear(S32Array values, int at) { values.array(at, 0); }
    @Reflect static void writesReadOnly(@RO S32Array in, @RO S32Array other) { clear(in, other.array(GIX())); }

    @Reflect static void fine(S32Array out) { out.array(GIX(), Math.clamp(out.array(0), 0, 255)); }
}
