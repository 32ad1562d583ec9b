package java.util.stream;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** Ranges, maps and loops run without boxing, since reference results are often computed with them. */
public final class IntStream {
    /** As {@link Stream.Source}. */
    interface Source {
        boolean feed(IntPredicate sink);
    }

    private final Source source;

    IntStream(Source source) { this.source = source; }
    private IntStream(Stream<Integer> boxed) { this(sink -> boxed.allMatch(x -> sink.test(x))); }

    public static IntStream range(int start, int end) { return start < end ? rangeClosed(start, end - 1) : empty(); }

    public static IntStream rangeClosed(int start, int last) {
        return new IntStream(sink -> {
            for (long i = start; i <= last; i++) {
                if (!sink.test((int) i)) return false;
            }
            return true;
        });
    }

    public IntStream filter(IntPredicate test) {
        return new IntStream(sink -> source.feed(x -> !test.test(x) || sink.test(x)));
    }

    public IntStream map(IntUnaryOperator change) {
        return new IntStream(sink -> source.feed(x -> sink.test(change.applyAsInt(x))));
    }

    public <R> Stream<R> mapToObj(IntFunction<? extends R> change) {
        return new Stream<R>(sink -> source.feed(x -> sink.test(change.apply(x))));
    }

    public IntStream flatMap(IntFunction<? extends IntStream> expand) {
        return new IntStream(sink -> source.feed(x -> expand.apply(x).allMatch(sink)));
    }

    public void forEach(IntConsumer action) {
        source.feed(x -> {
            action.accept(x);
            return true;
        });
    }

    public boolean allMatch(IntPredicate test) { return source.feed(test); }
    public Stream<Integer> boxed() { return mapToObj(x -> Integer.valueOf(x)); }
    public LongStream asLongStream() { return mapToLong(x -> x); }
    public DoubleStream asDoubleStream() { return mapToDouble(x -> x); }
    public LongStream mapToLong(IntToLongFunction f) { return boxed().mapToLong(x -> f.applyAsLong(x)); }
    public DoubleStream mapToDouble(IntToDoubleFunction f) { return boxed().mapToDouble(x -> f.applyAsDouble(x)); }

    public static IntStream of(int... elements) { return Arrays.stream(elements); }
    public static IntStream empty() { return rangeClosed(0, -1); }
    public static IntStream iterate(int seed, IntUnaryOperator next) { return iterate(seed, x -> true, next); }

    public static IntStream iterate(int seed, IntPredicate more, IntUnaryOperator next) {
        return new IntStream(Stream.<Integer>iterate(seed, x -> more.test(x), x -> next.applyAsInt(x)));
    }

    public static IntStream generate(IntSupplier next) {
        return new IntStream(Stream.<Integer>generate(() -> next.getAsInt()));
    }

    public IntStream parallel() { return this; }
    public IntStream sequential() { return this; }
    public IntStream limit(long count) { return new IntStream(boxed().limit(count)); }
    public IntStream skip(long count) { return new IntStream(boxed().skip(count)); }
    public IntStream sorted() { return new IntStream(boxed().sorted()); }
    public IntStream distinct() { return new IntStream(boxed().distinct()); }
    public void forEachOrdered(IntConsumer action) { forEach(action); }
    public boolean noneMatch(IntPredicate test) { return allMatch(x -> !test.test(x)); }
    public boolean anyMatch(IntPredicate test) { return !noneMatch(test); }
    public long count() { return boxed().count(); }
    public OptionalInt findFirst() { return new OptionalInt(boxed().findFirst()); }
    public OptionalInt findAny() { return findFirst(); }
    public OptionalInt min() { return reduce((a, b) -> Math.min(a, b)); }
    public OptionalInt max() { return reduce((a, b) -> Math.max(a, b)); }
    public int sum() { return reduce(0, (a, b) -> a + b); }

    public OptionalInt reduce(IntBinaryOperator combine) {
        return new OptionalInt(boxed().reduce((a, b) -> combine.applyAsInt(a, b)));
    }

    public int reduce(int start, IntBinaryOperator combine) {
        int[] total = {start};
        forEach(x -> total[0] = combine.applyAsInt(total[0], x));
        return total[0];
    }

    public OptionalDouble average() {
        IntSummaryStatistics all = summaryStatistics();
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    public IntSummaryStatistics summaryStatistics() {
        IntSummaryStatistics all = new IntSummaryStatistics();
        forEach(all);
        return all;
    }

    public int[] toArray() {
        List<Integer> all = boxed().gather();
        int[] array = new int[all.size()];
        Arrays.setAll(array, i -> all.get(i));
        return array;
    }

    public IntStream takeWhile(IntPredicate test) { return new IntStream(boxed().takeWhile(x -> test.test(x))); }
    public IntStream dropWhile(IntPredicate test) { return new IntStream(boxed().dropWhile(x -> test.test(x))); }
    public IntStream peek(IntConsumer action) { return new IntStream(boxed().peek(x -> action.accept(x))); }

    public static IntStream concat(IntStream a, IntStream b) {
        return new IntStream(Stream.<Integer>concat(a.boxed(), b.boxed()));
    }

    public <R> R collect(Supplier<R> maker, ObjIntConsumer<R> add, BiConsumer<R, R> merge) {
        return boxed().collect(maker, (R all, Integer x) -> add.accept(all, x), merge);
    }
}
