package java.lang;

import milliner.Host;

public final class StringBuilder implements CharSequence {
    private char[] value;
    private int length;

    public StringBuilder() { this(16); }
    public StringBuilder(int capacity) { value = new char[capacity]; }

    public StringBuilder(CharSequence text) {
        this();
        append(text.toString());
    }

    public int length() { return length; }
    public String toString() { return new String(value, 0, length); }
    public String substring(int start) { return substring(start, length); }
    public int indexOf(String part) { return toString().indexOf(part); }
    public int lastIndexOf(String part) { return toString().lastIndexOf(part); }

    public String substring(int start, int end) {
        String.checkRange(start, end, length);
        return new String(value, start, end - start);
    }

    public char charAt(int index) {
        String.checkIndex(index, length);
        return value[index];
    }

    public void setCharAt(int index, char unit) {
        String.checkIndex(index, length);
        value[index] = unit;
    }

    public void setLength(int newLength) {
        String.checkRange(0, newLength, newLength);
        while (length < newLength) append('\0');
        length = newLength;
    }

    public StringBuilder append(String text) {
        if (text == null) text = "null";
        reserve(text.length());
        text.copyTo(value, length);
        length += text.length();
        return this;
    }

    public StringBuilder append(char unit) {
        reserve(1);
        value[length++] = unit;
        return this;
    }

    public StringBuilder append(boolean x) { return append(String.valueOf(x)); }
    public StringBuilder append(int x) { return append(String.valueOf(x)); }
    public StringBuilder append(long x) { return append(String.valueOf(x)); }
    public StringBuilder append(float x) { return append(String.valueOf(x)); }
    public StringBuilder append(double x) { return append(String.valueOf(x)); }
    public StringBuilder append(char[] x) { return append(String.valueOf(x)); }
    public StringBuilder append(Object x) { return append(String.valueOf(x)); }
    public StringBuilder repeat(CharSequence text, int count) { return append(text.toString().repeat(count)); }
    public StringBuilder repeat(int codePoint, int count) { return repeat(Character.toString(codePoint), count); }
    public StringBuilder insert(int index, char[] x) { return replace(index, index, String.valueOf(x)); }
    public StringBuilder insert(int index, Object x) { return replace(index, index, String.valueOf(x)); }
    public StringBuilder delete(int start, int end) { return replace(start, end, ""); }

    public StringBuilder deleteCharAt(int index) {
        String.checkIndex(index, length);
        return delete(index, index + 1);
    }

    public StringBuilder replace(int start, int end, String text) {
        end = Math.min(end, length);
        String.checkRange(start, end, length);
        String tail = new String(value, end, length - end);
        length = start;
        return append(text).append(tail);
    }

    public StringBuilder reverse() {
        for (int i = 0; i < length / 2; i++) swap(i, length - 1 - i);
        for (int i = 1; i < length; i++) {
            if (Character.isLowSurrogate(value[i - 1]) && Character.isHighSurrogate(value[i])) swap(i - 1, i++);
        }
        return this;
    }

    private void swap(int a, int b) {
        char kept = value[a];
        value[a] = value[b];
        value[b] = kept;
    }

    private void reserve(int more) {
        if (more <= value.length - length) return;
        char[] grown = new char[Math.max(length + more, 2 * value.length)];
        Host.arrayCopy(value, 0, grown, 0, length);
        value = grown;
    }

    public StringBuilder append(char[] x, int start, int count) { return append(new String(x, start, count)); }
    public StringBuilder append(CharSequence x, int start, int end) { return append(x.subSequence(start, end)); }
    public StringBuilder appendCodePoint(int codePoint) { return append(Character.toString(codePoint)); }
    public int indexOf(String part, int from) { return toString().indexOf(part, from); }
}
