package java.util.zip;

public class CRC32 {
    private int remainder = -1;

    public long getValue() { return ~remainder & 0xFFFFFFFFL; }
    public void reset() { remainder = -1; }
    public void update(byte[] bytes) { update(bytes, 0, bytes.length); }

    public void update(byte[] bytes, int start, int count) {
        for (int i = start; i < start + count; i++) update(bytes[i]);
    }

    public void update(int value) {
        remainder ^= value & 0xFF;
        for (int bit = 0; bit < 8; bit++) remainder = remainder >>> 1 ^ -(remainder & 1) & 0xEDB88320;
    }
}
