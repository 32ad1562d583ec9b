package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** A matrix of floats with m rows and n columns. */
public interface Tensor2DF32 extends Buffer {
    Schema<Tensor2DF32> schema = Schema.of(Tensor2DF32.class, s -> s.arrayLen("m", "n").pad(8).array("array"));

    int m();
    int n();
    float array(long index);
    void array(long index, float value);

    static Tensor2DF32 create(BufferAllocator allocator, int m, int n) {
        return schema.allocate(allocator, m, n);
    }

    default Tensor2DF32 copyFrom(float[] source) {
        for (int i = 0, count = m() * n(); i < count; i++) array(i, source[i]);
        return this;
    }

    default Tensor2DF32 copyTo(float[] target) {
        for (int i = 0, count = m() * n(); i < count; i++) target[i] = array(i);
        return this;
    }

    /** An alias in a kernel, and a copy on the host. */
    default float[] arrayView() {
        float[] copy = new float[m() * n()];
        copyTo(copy);
        return copy;
    }
}
