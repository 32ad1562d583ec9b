package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An image with three bytes for each pixel. */
public interface S08x3RGBImage extends Buffer {
    Schema<S08x3RGBImage> schema = Schema.of(S08x3RGBImage.class,
            s -> s.arrayLen("width", "height").stride(3).array("data"));

    int width();
    int height();
    byte data(long index);
    void data(long index, byte value);

    static S08x3RGBImage create(BufferAllocator allocator, int width, int height) {
        return schema.allocate(allocator, width, height);
    }
}
