package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** A vector of floats for tile kernels. */
public interface TensorF32 extends Buffer {
    Schema<TensorF32> schema = Schema.of(TensorF32.class, s -> s.arrayLen("m").pad(12).array("array"));

    int m();
    float array(long index);
    void array(long index, float value);

    static TensorF32 create(BufferAllocator allocator, int m) {
        return schema.allocate(allocator, m);
    }

    static TensorF32 createFrom(BufferAllocator allocator, float[] source) {
        return create(allocator, source.length).copyFrom(source);
    }

    default TensorF32 copyFrom(float[] source) {
        for (int i = 0, count = m(); i < count; i++) array(i, source[i]);
        return this;
    }

    default TensorF32 copyTo(float[] target) {
        for (int i = 0, count = m(); i < count; i++) target[i] = array(i);
        return this;
    }

    /** An alias in a kernel, and a copy on the host. */
    default float[] arrayView() {
        float[] copy = new float[m()];
        copyTo(copy);
        return copy;
    }

    default int length() { return m(); }
}
