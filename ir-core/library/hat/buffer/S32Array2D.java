package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** A grid of ints, row by row. */
public interface S32Array2D extends Buffer {
    Schema<S32Array2D> schema = Schema.of(S32Array2D.class, s -> s.arrayLen("width", "height").array("array"));

    int width();
    int height();
    int array(long index);
    void array(long index, int value);

    static S32Array2D create(BufferAllocator allocator, int width, int height) {
        return schema.allocate(allocator, width, height);
    }

    default S32Array2D copyFrom(int[] source) {
        for (int i = 0, count = width() * height(); i < count; i++) array(i, source[i]);
        return this;
    }

    default S32Array2D copyTo(int[] target) {
        for (int i = 0, count = width() * height(); i < count; i++) target[i] = array(i);
        return this;
    }

    default int get(int x, int y) { return array((long) y * width() + x); }
    default void set(int x, int y, int value) { array((long) y * width() + x, value); }

    /** Indexed by x, then y. An alias in a kernel, and a copy on the host. */
    default int[][] arrayView() {
        int[][] copy = new int[width()][height()];
        for (int x = 0; x < width(); x++) {
            for (int y = 0; y < height(); y++) copy[x][y] = get(x, y);
        }
        return copy;
    }
}
