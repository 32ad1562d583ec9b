package java.util;

/** Only the locales that format as Milliner always does. */
public final class Locale {
    public static final Locale ROOT = new Locale(), ENGLISH = new Locale(), US = new Locale();

    private Locale() {}
}
