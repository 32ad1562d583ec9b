package hat.buffer;

import hat.types.BF16;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An array of bfloat16 values. An element is a reference into it. */
public interface BF16Array extends Buffer {
    Schema<BF16Array> schema = Schema.of(BF16Array.class, s -> s.arrayLen("length").array("array"));

    int length();
    BF16Impl array(long index);

    final class BF16Impl extends BF16 {}

    static BF16Array create(BufferAllocator allocator, int length) {
        return schema.allocate(allocator, length);
    }
}
