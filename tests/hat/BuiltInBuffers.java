// HAT's own buffers: their bytes, their copies and their views.
import static hat.KernelContext.*;
import static hat.test.exceptions.HATAsserts.*;
import static java.lang.foreign.ValueLayout.*;
import static optkl.ifacemapper.MappableIface.getMemorySegment;

import hat.*;
import hat.buffer.*;
import hat.test.annotation.HatTest;
import hat.types.*;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import jdk.incubator.code.Reflect;

public class BuiltInBuffers {
    final Accelerator acc = new Accelerator(MethodHandles.lookup());

    @HatTest
    void dataStartsWhereHatPutsIt() {
        float[] floats = {1.5f, 2.5f};
        assertEquals(8, getMemorySegment(S32Array.create(acc, 2, i -> i + 7)).get(JAVA_INT, 8));
        assertEquals(1.5f, getMemorySegment(F32Array.createFrom(acc, floats)).get(JAVA_FLOAT, 4), 0);
        assertEquals(1.5f, getMemorySegment(F32ArrayPadded.createFrom(acc, floats)).get(JAVA_FLOAT, 16), 0);
        assertEquals(1.5f, getMemorySegment(TensorF32.createFrom(acc, floats)).get(JAVA_FLOAT, 16), 0);
        assertEquals(1.5f, getMemorySegment(Tensor2DF32.create(acc, 1, 2).copyFrom(floats)).get(JAVA_FLOAT, 16), 0);
        assertEquals(8 + 6 * 4, getMemorySegment(S32Array2D.create(acc, 2, 3)).byteSize());
        assertEquals(8 + 6 * 4, getMemorySegment(F32Array2D.create(acc, 2, 3)).byteSize());
        assertEquals(4 + 6 * 2, getMemorySegment(F16Array.create(acc, 6)).byteSize());
        assertEquals(4 + 6 * 2, getMemorySegment(BF16Array.create(acc, 6)).byteSize());
        assertEquals(4 + 6 * 2, getMemorySegment(TensorF16.create(acc, 6)).byteSize());
        assertEquals(128 + 6 * 2, getMemorySegment(Tensor2DF16.create(acc, 2, 3)).byteSize());
    }

    @HatTest
    void copies() {
        S32Array ints = S32Array.createFrom(acc, new int[] {1, 2, 3}).copyfrom(new int[] {4, 5, 6});
        ints.arrayView()[0] = 0;
        MemorySegment.copy(new int[] {8, 9}, 1, getMemorySegment(ints), JAVA_INT, 12, 1);
        assertEquals("[4, 5, 9]", Arrays.toString(ints.copyTo(new int[3])));
        assertEquals(9, getMemorySegment(S32Array.create(acc, 3)).copyFrom(getMemorySegment(ints)).getAtIndex(JAVA_INT, 3));
        float[] floats = new float[2];
        F32Array array = F32Array.create(acc, 2);
        array.array(1, 3);
        assertTrue(array.copyTo(floats) == array);
        assertEquals("[0.0, 3.0]", Arrays.toString(floats));
    }

    @HatTest
    void theHostChecksBounds() {
        try {
            S32Array.create(acc, 2).array(2);
            assertTrue(false);
        } catch (IndexOutOfBoundsException expected) {
            assertEquals("Index 2 out of bounds for length 2", expected.getMessage());
        }
    }

    @Reflect
    static void grids(S32Array2D ints, F32Array2D floats, S32Array flat) {
        int[][] view = ints.arrayView();
        view[GIX()][GIY()] += flat.arrayView().length;
        floats.set(GIX(), GIY(), ints.get(GIX(), GIY()));
        floats.arrayView()[GIX()][GIY()] /= 2;
        flat.arrayView()[GIY() * ints.width() + GIX()] -= GIY();
    }

    @HatTest
    void views() {
        S32Array2D ints = S32Array2D.create(acc, 3, 2).copyFrom(new int[] {0, 1, 2, 3, 4, 5});
        F32Array2D floats = F32Array2D.create(acc, 3, 2);
        S32Array flat = S32Array.create(acc, 6).fill(_ -> 1);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of2D(3, 2), () -> grids(ints, floats, flat)));
        assertEquals("[[6, 9], [7, 10], [8, 11]]", Arrays.deepToString(ints.arrayView()));
        assertEquals(5.5f, floats.get(2, 1), 0);
        assertEquals("[1, 1, 1, 0, 0, 0]", Arrays.toString(flat.arrayView()));
    }

    @Reflect
    static void images(S08x3RGBImage rgb, S32RGBAImage packed, U16GreyImage grey) {
        int i = GIX(), r = rgb.data(3 * i) & 0xFF, g = rgb.data(3 * i + 1) & 0xFF, b = rgb.data(3 * i + 2) & 0xFF;
        packed.data(i, 0xFF000000 | r << 16 | g << 8 | b);
        grey.data(i, (short) (r + g + b));
    }

    @HatTest
    void images() {
        var rgb = S08x3RGBImage.create(acc, 2, 2);
        var packed = S32RGBAImage.create(acc, 2, 2);
        var grey = U16GreyImage.create(acc, 2, 2);
        for (int i = 0; i < 12; i++) rgb.data(i, (byte) (0xF0 + i));
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(4), () -> images(rgb, packed, grey)));
        assertEquals(0xFFF9FAFB, packed.data(3));
        assertEquals(3 * 0xFA, grey.data(3));
    }
}
