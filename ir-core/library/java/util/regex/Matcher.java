package java.util.regex;

public final class Matcher {
    private final Pattern pattern;
    private final String text;
    /** The start and end of each group, or null if there is no match. */
    private int[] bounds;
    private int next;

    Matcher(Pattern pattern, String text) {
        this.pattern = pattern;
        this.text = text;
    }

    public boolean matches() { return found(pattern.matchWhole(text)); }
    public boolean find() { return found(pattern.matchFrom(text, next)); }
    public int start() { return start(0); }
    public int end() { return end(0); }
    public String group() { return group(0); }
    public int start(int group) { return bound(2 * group); }
    public int end(int group) { return bound(2 * group + 1); }
    public String group(int group) { return start(group) < 0 ? null : text.substring(start(group), end(group)); }
    public String replaceAll(String replacement) { return pattern.replace(text, replacement, Integer.MAX_VALUE); }

    private boolean found(int[] match) {
        bounds = match;
        if (match != null) next = Math.max(match[1], match[0] + 1);
        return match != null;
    }

    private int bound(int index) {
        if (bounds == null) throw new IllegalStateException("No match found");
        return bounds[index];
    }
}
