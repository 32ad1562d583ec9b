package hat.buffer;

import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;
import optkl.ifacemapper.Schema;

/** An image with an int for each pixel. */
public interface S32RGBAImage extends Buffer {
    Schema<S32RGBAImage> schema = Schema.of(S32RGBAImage.class, s -> s.arrayLen("width", "height").array("data"));

    int width();
    int height();
    int data(long index);
    void data(long index, int value);

    static S32RGBAImage create(BufferAllocator allocator, int width, int height) {
        return schema.allocate(allocator, width, height);
    }
}
