package java.nio.charset;

import java.util.Arrays;

/** UTF-8, or a character set of one byte. */
public final class Charset {
    private final int highest;

    Charset(int highest) { this.highest = highest; }

    public byte[] bytesOf(String text) {
        byte[] bytes = new byte[3 * text.length()];
        int size = 0;
        for (int point : text.codePoints().toArray()) {
            if (point > highest || point >= 0xD800 && point < 0xE000) point = '?';
            int more = point < 0x80 || highest <= 0xFF ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
            bytes[size++] = (byte) (more == 0 ? point : 0xFF80 >> more | point >> 6 * more);
            while (more-- > 0) bytes[size++] = (byte) (0x80 | point >> 6 * more & 0x3F);
        }
        return Arrays.copyOf(bytes, size);
    }
}
