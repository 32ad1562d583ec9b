package java.nio;

public enum ByteOrder {
    BIG_ENDIAN, LITTLE_ENDIAN;

    public static ByteOrder nativeOrder() { return LITTLE_ENDIAN; }
}
