package hat.buffer;

import hat.types.F16;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An array of half-precision floats. An element is a reference into it. */
public interface F16Array extends Buffer {
    Schema<F16Array> schema = Schema.of(F16Array.class, s -> s.arrayLen("length").array("array"));

    int length();
    F16Impl array(long index);

    final class F16Impl extends F16 {}

    static F16Array create(BufferAllocator allocator, int length) {
        return schema.allocate(allocator, length);
    }
}
