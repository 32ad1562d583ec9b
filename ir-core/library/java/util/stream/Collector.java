package java.util.stream;

/** Made by {@link Collectors}. Streams are sequential, so it needs no container of its own. */
public interface Collector<T, A, R> {
    R collect(Stream<? extends T> elements);
}
