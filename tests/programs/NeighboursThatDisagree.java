// Neighbouring work-items part ways and meet again, with values of every type alive, in groups of awkward sizes.
import static hat.KernelContext.*;

import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class NeighboursThatDisagree {
    public interface Board extends NonMappableIface {
        int array(long i);
        void array(long i, int value);
        DeviceSchema<Board> deviceSchema = DeviceSchema.of(Board.class, s -> s.array("array", 64));
        static Board createLocal() { return null; }
    }

    public interface Notes extends NonMappableIface {
        int array(long i);
        void array(long i, int value);
        DeviceSchema<Notes> deviceSchema = DeviceSchema.of(Notes.class, s -> s.array("array", 5));
        static Notes createPrivate() { return null; }
    }

    public interface Narrow extends Buffer {
        int length();
        byte bytes(long i);
        void bytes(long i, byte value);
        short shorts(long i);
        void shorts(long i, short value);
        Schema<Narrow> schema = Schema.of(Narrow.class, s -> s.array("bytes", 320).arrayLen("length").array("shorts"));
    }

    @Reflect
    static void wander(S32Array in, S32Array out) {
        int i = GIX(), seed = in.array(i), steps = 0;
        Notes notes = Notes.createPrivate();
        for (int k = 0; k < 5; k++) notes.array(k, seed * k);
        long wide = (long) seed << 20;
        double real = seed / 3.0;
        byte small = (byte) seed;
        char letter = (char) -seed;
        boolean odd = false;
        F16 half = F16.of(seed / 64f);
        for (int v = seed; v > 1 && steps < 40; steps++) {
            odd = (v & 1) == 1;
            v = odd ? 3 * v + 1 : v / 2;
            if (v % 7 == 0) notes.array(v % 5, notes.array(steps % 5) + i);
            wide += v;
            real *= 1.25;
            small += 77;
            letter >>= 1;
            half = F16.add(half, F16.of(0.3f));
        }
        int sum = steps + (int) (wide >> 9) + (int) real + small + letter + half.value() + (odd ? 1000 : 0);
        out.array(i, sum + notes.array(seed % 5) + (seed - 20) / 8 + (seed - 20) % 4);
    }

    // `same` and `next` start alike in all work-items, or evenly spaced, and stop being so in some rounds only.
    @Reflect
    static void meet(S32Array in, S32Array out) {
        Board board = Board.createLocal();
        int own = LIX(), same = 3, next = own, sum = 0;
        long far = own;
        float zero = 0f;
        for (int round = 0; round < in.array(0) + 5; round++) {
            board.array(own, in.array(GIX()) + round + same);
            barrier();
            for (int k = 0; k < (own == round * 3 ? in.array(k % 2 + 1) : 1); k++) {
                same++;
                next += 2;
                far += 1L << 33;
                zero = -zero;
            }
            sum += board.array(next % LSX()) + (int) (far >> 32) + (1f / zero > 0f ? 1 : 2);
            barrier();
            if (round == 2) {
                same = 7;
                next = own;
                far = own;
                zero = 0f;
            }
        }
        out.array(GIX(), sum);
    }

    // The sums pass the greatest `int` in the middle of a group.
    @Reflect
    static void wrap(S32Array in, S32Array out) {
        int sum = Integer.MAX_VALUE - 3 - in.array(0) + GIX();
        if (sum < 5) out.array(GIX(), (int) ((long) sum >> 20));
        else out.array(GIX(), in.array(sum - (Integer.MAX_VALUE - 4)));
    }

    @Reflect
    static void skip(S32Array in, Narrow narrow, S32Array out) {
        int i = GIX();
        int sum = in.array(63 - i) + (i < 32 ? 3 * in.array(2 * i + 1) : 0) + 5 * narrow.bytes(3 * i + 1) + 7 * narrow.bytes(319 - 5 * i);
        out.array(i, sum + 11 * narrow.shorts(2 * i) + 13 * narrow.shorts(319 - 5 * i) + 17 * narrow.shorts(63 - i));
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array in, Narrow narrow, S32Array out, int kernel, int group) {
        NDRange range = NDRange.of1D(2 * group, group);
        if (kernel == 0) cc.dispatchKernel(range, () -> wander(in, out));
        if (kernel == 1) cc.dispatchKernel(range, () -> meet(in, out));
        if (kernel == 2) cc.dispatchKernel(range, () -> wrap(in, out));
        if (kernel == 3) cc.dispatchKernel(range, () -> skip(in, narrow, out));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var in = S32Array.create(accelerator, 64);
        for (int i = 0; i < 64; i++) in.array(i, i < 8 || i >= 24 ? i * i % 41 + i / 2 : 27);
        Narrow narrow = BoundSchema.of(accelerator, Narrow.schema, 320).allocate();
        for (int i = 0; i < 320; i++) {
            narrow.bytes(i, (byte) (i * 37));
            narrow.shorts(i, (short) (i * 3701));
        }
        for (int kernel = 0; kernel < 4; kernel++) {
            for (int group : new int[] {13, 32}) {
                var out = S32Array.create(accelerator, 2 * group);
                int chosen = kernel;
                accelerator.compute((@Reflect Compute) cc -> compute(cc, in, narrow, out, chosen, group));
                String line = "kernel " + kernel + ":";
                for (int i = 0; i < out.length(); i++) line += " " + out.array(i);
                System.out.println(line);
            }
        }
    }
}
