package java.lang;

import java.io.PrintStream;
import java.util.HashMap;
import milliner.Host;

public final class System {
    public static final PrintStream out = new PrintStream(Host.STANDARD_OUTPUT);
    public static final PrintStream err = new PrintStream(Host.STANDARD_ERROR);

    /** There is no `-D` option, so these are only what the program has set. */
    private static HashMap<String, String> properties;

    public static long nanoTime() { return Host.nanoTime(); }
    public static long currentTimeMillis() { return Host.currentTimeMillis(); }
    public static void exit(int status) { Host.exit(status); }
    public static String lineSeparator() { return "\n"; }
    public static int identityHashCode(Object object) { return object == null ? 0 : Host.identityHash(object); }

    public static String getenv(String name) {
        char[] value = Host.environment(name.toCharArray());
        return value == null ? null : String.sharing(value);
    }

    /** A request that the collector is free to pass over. */
    public static void gc() {}

    public static String getProperty(String name) { return getProperty(name, null); }

    public static String getProperty(String name, String otherwise) {
        return properties == null ? otherwise : properties.getOrDefault(name, otherwise);
    }

    public static String setProperty(String name, String value) {
        if (properties == null) properties = new HashMap<String, String>();
        return properties.put(name, value);
    }

    public static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int count) {
        boolean holdObjects = from instanceof Object[] && to instanceof Object[];
        if (!holdObjects && (Host.classOf(from) != Host.classOf(to) || !holdsPrimitives(from))) {
            throw new ArrayStoreException("arraycopy: type mismatch");
        }
        if ((fromIndex | toIndex | count) < 0
                || count > Host.arrayLength(from) - fromIndex || count > Host.arrayLength(to) - toIndex) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: range out of bounds");
        }
        Host.arrayCopy(from, fromIndex, to, toIndex, count);
    }

    private static boolean holdsPrimitives(Object array) {
        return array instanceof char[] || array instanceof int[] || array instanceof float[] || array instanceof byte[]
                || array instanceof long[] || array instanceof double[] || array instanceof short[]
                || array instanceof boolean[];
    }
}
