package hat.annotations;

/** A C struct for a {@link Kernel}. */
public @interface TypeDef {
    String name();
    String body();
}
