package optkl.ifacemapper;

/** A schema with values for its sizes. */
public final class BoundSchema<T> {
    private final Schema<T> schema;
    private final int[] sizes;

    public BoundSchema(Schema<T> schema, int... sizes) {
        this.schema = schema;
        this.sizes = sizes;
    }

    public static <T> BoundSchema<T> of(BufferAllocator allocator, Schema<T> schema, int... sizes) {
        return new BoundSchema<T>(schema, sizes);
    }

    public static <T> T allocate(BufferAllocator allocator, Schema<T> schema, int... sizes) {
        return schema.allocate(allocator, sizes);
    }

    public T allocate() { return schema.allocate(null, sizes); }

    public T allocate(BufferAllocator allocator) { return allocate(); }
}
