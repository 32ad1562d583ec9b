package hat.buffer;

import java.util.function.IntUnaryOperator;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An array of ints. */
public interface S32Array extends Buffer {
    Schema<S32Array> schema = Schema.of(S32Array.class, s -> s.arrayLen("length").array("array"));

    int length();
    int array(long index);
    void array(long index, int value);

    static S32Array create(BufferAllocator allocator, int length) {
        return schema.allocate(allocator, length);
    }

    static S32Array createFrom(BufferAllocator allocator, int[] source) {
        return create(allocator, source.length).copyFrom(source);
    }

    default S32Array copyFrom(int[] source) {
        for (int i = 0, count = length(); i < count; i++) array(i, source[i]);
        return this;
    }

    default int[] copyTo(int[] target) {
        for (int i = 0, count = length(); i < count; i++) target[i] = array(i);
        return target;
    }

    /** An alias in a kernel, and a copy on the host. */
    default int[] arrayView() {
        int[] copy = new int[length()];
        copyTo(copy);
        return copy;
    }

    default S32Array copyfrom(int[] source) { return copyFrom(source); }

    static S32Array create(BufferAllocator allocator, int length, IntUnaryOperator filler) {
        return create(allocator, length).fill(filler);
    }

    default S32Array fill(IntUnaryOperator filler) {
        for (int i = 0, count = length(); i < count; i++) array(i, filler.applyAsInt(i));
        return this;
    }
}
