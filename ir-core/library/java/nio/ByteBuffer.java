package java.nio;

/** A buffer on the heap. */
public final class ByteBuffer {
    private final byte[] bytes;
    private int position, limit;
    private ByteOrder order = ByteOrder.BIG_ENDIAN;

    private ByteBuffer(byte[] bytes) {
        this.bytes = bytes;
        limit = bytes.length;
    }

    public static ByteBuffer allocate(int capacity) { return new ByteBuffer(new byte[capacity]); }
    public static ByteBuffer wrap(byte[] bytes) { return new ByteBuffer(bytes); }

    public byte[] array() { return bytes; }
    public int capacity() { return bytes.length; }
    public int position() { return position; }
    public int limit() { return limit; }
    public int remaining() { return limit - position; }
    public boolean hasRemaining() { return position < limit; }
    public ByteOrder order() { return order; }
    public ByteBuffer order(ByteOrder order) { this.order = order; return this; }
    public ByteBuffer rewind() { return position(0); }
    public ByteBuffer flip() { limit = position; return rewind(); }
    public ByteBuffer clear() { limit = bytes.length; return rewind(); }

    public ByteBuffer position(int position) {
        if (position < 0 || position > limit) throw new IllegalArgumentException("no such position: " + position);
        this.position = position;
        return this;
    }

    public byte get() { return get(advance(1, false)); }
    public byte get(int at) { return (byte) read(at, 1); }
    public ByteBuffer put(byte value) { return put(advance(1, true), value); }
    public ByteBuffer put(int at, byte value) { return write(at, 1, value); }

    public short getShort() { return getShort(advance(2, false)); }
    public short getShort(int at) { return (short) read(at, 2); }
    public ByteBuffer putShort(short value) { return putShort(advance(2, true), value); }
    public ByteBuffer putShort(int at, short value) { return write(at, 2, value); }

    public int getInt() { return getInt(advance(4, false)); }
    public int getInt(int at) { return (int) read(at, 4); }
    public ByteBuffer putInt(int value) { return putInt(advance(4, true), value); }
    public ByteBuffer putInt(int at, int value) { return write(at, 4, value); }

    public long getLong() { return getLong(advance(8, false)); }
    public long getLong(int at) { return read(at, 8); }
    public ByteBuffer putLong(long value) { return putLong(advance(8, true), value); }
    public ByteBuffer putLong(int at, long value) { return write(at, 8, value); }

    public float getFloat() { return getFloat(advance(4, false)); }
    public float getFloat(int at) { return Float.intBitsToFloat((int) read(at, 4)); }
    public ByteBuffer putFloat(float value) { return putFloat(advance(4, true), value); }
    public ByteBuffer putFloat(int at, float value) { return write(at, 4, Float.floatToRawIntBits(value)); }

    public double getDouble() { return getDouble(advance(8, false)); }
    public double getDouble(int at) { return Double.longBitsToDouble(read(at, 8)); }
    public ByteBuffer putDouble(double value) { return putDouble(advance(8, true), value); }
    public ByteBuffer putDouble(int at, double value) { return write(at, 8, Double.doubleToRawLongBits(value)); }

    public ByteBuffer put(byte[] source) {
        System.arraycopy(source, 0, bytes, advance(source.length, true), source.length);
        return this;
    }

    public ByteBuffer get(byte[] target) {
        System.arraycopy(bytes, advance(target.length, false), target, 0, target.length);
        return this;
    }

    private int advance(int count, boolean writes) {
        if (count > remaining()) throw writes ? new BufferOverflowException() : new BufferUnderflowException();
        position += count;
        return position - count;
    }

    /** Where the byte of rank `rank` lies in the number of `count` bytes at `at`. */
    private int place(int at, int count, int rank) {
        if (at < 0 || at > limit - count) throw new IndexOutOfBoundsException();
        return at + (order == ByteOrder.LITTLE_ENDIAN ? rank : count - 1 - rank);
    }

    private long read(int at, int count) {
        long bits = 0;
        for (int rank = 0; rank < count; rank++) bits |= (bytes[place(at, count, rank)] & 0xFFL) << 8 * rank;
        return bits;
    }

    private ByteBuffer write(int at, int count, long bits) {
        for (int rank = 0; rank < count; rank++) bytes[place(at, count, rank)] = (byte) (bits >> 8 * rank);
        return this;
    }
}
