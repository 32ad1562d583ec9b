package milliner;

/** The IR type of an instance in device code. */
public @interface Value {
    String value();
}
