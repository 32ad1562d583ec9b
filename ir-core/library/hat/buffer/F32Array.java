package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An array of floats. */
public interface F32Array extends Buffer {
    Schema<F32Array> schema = Schema.of(F32Array.class, s -> s.arrayLen("length").array("array"));

    int length();
    float array(long index);
    void array(long index, float value);

    static F32Array create(BufferAllocator allocator, int length) {
        return schema.allocate(allocator, length);
    }

    static F32Array createFrom(BufferAllocator allocator, float[] source) {
        return create(allocator, source.length).copyFrom(source);
    }

    default F32Array copyFrom(float[] source) {
        for (int i = 0, count = length(); i < count; i++) array(i, source[i]);
        return this;
    }

    default F32Array copyTo(float[] target) {
        for (int i = 0, count = length(); i < count; i++) target[i] = array(i);
        return this;
    }

    /** An alias in a kernel, and a copy on the host. */
    default float[] arrayView() {
        float[] copy = new float[length()];
        copyTo(copy);
        return copy;
    }
}
