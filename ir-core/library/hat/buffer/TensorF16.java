package hat.buffer;

import hat.types.F16;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** A vector of half-precision floats. */
public interface TensorF16 extends Buffer {
    Schema<TensorF16> schema = Schema.of(TensorF16.class, s -> s.arrayLen("length").array("array"));

    int length();
    F16Impl array(long index);

    final class F16Impl extends F16 {}

    static TensorF16 create(BufferAllocator allocator, int length) {
        return schema.allocate(allocator, length);
    }
}
