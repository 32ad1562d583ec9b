package java.util;

public final class EnumSet<E extends Enum<E>> extends TreeSet<E> {
    private EnumSet(Collection<? extends E> initial) { super(initial); }

    public static <E extends Enum<E>> EnumSet<E> noneOf(Class<E> type) { return new EnumSet<E>(List.of()); }
    public static <E extends Enum<E>> EnumSet<E> copyOf(Collection<E> elements) { return new EnumSet<E>(elements); }

    @SafeVarargs
    public static <E extends Enum<E>> EnumSet<E> of(E... elements) { return copyOf(Arrays.asList(elements)); }
}
