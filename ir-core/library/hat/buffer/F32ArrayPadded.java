package hat.buffer;

import hat.types.Float2;
import hat.types.Float4;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An array of floats that starts at byte 16, and can be read and written as vectors. */
public interface F32ArrayPadded extends Buffer {
    Schema<F32ArrayPadded> schema = Schema.of(F32ArrayPadded.class, s -> s.arrayLen("length").pad(12).array("array"));

    int length();
    float array(long index);
    void array(long index, float value);

    static F32ArrayPadded create(BufferAllocator allocator, int length) {
        return schema.allocate(allocator, length);
    }

    static F32ArrayPadded createFrom(BufferAllocator allocator, float[] source) {
        return create(allocator, source.length).copyFrom(source);
    }

    default F32ArrayPadded copyFrom(float[] source) {
        for (int i = 0, count = length(); i < count; i++) array(i, source[i]);
        return this;
    }

    default F32ArrayPadded copyTo(float[] target) {
        for (int i = 0, count = length(); i < count; i++) target[i] = array(i);
        return this;
    }

    /** An alias in a kernel, and a copy on the host. */
    default float[] arrayView() {
        float[] copy = new float[length()];
        copyTo(copy);
        return copy;
    }

    default Float2.MutableImpl float2View(int index) {
        return Float2.makeMutable(Float2.of(array(index), array(index + 1L)));
    }

    default Float4.MutableImpl float4View(int index) {
        return Float4.makeMutable(Float4.of(array(index), array(index + 1L), array(index + 2L), array(index + 3L)));
    }

    default void storeFloat2View(Float2 vector, int index) {
        array(index, vector.x());
        array(index + 1L, vector.y());
    }

    default void storeFloat4View(Float4 vector, int index) {
        storeFloat2View(Float2.of(vector.x(), vector.y()), index);
        storeFloat2View(Float2.of(vector.z(), vector.w()), index + 2);
    }

    /** Indexed by floats, not by vectors. It exists only in a kernel. */
    default Float2.MutableImpl[] float2ArrayView() { return null; }
    default Float4.MutableImpl[] float4ArrayView() { return null; }
}
