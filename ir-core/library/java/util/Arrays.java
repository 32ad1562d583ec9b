package java.util;

import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import milliner.Host;

/** Each primitive type has the same methods, which share their logic through an element's index. */
public final class Arrays {
    @SafeVarargs
    public static <T> List<T> asList(T... array) {
        return new AbstractList<T>() {
            public int size() { return array.length; }
            public T get(int index) { return array[index]; }

            public T set(int index, T element) {
                T old = array[index];
                array[index] = element;
                return old;
            }
        };
    }

    public static <T> Stream<T> stream(T[] array) { return asList(array).stream(); }
    public static <T> Stream<T> stream(T[] a, int start, int end) { return asList(a).subList(start, end).stream(); }
    public static IntStream stream(int[] array) { return stream(array, 0, array.length); }
    public static LongStream stream(long[] array) { return stream(array, 0, array.length); }
    public static DoubleStream stream(double[] array) { return stream(array, 0, array.length); }
    public static IntStream stream(int[] a, int start, int end) { return IntStream.range(start, end).map(i -> a[i]); }

    public static LongStream stream(long[] a, int start, int end) {
        return IntStream.range(start, end).mapToLong(i -> a[i]);
    }

    public static DoubleStream stream(double[] a, int start, int end) {
        return IntStream.range(start, end).mapToDouble(i -> a[i]);
    }

    public static void setAll(int[] a, IntUnaryOperator element) {
        for (int i = 0; i < a.length; i++) a[i] = element.applyAsInt(i);
    }

    public static void setAll(long[] a, IntToLongFunction element) {
        for (int i = 0; i < a.length; i++) a[i] = element.applyAsLong(i);
    }

    public static void setAll(double[] a, IntToDoubleFunction element) {
        for (int i = 0; i < a.length; i++) a[i] = element.applyAsDouble(i);
    }

    public static <T> void setAll(T[] a, IntFunction<? extends T> element) {
        for (int i = 0; i < a.length; i++) a[i] = element.apply(i);
    }

    public static String toString(boolean[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(boolean[] a) { return hash(a, i -> Boolean.hashCode(a[i])); }
    public static boolean equals(boolean[] a, boolean[] b) { return same(a, b, i -> a[i] == b[i]); }
    public static boolean[] copyOf(boolean[] a, int length) { return (boolean[]) copy(a, 0, length); }
    public static boolean[] copyOfRange(boolean[] a, int start, int end) { return (boolean[]) copy(a, start, end); }
    public static void fill(boolean[] a, boolean value) { fill(a, 0, a.length, value); }

    public static void fill(boolean[] a, int start, int end, boolean value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(byte[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(byte[] a) { return hash(a, i -> Byte.hashCode(a[i])); }
    public static boolean equals(byte[] a, byte[] b) { return same(a, b, i -> a[i] == b[i]); }
    public static byte[] copyOf(byte[] a, int length) { return (byte[]) copy(a, 0, length); }
    public static byte[] copyOfRange(byte[] a, int start, int end) { return (byte[]) copy(a, start, end); }
    public static void fill(byte[] a, byte value) { fill(a, 0, a.length, value); }
    public static int binarySearch(byte[] a, byte key) { return search(a.length, i -> Byte.compare(a[i], key)); }
    public static void sort(byte[] a) { sort(a, 0, a.length); }

    public static void sort(byte[] a, int start, int end) {
        byte[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Byte.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(byte[] a, int start, int end, byte value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(short[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(short[] a) { return hash(a, i -> Short.hashCode(a[i])); }
    public static boolean equals(short[] a, short[] b) { return same(a, b, i -> a[i] == b[i]); }
    public static short[] copyOf(short[] a, int length) { return (short[]) copy(a, 0, length); }
    public static short[] copyOfRange(short[] a, int start, int end) { return (short[]) copy(a, start, end); }
    public static void fill(short[] a, short value) { fill(a, 0, a.length, value); }
    public static int binarySearch(short[] a, short key) { return search(a.length, i -> Short.compare(a[i], key)); }
    public static void sort(short[] a) { sort(a, 0, a.length); }

    public static void sort(short[] a, int start, int end) {
        short[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Short.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(short[] a, int start, int end, short value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(char[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(char[] a) { return hash(a, i -> Character.hashCode(a[i])); }
    public static boolean equals(char[] a, char[] b) { return same(a, b, i -> a[i] == b[i]); }
    public static char[] copyOf(char[] a, int length) { return (char[]) copy(a, 0, length); }
    public static char[] copyOfRange(char[] a, int start, int end) { return (char[]) copy(a, start, end); }
    public static void fill(char[] a, char value) { fill(a, 0, a.length, value); }
    public static int binarySearch(char[] a, char key) { return search(a.length, i -> Character.compare(a[i], key)); }
    public static void sort(char[] a) { sort(a, 0, a.length); }

    public static void sort(char[] a, int start, int end) {
        char[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Character.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(char[] a, int start, int end, char value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(int[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(int[] a) { return hash(a, i -> Integer.hashCode(a[i])); }
    public static boolean equals(int[] a, int[] b) { return same(a, b, i -> a[i] == b[i]); }
    public static int[] copyOf(int[] a, int length) { return (int[]) copy(a, 0, length); }
    public static int[] copyOfRange(int[] a, int start, int end) { return (int[]) copy(a, start, end); }
    public static void fill(int[] a, int value) { fill(a, 0, a.length, value); }
    public static int binarySearch(int[] a, int key) { return search(a.length, i -> Integer.compare(a[i], key)); }
    public static void sort(int[] a) { sort(a, 0, a.length); }

    public static void sort(int[] a, int start, int end) {
        int[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Integer.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(int[] a, int start, int end, int value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(long[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(long[] a) { return hash(a, i -> Long.hashCode(a[i])); }
    public static boolean equals(long[] a, long[] b) { return same(a, b, i -> a[i] == b[i]); }
    public static long[] copyOf(long[] a, int length) { return (long[]) copy(a, 0, length); }
    public static long[] copyOfRange(long[] a, int start, int end) { return (long[]) copy(a, start, end); }
    public static void fill(long[] a, long value) { fill(a, 0, a.length, value); }
    public static int binarySearch(long[] a, long key) { return search(a.length, i -> Long.compare(a[i], key)); }
    public static void sort(long[] a) { sort(a, 0, a.length); }

    public static void sort(long[] a, int start, int end) {
        long[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Long.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(long[] a, int start, int end, long value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(float[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(float[] a) { return hash(a, i -> Float.hashCode(a[i])); }
    public static boolean equals(float[] a, float[] b) { return same(a, b, i -> Float.compare(a[i], b[i]) == 0); }
    public static float[] copyOf(float[] a, int length) { return (float[]) copy(a, 0, length); }
    public static float[] copyOfRange(float[] a, int start, int end) { return (float[]) copy(a, start, end); }
    public static void fill(float[] a, float value) { fill(a, 0, a.length, value); }
    public static int binarySearch(float[] a, float key) { return search(a.length, i -> Float.compare(a[i], key)); }
    public static void sort(float[] a) { sort(a, 0, a.length); }

    public static void sort(float[] a, int start, int end) {
        float[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Float.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(float[] a, int start, int end, float value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(double[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(double[] a) { return hash(a, i -> Double.hashCode(a[i])); }
    public static boolean equals(double[] a, double[] b) { return same(a, b, i -> Double.compare(a[i], b[i]) == 0); }
    public static double[] copyOf(double[] a, int length) { return (double[]) copy(a, 0, length); }
    public static double[] copyOfRange(double[] a, int start, int end) { return (double[]) copy(a, start, end); }
    public static void fill(double[] a, double value) { fill(a, 0, a.length, value); }
    public static int binarySearch(double[] a, double key) { return search(a.length, i -> Double.compare(a[i], key)); }
    public static void sort(double[] a) { sort(a, 0, a.length); }

    public static void sort(double[] a, int start, int end) {
        double[] old = a.clone();
        int[] order = sortedIndices(start, end, (i, j) -> Double.compare(a[i], a[j]));
        for (int i = start; i < end; i++) a[i] = old[order[i - start]];
    }

    public static void fill(double[] a, int start, int end, double value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static String toString(Object[] a) { return join(a, i -> String.valueOf(a[i])); }
    public static int hashCode(Object[] a) { return hash(a, i -> Objects.hashCode(a[i])); }
    public static boolean equals(Object[] a, Object[] b) { return same(a, b, i -> Objects.equals(a[i], b[i])); }
    public static <T> T[] copyOf(T[] a, int length) { return (T[]) copy(a, 0, length); }
    public static <T> T[] copyOfRange(T[] a, int start, int end) { return (T[]) copy(a, start, end); }
    public static void fill(Object[] a, Object value) { fill(a, 0, a.length, value); }

    public static void fill(Object[] a, int start, int end, Object value) {
        for (int i = start; i < end; i++) a[i] = value;
    }

    public static void sort(Object[] a) { sort(a, null); }

    public static <T> void sort(T[] a, Comparator<? super T> comparator) {
        T[] old = a.clone();
        int[] order = sortedIndices(0, a.length, (i, j) -> compareBy(comparator, a[i], a[j]));
        for (int i = 0; i < a.length; i++) a[i] = old[order[i]];
    }

    public static String deepToString(Object[] a) { return join(a, i -> String.valueOf(deepList(a[i]))); }
    public static boolean deepEquals(Object[] a, Object[] b) { return Objects.equals(deepList(a), deepList(b)); }

    /** An array of any depth as nested lists; anything else as it is. */
    private static Object deepList(Object value) {
        IntFunction<Object> element = switch (value) {
            case boolean[] a -> i -> a[i];
            case byte[] a -> i -> a[i];
            case short[] a -> i -> a[i];
            case char[] a -> i -> a[i];
            case int[] a -> i -> a[i];
            case long[] a -> i -> a[i];
            case float[] a -> i -> a[i];
            case double[] a -> i -> a[i];
            case Object[] a -> i -> deepList(a[i]);
            case null, default -> null;
        };
        return element == null ? value : IntStream.range(0, Host.arrayLength(value)).mapToObj(element).toList();
    }

    /** With no comparator, the natural order. */
    static int compareBy(Comparator<?> order, Object a, Object b) {
        return order == null ? ((Comparable<Object>) a).compareTo(b) : ((Comparator<Object>) order).compare(a, b);
    }

    /** The index at which `compare` gives zero, or else the complement of where that would be. */
    static int search(int length, IntUnaryOperator compare) {
        int low = 0, high = length - 1;
        while (low <= high) {
            int middle = low + high >>> 1, order = compare.applyAsInt(middle);
            if (order == 0) return middle;
            if (order < 0) low = middle + 1;
            else high = middle - 1;
        }
        return ~low;
    }

    /** A stable merge sort. */
    private static int[] sortedIndices(int start, int end, IntBinaryOperator compare) {
        int count = end - start;
        int[] from = new int[count], to = new int[count];
        for (int i = 0; i < count; i++) from[i] = start + i;
        for (int width = 1; width < count; width *= 2) {
            for (int next = 0; next < count; ) {
                int left = next, middle = Math.min(next + width, count);
                int right = middle, limit = Math.min(middle + width, count);
                while (next < limit) {
                    boolean takesLeft = right == limit
                            || left < middle && compare.applyAsInt(from[left], from[right]) <= 0;
                    to[next++] = from[takesLeft ? left++ : right++];
                }
            }
            int[] merged = to;
            to = from;
            from = merged;
        }
        return from;
    }

    private static Object copy(Object array, int start, int end) {
        if (end < start) throw new IllegalArgumentException(start + " > " + end);
        Object copy = Host.newArrayLike(array, end - start);
        System.arraycopy(array, start, copy, 0, Math.min(end, Host.arrayLength(array)) - start);
        return copy;
    }

    private static String join(Object array, IntFunction<String> element) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < Host.arrayLength(array); i++) text.add(element.apply(i));
        return text.toString();
    }

    private static int hash(Object array, IntUnaryOperator element) {
        if (array == null) return 0;
        int hash = 1;
        for (int i = 0; i < Host.arrayLength(array); i++) hash = 31 * hash + element.applyAsInt(i);
        return hash;
    }

    private static boolean same(Object a, Object b, IntPredicate agree) {
        if (a == null || b == null) return a == b;
        return Host.arrayLength(a) == Host.arrayLength(b) && IntStream.range(0, Host.arrayLength(a)).allMatch(agree);
    }

    public static void parallelSort(byte[] a) { sort(a); }
    public static int mismatch(byte[] a, byte[] b) { return mismatch(a.length, b.length, i -> Byte.compare(a[i], b[i])); }
    public static int compare(byte[] a, byte[] b) { return compare(a.length, b.length, i -> Byte.compare(a[i], b[i])); }
    public static void parallelSort(short[] a) { sort(a); }
    public static int mismatch(short[] a, short[] b) { return mismatch(a.length, b.length, i -> Short.compare(a[i], b[i])); }
    public static int compare(short[] a, short[] b) { return compare(a.length, b.length, i -> Short.compare(a[i], b[i])); }
    public static void parallelSort(char[] a) { sort(a); }
    public static int mismatch(char[] a, char[] b) { return mismatch(a.length, b.length, i -> Character.compare(a[i], b[i])); }
    public static int compare(char[] a, char[] b) { return compare(a.length, b.length, i -> Character.compare(a[i], b[i])); }
    public static void parallelSort(int[] a) { sort(a); }
    public static int mismatch(int[] a, int[] b) { return mismatch(a.length, b.length, i -> Integer.compare(a[i], b[i])); }
    public static int compare(int[] a, int[] b) { return compare(a.length, b.length, i -> Integer.compare(a[i], b[i])); }
    public static void parallelSort(long[] a) { sort(a); }
    public static int mismatch(long[] a, long[] b) { return mismatch(a.length, b.length, i -> Long.compare(a[i], b[i])); }
    public static int compare(long[] a, long[] b) { return compare(a.length, b.length, i -> Long.compare(a[i], b[i])); }
    public static void parallelSort(float[] a) { sort(a); }
    public static int mismatch(float[] a, float[] b) { return mismatch(a.length, b.length, i -> Float.compare(a[i], b[i])); }
    public static int compare(float[] a, float[] b) { return compare(a.length, b.length, i -> Float.compare(a[i], b[i])); }
    public static void parallelSort(double[] a) { sort(a); }
    public static int mismatch(double[] a, double[] b) { return mismatch(a.length, b.length, i -> Double.compare(a[i], b[i])); }
    public static int compare(double[] a, double[] b) { return compare(a.length, b.length, i -> Double.compare(a[i], b[i])); }
    public static void parallelSetAll(int[] a, IntUnaryOperator element) { setAll(a, element); }
    public static void parallelSetAll(long[] a, IntToLongFunction element) { setAll(a, element); }
    public static void parallelSetAll(double[] a, IntToDoubleFunction element) { setAll(a, element); }

    public static void parallelPrefix(int[] a, IntBinaryOperator combine) {
        for (int i = 1; i < a.length; i++) a[i] = combine.applyAsInt(a[i - 1], a[i]);
    }

    public static void parallelPrefix(long[] a, LongBinaryOperator combine) {
        for (int i = 1; i < a.length; i++) a[i] = combine.applyAsLong(a[i - 1], a[i]);
    }

    public static void parallelPrefix(double[] a, DoubleBinaryOperator combine) {
        for (int i = 1; i < a.length; i++) a[i] = combine.applyAsDouble(a[i - 1], a[i]);
    }

    public static <T> void sort(T[] a, int start, int end, Comparator<? super T> order) {
        asList(a).subList(start, end).sort(order);
    }

    public static int binarySearch(Object[] a, Object key) { return search(a.length, i -> compareBy(null, a[i], key)); }

    private static int mismatch(int first, int second, IntUnaryOperator order) {
        int shared = Math.min(first, second), index = 0;
        while (index < shared && order.applyAsInt(index) == 0) index++;
        return index == first && index == second ? -1 : index;
    }

    private static int compare(int first, int second, IntUnaryOperator order) {
        int index = mismatch(first, second, order);
        return index >= 0 && index < Math.min(first, second) ? order.applyAsInt(index) : first - second;
    }
}
