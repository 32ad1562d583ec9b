package java.io;

import java.util.Locale;
import milliner.Host;
import milliner.Op;
import milliner.Value;

/** Standard output or standard error. */
@Value("void")
public final class PrintStream {
    private final int stream;

    public PrintStream(int stream) { this.stream = stream; }

    @Op("print") public void print(String value) { Host.print(stream, String.valueOf((Object) value).toCharArray()); }
    @Op("print") public void print(boolean value) { print(String.valueOf(value)); }
    @Op("print") public void print(char value) { print(String.valueOf(value)); }
    @Op("print") public void print(int value) { print(String.valueOf(value)); }
    @Op("print") public void print(long value) { print(String.valueOf(value)); }
    @Op("print") public void print(float value) { print(String.valueOf(value)); }
    @Op("print") public void print(double value) { print(String.valueOf(value)); }
    @Op("print") public void print(Object value) { print(String.valueOf(value)); }
    public void print(char[] value) { Host.print(stream, value); }

    @Op("print newline") public void println() { print("\n"); }
    @Op("print newline") public void println(String value) { print(value + "\n"); }
    @Op("print newline") public void println(boolean value) { println(String.valueOf(value)); }
    @Op("print newline") public void println(char value) { println(String.valueOf(value)); }
    @Op("print newline") public void println(int value) { println(String.valueOf(value)); }
    @Op("print newline") public void println(long value) { println(String.valueOf(value)); }
    @Op("print newline") public void println(float value) { println(String.valueOf(value)); }
    @Op("print newline") public void println(double value) { println(String.valueOf(value)); }
    @Op("print newline") public void println(Object value) { println(String.valueOf(value)); }
    public void println(char[] value) { println(String.valueOf(value)); }

    @Op("printf")
    public PrintStream printf(String format, Object... arguments) {
        print(String.format(format, arguments));
        return this;
    }

    @Op("printf") public PrintStream format(String format, Object... arguments) { return printf(format, arguments); }
    public PrintStream printf(Locale locale, String format, Object... arguments) { return printf(format, arguments); }
    public PrintStream format(Locale locale, String format, Object... arguments) { return printf(format, arguments); }

    /** Nothing is held back here. */
    public void flush() {}

    public PrintStream append(CharSequence text) { return printf("%s", text); }
    public PrintStream append(char unit) { return printf("%c", unit); }
}
