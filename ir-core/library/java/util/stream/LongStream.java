package java.util.stream;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

public final class LongStream {
    private final Stream<Long> boxed;

    LongStream(Stream<Long> boxed) { this.boxed = boxed; }

    public static LongStream range(long start, long end) { return iterate(start, i -> i < end, i -> i + 1); }
    public static LongStream rangeClosed(long start, long last) { return range(start, last + 1); }

    public Stream<Long> boxed() { return boxed; }
    public LongStream filter(LongPredicate test) { return new LongStream(boxed.filter(x -> test.test(x))); }
    public LongStream map(LongUnaryOperator change) { return boxed.mapToLong(x -> change.applyAsLong(x)); }
    public <R> Stream<R> mapToObj(LongFunction<? extends R> change) { return boxed.map(x -> change.apply(x)); }
    public void forEach(LongConsumer action) { boxed.forEach(x -> action.accept(x)); }
    public boolean allMatch(LongPredicate test) { return boxed.allMatch(x -> test.test(x)); }
    public DoubleStream asDoubleStream() { return mapToDouble(x -> x); }
    public IntStream mapToInt(LongToIntFunction f) { return boxed().mapToInt(x -> f.applyAsInt(x)); }
    public DoubleStream mapToDouble(LongToDoubleFunction f) { return boxed().mapToDouble(x -> f.applyAsDouble(x)); }

    public static LongStream of(long... elements) { return Arrays.stream(elements); }
    public static LongStream empty() { return of(); }
    public static LongStream iterate(long seed, LongUnaryOperator next) { return iterate(seed, x -> true, next); }

    public static LongStream iterate(long seed, LongPredicate more, LongUnaryOperator next) {
        return new LongStream(Stream.<Long>iterate(seed, x -> more.test(x), x -> next.applyAsLong(x)));
    }

    public static LongStream generate(LongSupplier next) {
        return new LongStream(Stream.<Long>generate(() -> next.getAsLong()));
    }

    public LongStream parallel() { return this; }
    public LongStream sequential() { return this; }
    public LongStream limit(long count) { return new LongStream(boxed().limit(count)); }
    public LongStream skip(long count) { return new LongStream(boxed().skip(count)); }
    public LongStream sorted() { return new LongStream(boxed().sorted()); }
    public LongStream distinct() { return new LongStream(boxed().distinct()); }
    public void forEachOrdered(LongConsumer action) { forEach(action); }
    public boolean noneMatch(LongPredicate test) { return allMatch(x -> !test.test(x)); }
    public boolean anyMatch(LongPredicate test) { return !noneMatch(test); }
    public long count() { return boxed().count(); }
    public OptionalLong findFirst() { return new OptionalLong(boxed().findFirst()); }
    public OptionalLong findAny() { return findFirst(); }
    public OptionalLong min() { return reduce((a, b) -> Math.min(a, b)); }
    public OptionalLong max() { return reduce((a, b) -> Math.max(a, b)); }
    public long sum() { return reduce(0, (a, b) -> a + b); }

    public OptionalLong reduce(LongBinaryOperator combine) {
        return new OptionalLong(boxed().reduce((a, b) -> combine.applyAsLong(a, b)));
    }

    public long reduce(long start, LongBinaryOperator combine) {
        long[] total = {start};
        forEach(x -> total[0] = combine.applyAsLong(total[0], x));
        return total[0];
    }

    public OptionalDouble average() {
        LongSummaryStatistics all = summaryStatistics();
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    public LongSummaryStatistics summaryStatistics() {
        LongSummaryStatistics all = new LongSummaryStatistics();
        forEach(all);
        return all;
    }

    public long[] toArray() {
        List<Long> all = boxed().gather();
        long[] array = new long[all.size()];
        Arrays.setAll(array, i -> all.get(i));
        return array;
    }

    public LongStream takeWhile(LongPredicate test) { return new LongStream(boxed().takeWhile(x -> test.test(x))); }
    public LongStream dropWhile(LongPredicate test) { return new LongStream(boxed().dropWhile(x -> test.test(x))); }
    public LongStream peek(LongConsumer action) { return new LongStream(boxed().peek(x -> action.accept(x))); }

    public static LongStream concat(LongStream a, LongStream b) {
        return new LongStream(Stream.<Long>concat(a.boxed(), b.boxed()));
    }

    public LongStream flatMap(LongFunction<? extends LongStream> expand) {
        return boxed().flatMapToLong(x -> expand.apply(x));
    }

    public <R> R collect(Supplier<R> maker, ObjLongConsumer<R> add, BiConsumer<R, R> merge) {
        return boxed().collect(maker, (R all, Long x) -> add.accept(all, x), merge);
    }
}
