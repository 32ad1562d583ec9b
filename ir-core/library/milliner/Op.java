package milliner;

/** The meaning of a method or field, as IR text. Device code always takes it; host code prefers a body. */
public @interface Op {
    String value();
}
