package milliner;

/** A lambda of this interface launches a kernel over "items" or "tiles". */
public @interface Dispatch {
    String value();
}
