package java.lang;

import milliner.Op;
import milliner.Value;

@Value("char")
public final class Character implements Comparable<Character> {
    public static final char MIN_VALUE = 0, MAX_VALUE = 0xFFFF;
    public static final int SIZE = 16, BYTES = 2;

    /** Small values are shared, so that `==` on them holds as in Java. */
    private static Character[] shared;

    private final char value;

    public Character(char value) { this.value = value; }

    @Op("op java.convert %value")
    public static Character valueOf(char value) {
        if (value > 127) return new Character(value);
        if (shared == null) shared = new Character[128];
        if (shared[value] == null) shared[value] = new Character(value);
        return shared[value];
    }

    public static String toString(char value) { return String.valueOf(value); }
    public static int hashCode(char value) { return value; }
    public static int compare(char a, char b) { return a - b; }
    public static boolean isHighSurrogate(char c) { return c >= 0xD800 && c < 0xDC00; }
    public static boolean isLowSurrogate(char c) { return c >= 0xDC00 && c < 0xE000; }
    public static boolean isDigit(int c) { return c >= '0' && c <= '9'; }
    public static boolean isUpperCase(int c) { return toLowerCase(c) != c; }
    public static boolean isLowerCase(int c) { return toUpperCase(c) != c || c == 'ß' || c == 'ª' || c == 'º'; }
    public static boolean isAlphabetic(int c) { return isLetter(c); }
    public static boolean isLetterOrDigit(int c) { return isLetter(c) || isDigit(c); }
    public static char toUpperCase(char c) { return (char) toUpperCase((int) c); }
    public static char toLowerCase(char c) { return (char) toLowerCase((int) c); }
    public static int toUpperCase(int c) { return c < 0x80 ? c - (c >= 'a' && c <= 'z' ? 32 : 0) : withCase(c, true); }
    public static int toLowerCase(int c) { return c < 0x80 ? c + (c >= 'A' && c <= 'Z' ? 32 : 0) : withCase(c, false); }

    private static int withCase(int c, boolean upper) {
        String changed = upper ? toString(c).toUpperCase() : toString(c).toLowerCase();
        if (c == 'İ' && !upper) return 'i';
        return changed.length() == charCount(c) && (c < 0xD800 || c >= 0xE000) ? changed.codePointAt(0) : c;
    }

    /** Unicode's categories are not bundled, so a script without case is refused unless it is listed here. */
    public static boolean isLetter(int c) {
        if (c >= 0x2000 && c < 0x2070 || c >= 0x2190 && c < 0x2C00) return false;
        if (c >= 0x4E00 && c < 0xA000 || c >= 0x3041 && c <= 0x3096 || c >= 0xAC00 && c <= 0xD7A3) return true;
        if (c < 0x2000 && (isUpperCase(c) || isLowerCase(c))) return true;
        if (c < 0x100) return false;
        throw new UnsupportedOperationException("Milliner cannot tell whether " + toString(c) + " is a letter");
    }

    public static boolean isWhitespace(int c) {
        return c >= 9 && c <= 13 || c >= 28 && c <= 32 || c >= 0x2000 && c <= 0x200A && c != 0x2007
                || c == 0x1680 || c == 0x2028 || c == 0x2029 || c == 0x205F || c == 0x3000;
    }

    public static int getNumericValue(char c) { return digit(c, 36); }

    public static int digit(int c, int radix) {
        int digit = isDigit(c) ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'z' ? (c | 32) - 'a' + 10 : -1;
        return digit < radix ? digit : -1;
    }

    public static char forDigit(int digit, int radix) {
        return (char) (digit < 0 || digit >= radix ? 0 : digit < 10 ? '0' + digit : 'a' + digit - 10);
    }

    public static String toString(int codePoint) {
        if (codePoint <= MAX_VALUE) return String.valueOf((char) codePoint);
        return String.sharing(new char[] {(char) (0xD7C0 + (codePoint >> 10)), (char) (0xDC00 + codePoint % 1024)});
    }

    @Op("op java.convert %this") public char charValue() { return value; }
    public String toString() { return toString(value); }
    public int hashCode() { return hashCode(value); }
    public int compareTo(Character other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Character && compareTo((Character) other) == 0; }

    public static boolean isSurrogate(char c) { return isHighSurrogate(c) || isLowSurrogate(c); }
    public static boolean isISOControl(int c) { return c >= 0 && c < 32 || c >= 127 && c < 160; }
    public static int charCount(int codePoint) { return codePoint > MAX_VALUE ? 2 : 1; }
    public static int toCodePoint(char high, char low) { return (high - 0xD7C0 << 10) + low - 0xDC00; }
    public static char[] toChars(int codePoint) { return toString(codePoint).toCharArray(); }
}
