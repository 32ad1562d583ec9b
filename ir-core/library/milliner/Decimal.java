package milliner;

/** Floating-point numbers to and from text. */
public final class Decimal {
    public static String toString(long bits, char type) {
        return String.sharing(Host.formatScalar(new char[] {'%', 's'}, bits, type));
    }

    /** As `Double.parseDouble` and `Float.parseFloat`. */
    public static double parse(String original, boolean isFloat) {
        String text = original.trim();
        if (text.isEmpty()) throw new NumberFormatException("empty String");
        boolean isNegative = text.charAt(0) == '-';
        if (isNegative || text.charAt(0) == '+') text = text.substring(1);
        if (text.equals("NaN")) return Double.NaN;
        double value = Double.NaN;
        if (text.equals("Infinity")) {
            value = Double.POSITIVE_INFINITY;
        } else if (!text.isEmpty() && (text.charAt(0) == '.' || Character.isDigit(text.charAt(0)))) {
            if ("fFdD".indexOf(text.charAt(text.length() - 1)) >= 0) text = text.substring(0, text.length() - 1);
            value = Host.parseDecimal(text.toCharArray(), isFloat);
        }
        if (value != value) throw new NumberFormatException("For input string: \"" + original.trim() + "\"");
        return isNegative ? -value : value;
    }
}
