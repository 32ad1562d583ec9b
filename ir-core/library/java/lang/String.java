package java.lang;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import milliner.Format;
import milliner.Hooks;
import milliner.Host;
import milliner.Op;

public final class String implements Comparable<String>, CharSequence {
    private final char[] value;

    private String(char[] value, boolean shared) { this.value = value; }
    public String() { this(new char[0], true); }
    public String(String other) { this(other.value, true); }
    public String(StringBuilder builder) { this(builder.toString()); }
    public String(char[] text) { this(text, 0, text.length); }

    public String(char[] text, int start, int count) {
        checkRange(start, start + count, text.length);
        value = new char[count];
        Host.arrayCopy(text, start, value, 0, count);
    }

    /** A string around an array that nothing else will change. */
    public static String sharing(char[] text) { return new String(text, true); }

    @Op("text") public static String valueOf(boolean value) { return value ? "true" : "false"; }
    @Op("text") public static String valueOf(char value) { return sharing(new char[] {value}); }
    @Op("text") public static String valueOf(int value) { return Long.decimal(value); }
    @Op("text") public static String valueOf(long value) { return Long.decimal(value); }
    @Op("text") public static String valueOf(float value) { return Float.toString(value); }
    @Op("text") public static String valueOf(double value) { return Double.toString(value); }
    @Op("text") public static String valueOf(Object value) { return value == null ? "null" : value.toString(); }
    public static String valueOf(char[] text) { return new String(text); }

    public static String format(String format, Object... arguments) { return Format.apply(format, arguments); }
    public static String format(Locale locale, String format, Object... arguments) { return format(format, arguments); }
    public String formatted(Object... arguments) { return format(this, arguments); }

    public static String join(CharSequence separator, CharSequence... parts) {
        return join(separator, Arrays.asList(parts));
    }

    public static String join(CharSequence separator, Iterable<? extends CharSequence> parts) {
        StringJoiner joiner = new StringJoiner(separator);
        for (CharSequence part : parts) joiner.add(part);
        return joiner.toString();
    }

    public int length() { return value.length; }
    public boolean isEmpty() { return value.length == 0; }
    public boolean isBlank() { return strip().isEmpty(); }
    public String toString() { return this; }
    public char[] toCharArray() { return (char[]) Host.copy(value); }
    void copyTo(char[] target, int index) { Host.arrayCopy(value, 0, target, index, value.length); }

    public char charAt(int index) {
        checkIndex(index, value.length);
        return value[index];
    }

    @Op("concat")
    public String concat(String other) {
        char[] both = new char[value.length + other.value.length];
        copyTo(both, 0);
        other.copyTo(both, value.length);
        return sharing(both);
    }

    public String repeat(int count) {
        if (count < 0) throw new IllegalArgumentException("count is negative: " + count);
        char[] all = new char[Math.multiplyExact(value.length, count)];
        for (int index = 0; index < all.length; index += value.length) copyTo(all, index);
        return sharing(all);
    }

    public String substring(int start) { return substring(start, value.length); }
    public String substring(int start, int end) { return new String(value, start, end - start); }

    public boolean equals(Object other) {
        return other instanceof String && ((String) other).length() == length() && startsWith((String) other);
    }

    public boolean equalsIgnoreCase(String other) { return other != null && compareToIgnoreCase(other) == 0; }
    public boolean contentEquals(CharSequence other) { return equals(other.toString()); }
    public int compareToIgnoreCase(String other) { return toLowerCase().compareTo(other.toLowerCase()); }

    public int compareTo(String other) {
        for (int i = 0; i < value.length && i < other.value.length; i++) {
            if (value[i] != other.value[i]) return value[i] - other.value[i];
        }
        return value.length - other.value.length;
    }

    public int hashCode() {
        int hash = 0;
        for (char unit : value) hash = 31 * hash + unit;
        return hash;
    }

    public boolean startsWith(String prefix) { return startsWith(prefix, 0); }
    public boolean endsWith(String suffix) { return startsWith(suffix, value.length - suffix.length()); }
    public boolean contains(CharSequence part) { return indexOf(part.toString()) >= 0; }

    public boolean startsWith(String prefix, int offset) {
        if (offset < 0 || offset > value.length - prefix.value.length) return false;
        for (int i = 0; i < prefix.value.length; i++) {
            if (value[offset + i] != prefix.value[i]) return false;
        }
        return true;
    }

    public int indexOf(int codePoint) { return indexOf(codePoint, 0); }
    public int indexOf(String part) { return indexOf(part, 0); }

    public int indexOf(int codePoint, int from) {
        if (codePoint > Character.MAX_VALUE) return indexOf(Character.toString(codePoint), from);
        for (int i = Math.max(from, 0); i < value.length; i++) {
            if (value[i] == codePoint) return i;
        }
        return -1;
    }

    public int indexOf(String part, int from) {
        for (int i = Math.min(Math.max(from, 0), value.length); i <= value.length; i++) {
            if (startsWith(part, i)) return i;
        }
        return -1;
    }

    public int lastIndexOf(int codePoint) { return lastIndexOf(Character.toString(codePoint)); }

    public int lastIndexOf(int codePoint, int from) { return lastIndexOf(Character.toString(codePoint), from); }
    public int lastIndexOf(String part) { return lastIndexOf(part, value.length); }

    public int lastIndexOf(String part, int from) {
        int index = Math.clamp(from, -1, value.length);
        while (index >= 0 && !startsWith(part, index)) index--;
        return index;
    }

    public String replace(char target, char replacement) { return replace(valueOf(target), valueOf(replacement)); }

    public String replace(CharSequence target, CharSequence replacement) {
        return new Pattern(target.toString(), Pattern.LITERAL).replace(this, replacement.toString(), Integer.MAX_VALUE);
    }

    public boolean matches(String regex) { return Pattern.matches(regex, this); }
    public String[] split(String regex) { return split(regex, 0); }
    public String[] split(String regex, int limit) { return Pattern.compile(regex).split(this, limit); }
    public String replaceFirst(String regex, String text) { return Pattern.compile(regex).replace(this, text, 1); }

    public String replaceAll(String regex, String text) {
        return Pattern.compile(regex).replace(this, text, Integer.MAX_VALUE);
    }

    public Stream<String> lines() {
        String[] lines = split("\r\n|[\r\n]", -1);
        return Arrays.stream(lines).limit(lines[lines.length - 1].isEmpty() ? lines.length - 1 : lines.length);
    }

    public String trim() {
        int start = 0, end = value.length;
        while (start < end && value[start] <= ' ') start++;
        while (start < end && value[end - 1] <= ' ') end--;
        return substring(start, end);
    }

    public String strip() { return stripLeading().stripTrailing(); }

    public String stripLeading() {
        int start = 0;
        while (start < value.length && Character.isWhitespace(value[start])) start++;
        return substring(start);
    }

    public String stripTrailing() {
        int end = value.length;
        while (end > 0 && Character.isWhitespace(value[end - 1])) end--;
        return substring(0, end);
    }

    public String toUpperCase() { return withCase(true); }
    public String toLowerCase() { return withCase(false); }
    public String toUpperCase(Locale locale) { return withCase(true); }
    public String toLowerCase(Locale locale) { return withCase(false); }

    private String withCase(boolean upper) { return sharing(Host.changeCase(value, upper)); }

    static void checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw new StringIndexOutOfBoundsException(Hooks.outOfBounds(index, length));
    }

    static void checkRange(int start, int end, int length) {
        if (start < 0 || start > end || end > length) {
            String range = "Range [" + start + ", " + end + ")";
            throw new StringIndexOutOfBoundsException(range + " out of bounds for length " + length);
        }
    }

    public static String valueOf(char[] text, int start, int count) { return new String(text, start, count); }
    public static String copyValueOf(char[] text) { return new String(text); }
    public <R> R transform(Function<? super String, ? extends R> change) { return change.apply(this); }
    public int codePointCount(int start, int end) { return (int) substring(start, end).codePoints().count(); }
    public byte[] getBytes() { return getBytes(StandardCharsets.UTF_8); }
    public byte[] getBytes(Charset charset) { return charset.bytesOf(this); }

    public int codePointAt(int index) {
        char unit = charAt(index);
        return startsPair(index) ? Character.toCodePoint(unit, value[index + 1]) : unit;
    }

    public IntStream codePoints() {
        return IntStream.iterate(0, i -> i < value.length, i -> i + (startsPair(i) ? 2 : 1)).map(i -> codePointAt(i));
    }

    private boolean startsPair(int index) {
        return Character.isHighSurrogate(value[index])
                && index + 1 < value.length && Character.isLowSurrogate(value[index + 1]);
    }

    public String indent(int spaces) {
        StringBuilder text = new StringBuilder();
        for (String line : lines().toList()) {
            int removed = Math.clamp(-(long) spaces, 0, line.length() - line.stripLeading().length());
            text.repeat(" ", Math.max(spaces, 0)).append(line.substring(removed)).append('\n');
        }
        return text.toString();
    }
}
