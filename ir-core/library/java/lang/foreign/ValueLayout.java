package java.lang.foreign;

public class ValueLayout {
    public static final OfByte JAVA_BYTE = new OfByte();
    public static final OfShort JAVA_SHORT = new OfShort();
    public static final OfInt JAVA_INT = new OfInt();
    public static final OfLong JAVA_LONG = new OfLong();
    public static final OfFloat JAVA_FLOAT = new OfFloat();
    public static final OfDouble JAVA_DOUBLE = new OfDouble();

    private final long size;

    ValueLayout(long size) { this.size = size; }

    public long byteSize() { return size; }
    public long byteAlignment() { return size; }

    /** The offset of the empty path. */
    public long byteOffset() { return 0; }

    public static final class OfByte extends ValueLayout { OfByte() { super(1); } }
    public static final class OfShort extends ValueLayout { OfShort() { super(2); } }
    public static final class OfInt extends ValueLayout { OfInt() { super(4); } }
    public static final class OfLong extends ValueLayout { OfLong() { super(8); } }
    public static final class OfFloat extends ValueLayout { OfFloat() { super(4); } }
    public static final class OfDouble extends ValueLayout { OfDouble() { super(8); } }
}
