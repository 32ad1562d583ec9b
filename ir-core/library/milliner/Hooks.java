package milliner;

/** What the runtime calls to make the objects that the language itself implies. */
public final class Hooks {
    static String string(char[] text) { return String.sharing(text); }
    static Class<?> classOf(int id) { return Class.withId(id); }

    static void indexOutOfBounds(long index, long length) {
        throw new IndexOutOfBoundsException(outOfBounds(index, length));
    }

    static void arrayIndexOutOfBounds(long index, long length) {
        throw new ArrayIndexOutOfBoundsException(outOfBounds(index, length));
    }

    static void negativeArraySize(int length) { throw new NegativeArraySizeException(String.valueOf(length)); }
    static void nullPointer() { throw new NullPointerException(); }
    static void divideByZero() { throw new ArithmeticException("/ by zero"); }
    static void stackOverflow() { throw new StackOverflowError(); }
    static void arrayStore(Object value) { throw new ArrayStoreException(value.getClass().getName()); }

    static void classCast(int from, int to) {
        throw new ClassCastException(classOf(from).toString() + " cannot be cast to " + classOf(to).toString());
    }

    static void initializerFailed(Throwable cause) {
        throw cause instanceof Error ? (Error) cause : new ExceptionInInitializerError(cause);
    }

    static char[] describe(Throwable uncaught) {
        try {
            return (uncaught.toString() + causes(uncaught)).toCharArray();
        } catch (Throwable failed) {
            return Host.className(Host.classOf(uncaught));
        }
    }

    /** A line for each cause, up to a number that only a cycle reaches. */
    public static String causes(Throwable thrown) {
        String lines = "";
        for (int count = 0; count < 64 && (thrown = thrown.getCause()) != null; count++) {
            lines += "\nCaused by: " + thrown.toString();
        }
        return lines;
    }

    public static String outOfBounds(long index, long length) {
        return "Index " + index + " out of bounds for length " + length;
    }
}
