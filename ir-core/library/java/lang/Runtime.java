package java.lang;

public final class Runtime {
    private static final Runtime INSTANCE = new Runtime();

    private Runtime() {}

    public static Runtime getRuntime() { return INSTANCE; }

    /** Host code has one thread. */
    public int availableProcessors() { return 1; }
}
