package java.util;

public final class StringJoiner {
    private final StringBuilder text = new StringBuilder();
    private final CharSequence separator, prefix, suffix;
    private boolean hasParts;
    private CharSequence ifEmpty;

    public StringJoiner(CharSequence separator) { this(separator, "", ""); }

    public StringJoiner(CharSequence separator, CharSequence prefix, CharSequence suffix) {
        this.separator = separator;
        this.prefix = prefix;
        this.suffix = suffix;
    }

    public StringJoiner add(CharSequence part) {
        if (hasParts) text.append(separator);
        hasParts = true;
        text.append(part);
        return this;
    }

    public int length() { return toString().length(); }
    public String toString() { return hasParts || ifEmpty == null ? "" + prefix + text + suffix : ifEmpty.toString(); }

    public StringJoiner setEmptyValue(CharSequence value) {
        ifEmpty = value;
        return this;
    }
}
