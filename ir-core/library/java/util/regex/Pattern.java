package java.util.regex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * Regular expressions by backtracking, with literals, classes, groups, alternatives, anchors,
 * and greedy and lazy repeats. Any other construct is refused.
 */
public final class Pattern {
    public static final int LITERAL = 16;

    /** Matches at `index`, then hands over to `rest`, which yields the end of the whole match or -1. */
    private interface Node {
        int match(String text, int index, IntUnaryOperator rest);
    }

    /** A node that takes exactly one character. */
    private record Single(IntPredicate accepts) implements Node {
        boolean at(String text, int index) { return index < text.length() && accepts.test(text.charAt(index)); }

        public int match(String text, int index, IntUnaryOperator rest) {
            return at(text, index) ? rest.applyAsInt(index + 1) : -1;
        }
    }

    private final String source;
    private final boolean isLiteral;
    private final Node root;
    private int position;
    private int groups;
    /** The start and end of each group in the last match. */
    private final int[] bounds;

    public Pattern(String source, int flags) {
        this.source = source;
        isLiteral = flags == LITERAL;
        if (isLiteral) {
            root = (text, at, rest) -> text.startsWith(source, at) ? rest.applyAsInt(at + source.length()) : -1;
        } else {
            root = alternatives();
            if (position < source.length()) throw refused();
        }
        bounds = new int[2 * groups + 2];
    }

    public static Pattern compile(String regex) { return new Pattern(regex, 0); }

    public static boolean matches(String regex, CharSequence text) { return compile(regex).matcher(text).matches(); }

    public String pattern() { return source; }
    public String toString() { return source; }
    public Matcher matcher(CharSequence text) { return new Matcher(this, text.toString()); }

    public String[] split(CharSequence text) { return split(text, 0); }

    public String[] split(CharSequence input, int limit) {
        String text = input.toString();
        List<String> parts = new ArrayList<String>();
        int copied = 0;
        for (int from = 0; (limit <= 0 || parts.size() < limit - 1) && find(text, from); from = afterMatch()) {
            if (bounds[1] > 0) parts.add(text.substring(copied, bounds[0]));
            copied = bounds[1];
        }
        parts.add(text.substring(copied));
        while (limit == 0 && copied > 0 && !parts.isEmpty() && parts.getLast().isEmpty()) parts.removeLast();
        return parts.toArray(new String[0]);
    }

    /** Replaces up to `count` matches. */
    public String replace(String text, String replacement, int count) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int from = 0; count-- > 0 && find(text, from); from = afterMatch()) {
            result.append(text.substring(copied, bounds[0]));
            copied = bounds[1];
            for (int i = 0; i < replacement.length(); i++) {
                char next = replacement.charAt(i);
                if (isLiteral || next != '$') {
                    result.append(!isLiteral && next == '\\' ? replacement.charAt(++i) : next);
                    continue;
                }
                int group = Objects.checkIndex(replacement.charAt(++i) - '0', groups + 1);
                if (bounds[2 * group] >= 0) result.append(text.substring(bounds[2 * group], bounds[2 * group + 1]));
            }
        }
        return result.append(text.substring(copied)).toString();
    }

    /** The bounds of the groups if all of `text` matches, or else null. */
    int[] matchWhole(String text) {
        Arrays.fill(bounds, -1);
        bounds[0] = 0;
        bounds[1] = root.match(text, 0, end -> end == text.length() ? end : -1);
        return bounds[1] < 0 ? null : bounds.clone();
    }

    /** The bounds of the groups in the first match at or after `from`, or else null. */
    int[] matchFrom(String text, int from) { return find(text, from) ? bounds.clone() : null; }

    private boolean find(String text, int from) {
        Arrays.fill(bounds, -1);
        for (bounds[0] = from; bounds[0] <= text.length(); bounds[0]++) {
            bounds[1] = root.match(text, bounds[0], end -> end);
            if (bounds[1] >= 0) return true;
        }
        return false;
    }

    private int afterMatch() { return Math.max(bounds[1], bounds[0] + 1); }

    private Node alternatives() {
        Node first = sequence();
        if (!eat("|")) return first;
        Node second = alternatives();
        return (text, at, rest) -> {
            int end = first.match(text, at, rest);
            return end >= 0 ? end : second.match(text, at, rest);
        };
    }

    private Node sequence() {
        if (position == source.length() || "|)".indexOf(source.charAt(position)) >= 0) {
            return (text, at, rest) -> rest.applyAsInt(at);
        }
        Node first = repeat(atom()), others = sequence();
        return (text, at, rest) -> first.match(text, at, next -> others.match(text, next, rest));
    }

    private Node repeat(Node node) {
        if (eat("*")) return repeated(node, 0, Integer.MAX_VALUE);
        if (eat("+")) return repeated(node, 1, Integer.MAX_VALUE);
        if (eat("?")) return repeated(node, 0, 1);
        if (!eat("{")) return node;
        int end = source.indexOf('}', position);
        if (end < 0) throw refused();
        String[] counts = source.substring(position, end).split(",", -1);
        position = end + 1;
        String most = counts[counts.length - 1];
        return repeated(node, Integer.parseInt(counts[0]), most.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(most));
    }

    private Node repeated(Node node, int least, int most) {
        boolean isLazy = eat("?");
        if (isLazy || !(node instanceof Single)) {
            return (text, at, rest) -> again(node, least, most, isLazy, text, at, rest);
        }
        // A loop, so that a long run of characters needs no deep stack.
        return (text, at, rest) -> {
            int count = 0, end = -1;
            while (count < most && ((Single) node).at(text, at + count)) count++;
            while (count >= least && end < 0) end = rest.applyAsInt(at + count--);
            return end;
        };
    }

    private static int again(
            Node node, int least, int most, boolean isLazy, String text, int at, IntUnaryOperator rest) {
        int end = isLazy && least <= 0 ? rest.applyAsInt(at) : -1;
        if (end < 0 && most > 0) {
            end = node.match(text, at,
                    next -> next == at && least <= 0 ? -1 : again(node, least - 1, most - 1, isLazy, text, next, rest));
        }
        return end < 0 && !isLazy && least <= 0 ? rest.applyAsInt(at) : end;
    }

    private Node atom() {
        if (eat("^")) return (text, at, rest) -> at == 0 ? rest.applyAsInt(at) : -1;
        if (eat("$")) return (text, at, rest) -> isLineEnd(text.substring(at)) ? rest.applyAsInt(at) : -1;
        if (eat(".")) return new Single(c -> "\n\r\u0085\u2028\u2029".indexOf(c) < 0);
        if (eat("(?:")) return closed(alternatives());
        if (eat("(")) return group(++groups);
        if (eat("[")) return new Single(characterClass());
        if ("*+?{".indexOf(source.charAt(position)) >= 0) throw refused();
        return new Single(character(false));
    }

    private static boolean isLineEnd(String rest) { return rest.isEmpty() || rest.equals("\n") || rest.equals("\r\n"); }

    private Node closed(Node inner) {
        if (!eat(")")) throw refused();
        return inner;
    }

    private Node group(int number) {
        Node inner = closed(alternatives());
        return (text, at, rest) -> inner.match(text, at, next -> {
            int oldStart = bounds[2 * number], oldEnd = bounds[2 * number + 1];
            capture(number, at, next);
            int end = rest.applyAsInt(next);
            if (end < 0) capture(number, oldStart, oldEnd);
            return end;
        });
    }

    private void capture(int group, int start, int end) {
        bounds[2 * group] = start;
        bounds[2 * group + 1] = end;
    }

    private IntPredicate characterClass() {
        boolean isNegated = eat("^");
        List<IntPredicate> members = new ArrayList<IntPredicate>();
        do {
            if (eat("[") || eat("&&")) throw refused();
            members.add(character(true));
        } while (!eat("]"));
        return c -> members.stream().anyMatch(member -> member.test(c)) != isNegated;
    }

    /** A character or a class such as `\d`, or between brackets also a range. */
    private IntPredicate character(boolean inBrackets) {
        for (char kind : "dDsSwW".toCharArray()) {
            if (eat("\\" + kind)) return c -> isOfKind(Character.toLowerCase(kind), c) == (kind >= 'a');
        }
        char low = literal();
        char high = inBrackets && !source.startsWith("-]", position) && eat("-") ? literal() : low;
        return c -> c >= low && c <= high;
    }

    private static boolean isOfKind(char kind, int c) {
        if (kind == 's') return c == ' ' || c >= 9 && c <= 13;
        return kind == 'd' ? Character.isDigit(c) : c == '_' || Character.digit(c, 36) >= 0;
    }

    private char literal() {
        boolean isEscaped = eat("\\");
        if (position == source.length()) throw refused();
        char next = source.charAt(position++);
        if (!isEscaped || Character.digit(next, 36) < 0) return next;
        if ("tnrf".indexOf(next) < 0) throw refused();
        return "\t\n\r\f".charAt("tnrf".indexOf(next));
    }

    private boolean eat(String expected) {
        if (!source.startsWith(expected, position)) return false;
        position += expected.length();
        return true;
    }

    private RuntimeException refused() {
        return new IllegalArgumentException("unsupported or malformed regular expression: " + source);
    }
}
