// Every call of the schema builder, and each way to allocate.
import static hat.KernelContext.*;
import static hat.test.exceptions.HATAsserts.*;
import static java.lang.foreign.ValueLayout.*;

import hat.*;
import hat.test.annotation.HatTest;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class UserBuffers {
    final Accelerator acc = new Accelerator(MethodHandles.lookup());

    interface Forest extends Buffer {
        int WEIGHTS = 3;

        interface Node extends Struct {
            interface Branch extends Struct {
                interface Target extends Union {
                    int node(); void node(int value);
                    float leaf(); void leaf(float value);
                }

                boolean isLeaf(); void isLeaf(boolean value);
                Target target();
            }

            short threshold(); void threshold(short value);
            Branch left();
            Branch right();
            byte weight(long index); void weight(long index, byte value);
        }

        int nodeCount();
        Node node(long index);
        long width();
        long height();
        float score(long index); void score(long index, float value);
        int atomicHits(); void atomicHits(int value);

        default int atomicHitsInc() {
            atomicHits(atomicHits() + 1);
            return atomicHits() - 1;
        }

        Schema<Forest> schema = Schema.of(Forest.class, $ -> {
            $.arrayLen("nodeCount").array("node", node -> node.field("threshold").pad(2)
                    .fields("left", "right", branch -> branch.field("isLeaf").pad(3)
                            .field("target", target -> target.fields("node", "leaf")))
                    .array("weight", WEIGHTS).pad(1));
            $.pad(4).arrayLen("width", "height").stride(2).array("score").atomic("atomicHits");
        });
    }

    @Reflect
    static float walk(Forest.Node node, Forest forest, int x) {
        float result = 0;
        while (node != null) {
            Forest.Node.Branch branch = x < node.threshold() ? node.left() : node.right();
            result += node.weight(Forest.WEIGHTS - 1);
            if (branch.isLeaf()) {
                result += branch.target().leaf();
                node = null;
            } else {
                node = forest.node(branch.target().node());
            }
        }
        return result;
    }

    @Reflect
    static void classify(Forest forest) {
        forest.score(GIX(), walk(forest.node(0), forest, GIX()));
        if (forest.score(GIX()) > 10) forest.atomicHitsInc();
    }

    @HatTest
    void structsUnionsAndSeveralArrays() {
        Forest forest = BoundSchema.of(acc, Forest.schema, 2, 3, 2).allocate();
        for (int i = 0; i < 2; i++) {
            Forest.Node node = forest.node(i);
            node.threshold((short) (4 + 5 * i));
            node.weight(2, (byte) -1);
            node.left().isLeaf(true);
            node.left().target().leaf(1.5f + i);
            node.right().isLeaf(i == 1);
            node.right().target().node(i == 0 ? 1 : Float.floatToIntBits(20f));
        }
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(12), () -> classify(forest)));
        for (int x = 0; x < 12; x++) assertEquals(x < 9 ? 0.5f : 18f, forest.score(x), 0);
        assertEquals(3, forest.atomicHitsInc());

        MemorySegment bytes = MappableIface.getMemorySegment(forest);
        assertEquals(9, bytes.get(JAVA_SHORT, 4 + 24));
        assertEquals(2.5f, bytes.get(JAVA_FLOAT, 4 + 24 + 8), 0);
        assertEquals(2, bytes.get(JAVA_LONG, 4 + 2 * 24 + 4 + 8));
        assertEquals(4, bytes.get(JAVA_INT, 72 + 12 * 4));
    }

    interface Cells extends Buffer {
        @Reflect
        default void schema() {
            generation();
            pad(4);
            array(width() * height());
        }

        Schema<Cells> schema = Schema.of(Cells.class);

        int generation(); void generation(int value);
        int width();
        int height();
        byte array(long index); void array(long index, byte value);

        default byte[][] arrayView() { return null; }
    }

    @Reflect
    static void age(Cells cells) {
        byte[][] view = cells.arrayView();
        view[GIX()][GIY()] = (byte) (cells.generation() + GIX());
    }

    @HatTest
    void aSchemaMethod() {
        Cells cells = BoundSchema.allocate(acc, Cells.schema, 3, 2, 99);
        cells.generation(126);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of2D(3, 2), () -> age(cells)));
        assertEquals(-128, cells.array(5));
        assertEquals(127, MappableIface.getMemorySegment(cells).get(JAVA_BYTE, 16 + 4));
    }

    interface Point extends Buffer.Struct {
        float x(); void x(float value);
        float y(); void y(float value);
    }

    interface Bits extends Buffer.Union {
        long whole(); void whole(long value);
        int low(); void low(int value);
    }

    interface Path extends Buffer {
        Point start();
        Point corner(long index);
        Bits bits();

        Schema<Path> schema = Schema.of(Path.class, s -> s
                .struct("start", point -> point.fields("x", "y")).union("bits", bits -> bits.fields("whole", "low"))
                .field("start").array("corner", 2, point -> point.fields("x", "y")).field("bits"));
    }

    @Reflect
    static void shift(Path path) {
        Point corner = path.corner(GIX());
        corner.y(path.start().x() + path.bits().low() + GIX());
    }

    @HatTest
    void structsDeclaredElsewhere() {
        Path path = Path.schema.allocate(acc);
        path.start().x(0.5f);
        path.bits().whole(7L << 32 | 3);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(2), () -> shift(path)));
        assertEquals(4.5f, path.corner(1).y(), 0);
    }
}
