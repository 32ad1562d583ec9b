package milliner;

/** What the library cannot write in Java. */
public final class Host {
    public static final int STANDARD_OUTPUT = 1, STANDARD_ERROR = 2;

    @Op("op host.print (%stream, %text)") public static native void print(int stream, char[] text);
    @Op("op host.nano_time ()") public static native long nanoTime();
    @Op("op host.current_time_millis ()") public static native long currentTimeMillis();
    @Op("op host.exit (%status)") public static native void exit(int status);

    @Op("op host.class_of (%object)") public static native int classOf(Object object);
    @Op("op host.class_name (%id)") public static native char[] className(int id);
    @Op("op host.identity_hash (%object)") public static native int identityHash(Object object);
    @Op("op host.clone (%object)") public static native Object copy(Object object);
    @Op("op host.new_array_like (%array, %length)") public static native Object newArrayLike(Object array, int length);
    @Op("op host.array_length (%array)") public static native int arrayLength(Object array);

    /** The caller checks the ranges. */
    @Op("op host.array_copy (%from, %fromIndex, %to, %toIndex, %count)")
    public static native void arrayCopy(Object from, int fromIndex, Object to, int toIndex, int count);

    /** Null if the specifier does not suit the type, which is one of `ZBSCIJFD`. */
    @Op("op host.format_scalar (%specifier, %bits, %type)")
    public static native char[] formatScalar(char[] specifier, long bits, char type);

    @Op("op host.parse_decimal (%text, %isFloat)")
    public static native double parseDecimal(char[] text, boolean isFloat);

    @Op("op host.change_case (%text, %upper)") public static native char[] changeCase(char[] text, boolean upper);

    @Op("op host.allocate (%id, %sizes)") public static native Object allocate(int id, long[] sizes);
    @Op("op host.byte_size (%buffer)") public static native long byteSize(Object buffer);
    @Op("op host.load %mapped, %offset") public static native byte loadByte(Object mapped, long offset);
    @Op("op host.load %mapped, %offset") public static native short loadShort(Object mapped, long offset);
    @Op("op host.load %mapped, %offset") public static native int loadInt(Object mapped, long offset);
    @Op("op host.load %mapped, %offset") public static native long loadLong(Object mapped, long offset);
    @Op("op host.load %mapped, %offset") public static native float loadFloat(Object mapped, long offset);
    @Op("op host.load %mapped, %offset") public static native double loadDouble(Object mapped, long offset);
    @Op("op host.store %mapped, %offset = %x") public static native void store(Object mapped, long offset, byte x);
    @Op("op host.store %mapped, %offset = %x") public static native void store(Object mapped, long offset, short x);
    @Op("op host.store %mapped, %offset = %x") public static native void store(Object mapped, long offset, int x);
    @Op("op host.store %mapped, %offset = %x") public static native void store(Object mapped, long offset, long x);
    @Op("op host.store %mapped, %offset = %x") public static native void store(Object mapped, long offset, float x);
    @Op("op host.store %mapped, %offset = %x") public static native void store(Object mapped, long offset, double x);

    @Op("op host.set_range (%range)") public static native void setRange(int[] range);
    @Op("op host.use_backends (%backends)") public static native void useBackends(int backends);

    @Op("op host.stack_trace (%thrown)") public static native char[] stackTrace(Throwable thrown);
    @Op("op host.environment (%name)") public static native char[] environment(char[] name);

    /** Null, or why the file was not written. */
    @Op("op host.write_file (%path, %text)") public static native char[] writeFile(char[] path, char[] text);
}
