package java.util.stream;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** A lazy, sequential pipeline. A parallel stream runs in order too, which is one of the orders that Java allows. */
public final class Stream<T> implements AutoCloseable {
    /** Gives elements to `sink` until it answers false; true if it never did. */
    interface Source<T> {
        boolean feed(Predicate<T> sink);
    }

    final Source<T> source;

    Stream(Source<T> source) { this.source = source; }

    public static <T> Stream<T> over(Iterable<T> elements) {
        return new Stream<T>(sink -> {
            for (T element : elements) {
                if (!sink.test(element)) return false;
            }
            return true;
        });
    }

    @SafeVarargs
    public static <T> Stream<T> of(T... elements) { return over(Arrays.asList(elements)); }
    public static <T> Stream<T> empty() { return new Stream<T>(sink -> true); }
    public static <T> Stream<T> iterate(T seed, UnaryOperator<T> next) { return iterate(seed, x -> true, next); }

    public static <T> Stream<T> iterate(T seed, Predicate<? super T> more, UnaryOperator<T> next) {
        return new Stream<T>(sink -> {
            for (T element = seed; more.test(element); element = next.apply(element)) {
                if (!sink.test(element)) return false;
            }
            return true;
        });
    }

    public static <T> Stream<T> generate(Supplier<? extends T> next) {
        return new Stream<T>(sink -> {
            while (sink.test(next.get())) {}
            return false;
        });
    }

    public static <T> Stream<T> concat(Stream<? extends T> a, Stream<? extends T> b) {
        return new Stream<T>(sink -> a.allMatch(sink) && b.allMatch(sink));
    }

    public Stream<T> parallel() { return this; }
    public Stream<T> sequential() { return this; }

    public Stream<T> filter(Predicate<? super T> test) {
        return new Stream<T>(sink -> source.feed(x -> !test.test(x) || sink.test(x)));
    }

    public <R> Stream<R> map(Function<? super T, ? extends R> change) {
        return new Stream<R>(sink -> source.feed(x -> sink.test(change.apply(x))));
    }

    public <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> expand) {
        return new Stream<R>(sink -> source.feed(x -> expand.apply(x).allMatch(sink)));
    }

    public IntStream mapToInt(ToIntFunction<? super T> change) {
        return new IntStream(sink -> source.feed(x -> sink.test(change.applyAsInt(x))));
    }

    public LongStream mapToLong(ToLongFunction<? super T> change) {
        return new LongStream(map(x -> Long.valueOf(change.applyAsLong(x))));
    }

    public DoubleStream mapToDouble(ToDoubleFunction<? super T> change) {
        return new DoubleStream(map(x -> Double.valueOf(change.applyAsDouble(x))));
    }

    public Stream<T> peek(Consumer<? super T> action) {
        return filter(x -> {
            action.accept(x);
            return true;
        });
    }

    public Stream<T> distinct() {
        Set<T> seen = new HashSet<T>();
        return filter(x -> seen.add(x));
    }

    public Stream<T> skip(long count) {
        long[] seen = new long[1];
        return filter(x -> seen[0]++ >= count);
    }

    public Stream<T> dropWhile(Predicate<? super T> test) {
        boolean[] started = new boolean[1];
        return filter(x -> started[0] = started[0] || !test.test(x));
    }

    public Stream<T> limit(long count) {
        if (count < 0) throw new IllegalArgumentException(Long.toString(count));
        long[] seen = new long[1];
        return count == 0 ? Stream.<T>empty() : cut(x -> true, x -> ++seen[0] < count);
    }

    public Stream<T> takeWhile(Predicate<? super T> test) { return cut(test, x -> true); }

    /** Ends before an element that fails `before`, or after one that fails `after`. */
    private Stream<T> cut(Predicate<? super T> before, Predicate<? super T> after) {
        return new Stream<T>(sink -> {
            boolean[] wantsMore = {true};
            source.feed(x -> before.test(x) && (wantsMore[0] = sink.test(x)) && after.test(x));
            return wantsMore[0];
        });
    }

    public Stream<T> sorted() { return sorted(null); }

    public Stream<T> sorted(Comparator<? super T> order) {
        return new Stream<T>(sink -> {
            List<T> all = gather();
            all.sort(order);
            return over(all).allMatch(sink);
        });
    }

    public void forEach(Consumer<? super T> action) { peek(action).allMatch(x -> true); }
    public void forEachOrdered(Consumer<? super T> action) { forEach(action); }
    public boolean allMatch(Predicate<? super T> test) { return source.feed(x -> test.test(x)); }
    public boolean noneMatch(Predicate<? super T> test) { return source.feed(x -> !test.test(x)); }
    public boolean anyMatch(Predicate<? super T> test) { return !noneMatch(test); }
    public long count() { return mapToLong(x -> 1).sum(); }
    public List<T> toList() { return Collections.unmodifiableList(gather()); }
    public Iterator<T> iterator() { return toList().iterator(); }
    public Object[] toArray() { return gather().toArray(); }
    public <A> A[] toArray(IntFunction<A[]> maker) { return gather().toArray(maker); }
    public <R, A> R collect(Collector<? super T, A, R> collector) { return collector.collect(this); }
    public Optional<T> findFirst() { return limit(1).reduce((a, b) -> a); }
    public Optional<T> findAny() { return findFirst(); }
    public Optional<T> min(Comparator<? super T> order) { return reduce((a, b) -> order.compare(a, b) <= 0 ? a : b); }
    public Optional<T> max(Comparator<? super T> order) { return reduce((a, b) -> order.compare(a, b) >= 0 ? a : b); }
    public T reduce(T start, BinaryOperator<T> combine) { return reduce(start, combine, combine); }

    public Optional<T> reduce(BinaryOperator<T> combine) {
        return Optional.ofNullable(reduce(null, (T a, T b) -> a == null ? b : combine.apply(a, b)));
    }

    public <U> U reduce(U start, BiFunction<U, ? super T, U> add, BinaryOperator<U> merge) {
        Object[] total = {start};
        forEach(x -> total[0] = add.apply((U) total[0], x));
        return (U) total[0];
    }

    List<T> gather() {
        List<T> all = new ArrayList<T>();
        source.feed(x -> all.add(x));
        return all;
    }

    public IntStream flatMapToInt(Function<? super T, ? extends IntStream> expand) {
        return this.<Integer>flatMap(x -> expand.apply(x).boxed()).mapToInt(x -> x);
    }

    public LongStream flatMapToLong(Function<? super T, ? extends LongStream> expand) {
        return this.<Long>flatMap(x -> expand.apply(x).boxed()).mapToLong(x -> x);
    }

    public DoubleStream flatMapToDouble(Function<? super T, ? extends DoubleStream> expand) {
        return this.<Double>flatMap(x -> expand.apply(x).boxed()).mapToDouble(x -> x);
    }

    public static <T> Stream<T> ofNullable(T element) { return Optional.ofNullable(element).stream(); }

    public <R> R collect(Supplier<R> maker, BiConsumer<R, ? super T> add, BiConsumer<R, R> merge) {
        R all = maker.get();
        forEach(x -> add.accept(all, x));
        return all;
    }

    /** No stream here holds a resource. */
    public void close() {}
}
