package java.util;

public final class HexFormat {
    private HexFormat() {}

    public static HexFormat of() { return new HexFormat(); }

    public String toHexDigits(byte value) { return String.format("%02x", value); }
    public String toHexDigits(short value) { return String.format("%04x", value); }
    public String toHexDigits(int value) { return String.format("%08x", value); }
    public String toHexDigits(long value) { return String.format("%016x", value); }

    public String formatHex(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte value : bytes) text.append(toHexDigits(value));
        return text.toString();
    }
}
