package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** A grid of floats, row by row. */
public interface F32Array2D extends Buffer {
    Schema<F32Array2D> schema = Schema.of(F32Array2D.class, s -> s.arrayLen("width", "height").array("array"));

    int width();
    int height();
    float array(long index);
    void array(long index, float value);

    static F32Array2D create(BufferAllocator allocator, int width, int height) {
        return schema.allocate(allocator, width, height);
    }

    default F32Array2D copyFrom(float[] source) {
        for (int i = 0, count = width() * height(); i < count; i++) array(i, source[i]);
        return this;
    }

    default F32Array2D copyTo(float[] target) {
        for (int i = 0, count = width() * height(); i < count; i++) target[i] = array(i);
        return this;
    }

    default float get(int x, int y) { return array((long) y * width() + x); }
    default void set(int x, int y, float value) { array((long) y * width() + x, value); }

    /** Indexed by x, then y. An alias in a kernel, and a copy on the host. */
    default float[][] arrayView() {
        float[][] copy = new float[width()][height()];
        for (int x = 0; x < width(); x++) {
            for (int y = 0; y < height(); y++) copy[x][y] = get(x, y);
        }
        return copy;
    }
}
