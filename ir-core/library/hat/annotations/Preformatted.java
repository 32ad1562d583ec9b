package hat.annotations;

/** More C text for a {@link Kernel}. */
public @interface Preformatted {
    String value();
}
