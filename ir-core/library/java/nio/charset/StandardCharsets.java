package java.nio.charset;

public final class StandardCharsets {
    public static final Charset US_ASCII = new Charset(0x7F), ISO_8859_1 = new Charset(0xFF);
    public static final Charset UTF_8 = new Charset(0x10FFFF);
}
