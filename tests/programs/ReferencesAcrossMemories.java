// References that are null, chosen at run time, returned, or into different memories; buffers with several bound arrays.
import static hat.KernelContext.*;

import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class ReferencesAcrossMemories {
    static final String[] ROWS = {"walk", "last even", "third array", "either memory", "local in a method", "private from a method",
        "array from a method", "swapped arrays", "view or array", "made in a branch"};
    static final int N = 4;

    interface Forest extends Buffer {
        int flagCount();
        byte flag(long i); void flag(long i, byte v);
        int nodeCount();
        Node node(long i);
        int weightCount();
        long weight(long i); void weight(long i, long v);

        interface Node extends Struct {
            int value(); void value(int v);
            int next(); void next(int v);
        }

        Schema<Forest> schema = Schema.of(Forest.class, s -> s.arrayLen("flagCount").array("flag")
                .arrayLen("nodeCount").array("node", n -> n.fields("value", "next")).arrayLen("weightCount").array("weight"));
    }

    interface Cells extends NonMappableIface {
        int array(long i); void array(long i, int v);
        DeviceSchema<Cells> deviceSchema = DeviceSchema.of(Cells.class, s -> s.array("array", N));

        static Cells createLocal() { return null; }
        static Cells createPrivate() { return null; }
    }

    @Reflect
    static Forest.Node after(Forest forest, Forest.Node node) {
        if (node.next() < 0) return null;
        return forest.node(node.next());
    }

    @Reflect
    static int sum(Cells cells) {
        int sum = 0;
        for (int k = 0; k < N; k++) sum += cells.array(k);
        return sum;
    }

    @Reflect
    static int neighbours(int value) {
        Cells exchange = Cells.createLocal();
        exchange.array(LIX(), value);
        barrier();
        int other = exchange.array((LIX() + 1) % N);
        barrier();
        return other;
    }

    @Reflect
    static Cells filled(int value) {
        Cells cells = Cells.createPrivate();
        for (int k = 0; k < N; k++) cells.array(k, value + k);
        return cells;
    }

    @Reflect
    static int[] digits(int value) {
        if (value < 10) return new int[] {value};
        return new int[] {value / 10, value % 10};
    }

    @Reflect
    static int last(int[] values) { return values[values.length - 1]; }

    @Reflect
    static void visit(Forest forest, S32Array numbers, S32Array out) {
        int i = GIX(), walked = 0;
        Forest.Node even = null;
        for (Forest.Node node = forest.node(i); node != null; node = after(forest, node)) {
            walked = walked * 10 + node.value();
            even = node.value() % 2 == 0 ? node : even;
        }
        out.array(i, walked);
        out.array(N + i, even == null ? -1 : even.value());
        out.array(2 * N + i, (int) forest.weight(i % forest.weightCount()) + forest.flag(i % 3) + forest.nodeCount());

        Cells group = Cells.createLocal(), own = filled(100 * i);
        group.array(LIX(), i + 1);
        barrier();
        Cells chosen = i % 2 == 0 ? group : own;
        out.array(3 * N + i, sum(chosen) + chosen.array(1) + sum(group) + sum(own));
        out.array(4 * N + i, neighbours(neighbours(i * i) + 10));
        Cells first = filled(i), second = filled(-i);
        out.array(5 * N + i, first.array(1) * 10 + second.array(3));
        int[] some = digits(7 * i);
        out.array(6 * N + i, some.length * 100 + last(some));

        int[] current = {1, i}, next = new int[2];
        for (int round = 0; round < 3 + i; round++) {
            next[0] = current[1];
            next[1] = current[0] + current[1];
            int[] spare = current;
            current = next;
            next = spare;
        }
        out.array(7 * N + i, current[1]);
        out.array(8 * N + i, last(i < 2 ? numbers.arrayView() : current));

        int[] made = null;
        if (i > 0) made = new int[] {i, 2 * i};
        out.array(9 * N + i, made == null ? -1 : last(made));
    }

    @Reflect
    static void visit(ComputeContext cc, Forest forest, S32Array numbers, S32Array out) {
        cc.dispatchKernel(NDRange.of1D(N, N), () -> visit(forest, numbers, out));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        Forest forest = BoundSchema.of(accelerator, Forest.schema, 3, 5, 2).allocate();
        int[] next = {2, -1, 4, 1, -1};
        for (int i = 0; i < 5; i++) {
            forest.node(i).value(i * 3 % 7 + 1);
            forest.node(i).next(next[i]);
        }
        for (int i = 0; i < 3; i++) forest.flag(i, (byte) (-10 * i));
        for (int i = 0; i < 2; i++) forest.weight(i, 1000L * (i + 1));
        var numbers = S32Array.createFrom(accelerator, new int[] {5, 6, 7});
        var out = S32Array.create(accelerator, N * ROWS.length);
        accelerator.compute((@Reflect Compute) cc -> visit(cc, forest, numbers, out));
        for (int row = 0; row < ROWS.length; row++) {
            String line = ROWS[row] + ":";
            for (int i = 0; i < N; i++) line += " " + out.array(row * N + i);
            System.out.println(line);
        }
    }
}
