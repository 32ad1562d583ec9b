package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An image with a short for each pixel. */
public interface U16GreyImage extends Buffer {
    Schema<U16GreyImage> schema = Schema.of(U16GreyImage.class, s -> s.arrayLen("width", "height").array("data"));

    int width();
    int height();
    short data(long index);
    void data(long index, short value);

    static U16GreyImage create(BufferAllocator allocator, int width, int height) {
        return schema.allocate(allocator, width, height);
    }
}
