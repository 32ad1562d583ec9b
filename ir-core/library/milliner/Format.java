package milliner;

import java.util.IllegalFormatException;

/** `String.format`: an instance is one specifier, `%[index$][flags][width][.precision]conversion`. */
public final class Format {
    private final String format;
    private int position;
    private int index;
    /** Whether the `<` flag asks for the last argument again. */
    private boolean repeats;
    private String flags = "";
    /** Where the width and precision start. */
    private final int sizes;
    private int width;
    private int precision = -1;
    private char conversion;

    public static String apply(String format, Object[] arguments) {
        if (arguments == null) arguments = new Object[1];
        StringBuilder text = new StringBuilder();
        int copied = 0, next = 0, used = -1;
        for (int start = format.indexOf('%'); start >= 0; start = format.indexOf('%', copied)) {
            Format specifier = new Format(format, start + 1);
            text.append(format.substring(copied, start));
            copied = specifier.position;
            if (specifier.conversion == 'n' || specifier.conversion == '%') {
                text.append(specifier.justify(specifier.conversion == 'n' ? "\n" : "%"));
                continue;
            }
            if (!specifier.repeats) used = specifier.index > 0 ? specifier.index - 1 : next++;
            if (used < 0 || used >= arguments.length) {
                throw new IllegalFormatException("Format specifier '" + format.substring(start, copied) + "'");
            }
            text.append(specifier.render(arguments[used]));
        }
        return text.append(format.substring(copied)).toString();
    }

    private Format(String format, int start) {
        this.format = format;
        position = start;
        index = number();
        if (!eat('$')) {
            index = 0;
            position = start;
        }
        while ("-#+ 0,(<".indexOf(peek()) >= 0) {
            if (eat('<')) repeats = true;
            else flags += format.charAt(position++);
        }
        sizes = position;
        width = number();
        if (eat('.')) precision = number();
        conversion = peek();
        position++;
    }

    private char peek() {
        if (position == format.length()) throw new IllegalFormatException("Conversion = '%'");
        return format.charAt(position);
    }

    private boolean eat(char expected) {
        if (peek() != expected) return false;
        position++;
        return true;
    }

    private int number() {
        int value = 0;
        while (Character.isDigit(peek())) value = 10 * value + format.charAt(position++) - '0';
        return value;
    }

    private String render(Object value) {
        char kind = Character.toLowerCase(conversion);
        if ("bhscdoxefga".indexOf(kind) < 0) throw new IllegalFormatException("Conversion = '" + conversion + "'");
        String text;
        if (kind == 'b') text = String.valueOf(value != null && !Boolean.FALSE.equals(value));
        else if (kind == 's' || value == null) text = String.valueOf(value);
        else if (kind == 'h') text = Integer.toHexString(value.hashCode());
        else return scalar(value);
        return justify(truncate(kind == conversion ? text : text.toUpperCase()));
    }

    /** The runtime formats numbers and characters, here as for a kernel. */
    private String scalar(Object value) {
        char[] specifier = ("%" + flags + format.substring(sizes, position)).toCharArray();
        char[] text = switch (value) {
            case Character x -> Host.formatScalar(specifier, x.charValue(), 'C');
            case Byte x -> Host.formatScalar(specifier, x.longValue(), 'B');
            case Short x -> Host.formatScalar(specifier, x.longValue(), 'S');
            case Integer x -> Host.formatScalar(specifier, x.longValue(), 'I');
            case Long x -> Host.formatScalar(specifier, x.longValue(), 'J');
            case Float x -> Host.formatScalar(specifier, Float.floatToRawIntBits(x) & 0xFFFFFFFFL, 'F');
            case Double x -> Host.formatScalar(specifier, Double.doubleToRawLongBits(x), 'D');
            default -> null;
        };
        if (text == null) throw new IllegalFormatException(conversion + " != " + value.getClass().getName());
        return String.sharing(text);
    }

    private String truncate(String text) {
        return precision >= 0 && precision < text.length() ? text.substring(0, precision) : text;
    }

    private String justify(String text) {
        String spaces = " ".repeat(Math.max(width - text.length(), 0));
        return flags.indexOf('-') >= 0 ? text + spaces : spaces + text;
    }
}
