package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** A matrix with m rows and n columns, holding the bits of half-precision floats. */
public interface Tensor2DF16 extends Buffer {
    Schema<Tensor2DF16> schema = Schema.of(Tensor2DF16.class, s -> s.arrayLen("m", "n").pad(120).array("array"));

    int m();
    int n();
    short array(long index);
    void array(long index, short value);

    static Tensor2DF16 create(BufferAllocator allocator, int m, int n) {
        return schema.allocate(allocator, m, n);
    }

    default Tensor2DF16 copyFrom(short[] source) {
        for (int i = 0, count = m() * n(); i < count; i++) array(i, source[i]);
        return this;
    }

    default Tensor2DF16 copyTo(short[] target) {
        for (int i = 0, count = m() * n(); i < count; i++) target[i] = array(i);
        return this;
    }

    /** An alias in a kernel, and a copy on the host. */
    default short[] arrayView() {
        short[] copy = new short[m() * n()];
        copyTo(copy);
        return copy;
    }
}
