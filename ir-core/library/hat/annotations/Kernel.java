package hat.annotations;

/** C text that replaces a kernel. Such a kernel is refused. */
public @interface Kernel {
    String value();
}
