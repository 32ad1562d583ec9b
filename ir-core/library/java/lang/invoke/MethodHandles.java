package java.lang.invoke;

/** HAT asks for a lookup to read code with. Milliner has the source, and needs none. */
public final class MethodHandles {
    public static final class Lookup {}

    public static Lookup lookup() { return new Lookup(); }
}
