import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Strings, formatting and regular expressions. */
public class HostText {
    static void show(Object... values) { IO.println(Arrays.deepToString(values)); }

    static void fails(Runnable action) {
        try {
            action.run();
            show("no exception");
        } catch (IndexOutOfBoundsException e) {
            show(e);
        } catch (IllegalArgumentException e) {
            show(e.getMessage());
        }
    }

    void main() {
        String text = "  Größe=42, size=7\t";
        show(text.trim(), text.strip().toUpperCase(), text.toLowerCase().indexOf("e="), text.lastIndexOf('='));
        show(text.contains("size"), text.startsWith("  G"), text.endsWith(""), text.substring(8, 10), text.charAt(4));
        show("abc".compareTo("abd"), "ab".compareTo("abcd"), "Ab".equalsIgnoreCase("aB"), "kernel".hashCode());
        show("ab".repeat(3), " ".isBlank(), "a.b.".replace(".", "$1"), "ab".replace("", "-"), "aXa".replace('a', 'b'));
        show(String.join("/", "a", "b"), String.join("", List.of("c", "d")), String.valueOf(new char[] {'x', 'y'}));
        show("hello".chars().filter(c -> c == 'l').count(), "a\r\nb\n\nc\n".lines().toList(), "😀".length());
        show(Character.isLetter('é'), Character.toUpperCase('q'), Character.isWhitespace('\t'), Character.digit('B', 16));
        String none = null;
        char letter = 'a';
        letter += 2;
        IO.println(1 + 2 + "x" + 1 + 2 + letter + none + 1.5f + 2L + true + (char) (letter + 1) + (byte) 200);
        IO.print("""
                text "block" \
                joined
                  indented\t|
                """);
        fails(() -> "abc".charAt(3));
        fails(() -> "abc".substring(2, 1));

        StringBuilder builder = new StringBuilder("ab").append(1).append(2.5f).append('c').append(none);
        builder.insert(0, 7).deleteCharAt(1).replace(1, 3, "--").setLength(8);
        show(builder.toString(), builder.length(), builder.indexOf("."), new StringBuilder("a😀b").reverse());
        show(new StringJoiner(", ", "{", "}").add("p").add("q"));

        show("a,b,,c,,".split(","), "a,b,,".split(",", -1), ",a".split(","), "abc".split(""), "".split(","));
        show("--size=8".split("="), " a  b\tc".split("\\s+"), "a1b22c".split("[0-9]+", 2), "x|y.z".split("\\||\\."));
        show("12.5".matches("-?\\d+(\\.\\d*)?"), "ab".matches("a|b"), "aaa".matches("a{2,3}"), "a-".matches("[^b-z]\\W"));
        show("x=1, y=22".replaceAll("(\\w)=(\\d+)", "$2:$1"), "<a><b>".replaceFirst("<.*?>", ""), "1.500".replaceAll("0*$", ""));

        System.out.printf("%d|%5d|%-5d|%05d|%,d|%+d|%x|%X|%o|%c%n", 1, 22, 33, -44, 1234567L, 5, -1, (byte) -1, 8, 'z');
        System.out.printf("%f|%.2f|%8.3f|%-8.1f|%,.0f|%08.2f%n", 0.1f, 2.675, Math.PI, 0.25, 1e6, -1.005);
        System.out.printf("%e|%.1E|%g|%g|%.3f|%6.2f%%%n", 12345.678, 0.00099, 123.456, 1e-5, Double.NaN, 99.999);
        System.out.println(String.format(Locale.ROOT, "%s|%6s|%-6s|%.2s|%S|%b|%b|%d", 1.5f, "a", 2, "xyz", "up", null, 0, null));
        System.out.println("%2$s %1$03d %<x %s".formatted(26, "b"));
        fails(() -> String.format("%d", 1.5));
        fails(() -> String.format("%f", 1));
        fails(() -> String.format("%s %s", 1));
        fails(() -> String.format("%q", 1));
    }
}
