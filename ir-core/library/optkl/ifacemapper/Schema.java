package optkl.ifacemapper;

import milliner.Host;

/** The members of a buffer, in memory order. The compiler reads the description, which never runs. */
public final class Schema<T> {
    private final Class<T> type;

    private Schema(Class<T> type) { this.type = type; }

    public static <T> Schema<T> of(Class<T> type) { return new Schema<T>(type); }
    public static <T> Schema<T> of(Class<T> type, Description description) { return new Schema<T>(type); }

    public T allocate(BufferAllocator allocator, int... sizes) {
        long[] wide = new long[sizes.length];
        for (int i = 0; i < sizes.length; i++) {
            if (sizes[i] < 0) throw new IllegalArgumentException("negative buffer size: " + sizes[i]);
            wide[i] = sizes[i];
        }
        return (T) Host.allocate(type.id, wide);
    }

    public interface Description {
        void describe(Builder builder);
    }

    /** Both kinds of schema take every spelling. */
    public interface Builder {
        Builder field(String name);
        Builder field(String name, Description type);
        Builder fields(String... names);
        Builder fields(String first, String second, Description type);
        Builder atomic(String name);
        Builder array(String name, long length);
        Builder array(String name, long length, Description element);
        Builder array(String name, long length, Class<?> type, Description element);
        Builder arrayLen(String... names);
        Builder stride(long elements);
        Builder array(String name);
        Builder array(String name, Description element);
        Builder pad(long bytes);
        Builder struct(String name, Description type);
        Builder union(String name, Description type);
        Builder withField(String name);
        Builder withFields(String... names);
        Builder withArray(String name, long length);
        Builder withDeps(Class<?> type, Description description);
    }
}
