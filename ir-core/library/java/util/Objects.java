package java.util;

import java.util.function.Supplier;
import milliner.Hooks;

public final class Objects {
    public static boolean equals(Object a, Object b) { return a == b || a != null && a.equals(b); }
    public static int hashCode(Object value) { return value == null ? 0 : value.hashCode(); }
    public static int hash(Object... values) { return Arrays.hashCode(values); }
    public static String toString(Object value) { return String.valueOf(value); }
    public static String toString(Object value, String ifNull) { return value == null ? ifNull : value.toString(); }
    public static boolean isNull(Object value) { return value == null; }
    public static boolean nonNull(Object value) { return value != null; }
    public static <T> T requireNonNull(T value) { return requireNonNull(value, (String) null); }
    public static <T> T requireNonNullElse(T value, T otherwise) { return value == null ? otherwise : value; }

    public static <T> T requireNonNull(T value, String message) {
        if (value == null) throw new NullPointerException(message);
        return value;
    }

    public static int checkIndex(int index, int length) { return (int) checkIndex((long) index, (long) length); }

    public static int checkFromToIndex(int start, int end, int length) {
        if (start >= 0 && start <= end && end <= length) return start;
        throw new IndexOutOfBoundsException("Range [" + start + ", " + end + ") out of bounds for length " + length);
    }

    public static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) throw new IndexOutOfBoundsException(Hooks.outOfBounds(index, length));
        return index;
    }

    public static <T> T requireNonNull(T value, Supplier<String> message) {
        return value == null ? requireNonNull(value, message.get()) : value;
    }

    public static <T> T requireNonNullElseGet(T value, Supplier<? extends T> otherwise) {
        return value == null ? requireNonNull(otherwise.get()) : value;
    }

    public static <T> int compare(T a, T b, Comparator<? super T> order) { return a == b ? 0 : order.compare(a, b); }
    public static boolean deepEquals(Object a, Object b) { return Arrays.deepEquals(new Object[] {a}, new Object[] {b}); }
}
