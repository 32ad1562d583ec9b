package milliner;

/** The compiler reads the schema that a call describes, and calls `withText` or `withFault` in its place. */
public @interface Described {}
