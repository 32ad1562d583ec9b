package java.util;

public interface Set<E> extends Collection<E> {
    @SafeVarargs
    static <E> Set<E> of(E... elements) {
        Set<E> set = copyOf(Arrays.asList(elements));
        if (set.size() < elements.length) throw new IllegalArgumentException("duplicate element");
        return set;
    }

    static <E> Set<E> copyOf(Collection<? extends E> elements) {
        return Collections.unmodifiableSet(new LinkedHashSet<E>(elements));
    }
}
