package java.lang.foreign;

import java.util.Objects;
import milliner.Host;

/** The bytes of a buffer, in HAT's layout. There are no other segments. */
public final class MemorySegment {
    private final Object buffer;

    public MemorySegment(Object buffer) { this.buffer = Objects.requireNonNull(buffer); }

    public long byteSize() { return Host.byteSize(buffer); }

    public byte get(ValueLayout.OfByte type, long offset) { return Host.loadByte(buffer, offset); }
    public void set(ValueLayout.OfByte type, long offset, byte value) { Host.store(buffer, offset, value); }
    public short get(ValueLayout.OfShort type, long offset) { return Host.loadShort(buffer, offset); }
    public void set(ValueLayout.OfShort type, long offset, short value) { Host.store(buffer, offset, value); }
    public int get(ValueLayout.OfInt type, long offset) { return Host.loadInt(buffer, offset); }
    public void set(ValueLayout.OfInt type, long offset, int value) { Host.store(buffer, offset, value); }
    public long get(ValueLayout.OfLong type, long offset) { return Host.loadLong(buffer, offset); }
    public void set(ValueLayout.OfLong type, long offset, long value) { Host.store(buffer, offset, value); }
    public float get(ValueLayout.OfFloat type, long offset) { return Host.loadFloat(buffer, offset); }
    public void set(ValueLayout.OfFloat type, long offset, float value) { Host.store(buffer, offset, value); }
    public double get(ValueLayout.OfDouble type, long offset) { return Host.loadDouble(buffer, offset); }
    public void set(ValueLayout.OfDouble type, long offset, double value) { Host.store(buffer, offset, value); }

    public static void copy(Object array, int index, MemorySegment to, ValueLayout type, long offset, int count) {
        for (int i = index; i < index + count; i++, offset += type.byteSize()) {
            switch (type) {
                case ValueLayout.OfByte of -> to.set(of, offset, ((byte[]) array)[i]);
                case ValueLayout.OfShort of -> to.set(of, offset, ((short[]) array)[i]);
                case ValueLayout.OfInt of -> to.set(of, offset, ((int[]) array)[i]);
                case ValueLayout.OfLong of -> to.set(of, offset, ((long[]) array)[i]);
                case ValueLayout.OfFloat of -> to.set(of, offset, ((float[]) array)[i]);
                case ValueLayout.OfDouble of -> to.set(of, offset, ((double[]) array)[i]);
                default -> throw new IllegalArgumentException("unknown layout");
            }
        }
    }

    public static void copy(MemorySegment from, ValueLayout type, long offset, Object array, int index, int count) {
        for (int i = index; i < index + count; i++, offset += type.byteSize()) {
            switch (type) {
                case ValueLayout.OfByte of -> ((byte[]) array)[i] = from.get(of, offset);
                case ValueLayout.OfShort of -> ((short[]) array)[i] = from.get(of, offset);
                case ValueLayout.OfInt of -> ((int[]) array)[i] = from.get(of, offset);
                case ValueLayout.OfLong of -> ((long[]) array)[i] = from.get(of, offset);
                case ValueLayout.OfFloat of -> ((float[]) array)[i] = from.get(of, offset);
                case ValueLayout.OfDouble of -> ((double[]) array)[i] = from.get(of, offset);
                default -> throw new IllegalArgumentException("unknown layout");
            }
        }
    }

    public short getAtIndex(ValueLayout.OfShort type, long index) { return get(type, 2 * index); }
    public void setAtIndex(ValueLayout.OfShort type, long index, short value) { set(type, 2 * index, value); }
    public int getAtIndex(ValueLayout.OfInt type, long index) { return get(type, 4 * index); }
    public void setAtIndex(ValueLayout.OfInt type, long index, int value) { set(type, 4 * index, value); }
    public long getAtIndex(ValueLayout.OfLong type, long index) { return get(type, 8 * index); }
    public void setAtIndex(ValueLayout.OfLong type, long index, long value) { set(type, 8 * index, value); }
    public float getAtIndex(ValueLayout.OfFloat type, long index) { return get(type, 4 * index); }
    public void setAtIndex(ValueLayout.OfFloat type, long index, float value) { set(type, 4 * index, value); }
    public double getAtIndex(ValueLayout.OfDouble type, long index) { return get(type, 8 * index); }
    public void setAtIndex(ValueLayout.OfDouble type, long index, double value) { set(type, 8 * index, value); }

    public MemorySegment copyFrom(MemorySegment source) {
        copy(source, 0, this, 0, source.byteSize());
        return this;
    }

    public static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        byte[] kept = new byte[Math.toIntExact(bytes)];
        copy(from, ValueLayout.JAVA_BYTE, fromOffset, kept, 0, kept.length);
        copy(kept, 0, to, ValueLayout.JAVA_BYTE, toOffset, kept.length);
    }
}
