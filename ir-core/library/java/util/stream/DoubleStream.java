package java.util.stream;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;

public final class DoubleStream {
    private final Stream<Double> boxed;

    DoubleStream(Stream<Double> boxed) { this.boxed = boxed; }

    public Stream<Double> boxed() { return boxed; }
    public DoubleStream filter(DoublePredicate test) { return new DoubleStream(boxed.filter(x -> test.test(x))); }
    public DoubleStream map(DoubleUnaryOperator change) { return boxed.mapToDouble(x -> change.applyAsDouble(x)); }
    public <R> Stream<R> mapToObj(DoubleFunction<? extends R> change) { return boxed.map(x -> change.apply(x)); }
    public void forEach(DoubleConsumer action) { boxed.forEach(x -> action.accept(x)); }
    public boolean allMatch(DoublePredicate test) { return boxed.allMatch(x -> test.test(x)); }
    public IntStream mapToInt(DoubleToIntFunction f) { return boxed().mapToInt(x -> f.applyAsInt(x)); }
    public LongStream mapToLong(DoubleToLongFunction f) { return boxed().mapToLong(x -> f.applyAsLong(x)); }

    public static DoubleStream of(double... elements) { return Arrays.stream(elements); }
    public static DoubleStream empty() { return of(); }
    public static DoubleStream iterate(double seed, DoubleUnaryOperator next) { return iterate(seed, x -> true, next); }

    public static DoubleStream iterate(double seed, DoublePredicate more, DoubleUnaryOperator next) {
        return new DoubleStream(Stream.<Double>iterate(seed, x -> more.test(x), x -> next.applyAsDouble(x)));
    }

    public static DoubleStream generate(DoubleSupplier next) {
        return new DoubleStream(Stream.<Double>generate(() -> next.getAsDouble()));
    }

    public DoubleStream parallel() { return this; }
    public DoubleStream sequential() { return this; }
    public DoubleStream limit(long count) { return new DoubleStream(boxed().limit(count)); }
    public DoubleStream skip(long count) { return new DoubleStream(boxed().skip(count)); }
    public DoubleStream sorted() { return new DoubleStream(boxed().sorted()); }
    public DoubleStream distinct() { return new DoubleStream(boxed().distinct()); }
    public void forEachOrdered(DoubleConsumer action) { forEach(action); }
    public boolean noneMatch(DoublePredicate test) { return allMatch(x -> !test.test(x)); }
    public boolean anyMatch(DoublePredicate test) { return !noneMatch(test); }
    public long count() { return boxed().count(); }
    public OptionalDouble findFirst() { return new OptionalDouble(boxed().findFirst()); }
    public OptionalDouble findAny() { return findFirst(); }
    public OptionalDouble min() { return reduce((a, b) -> Math.min(a, b)); }
    public OptionalDouble max() { return reduce((a, b) -> Math.max(a, b)); }
    public double sum() { return summaryStatistics().getSum(); }

    public OptionalDouble reduce(DoubleBinaryOperator combine) {
        return new OptionalDouble(boxed().reduce((a, b) -> combine.applyAsDouble(a, b)));
    }

    public double reduce(double start, DoubleBinaryOperator combine) {
        double[] total = {start};
        forEach(x -> total[0] = combine.applyAsDouble(total[0], x));
        return total[0];
    }

    public OptionalDouble average() {
        DoubleSummaryStatistics all = summaryStatistics();
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    public DoubleSummaryStatistics summaryStatistics() {
        DoubleSummaryStatistics all = new DoubleSummaryStatistics();
        forEach(all);
        return all;
    }

    public double[] toArray() {
        List<Double> all = boxed().gather();
        double[] array = new double[all.size()];
        Arrays.setAll(array, i -> all.get(i));
        return array;
    }

    public DoubleStream takeWhile(DoublePredicate test) { return new DoubleStream(boxed().takeWhile(x -> test.test(x))); }
    public DoubleStream dropWhile(DoublePredicate test) { return new DoubleStream(boxed().dropWhile(x -> test.test(x))); }
    public DoubleStream peek(DoubleConsumer action) { return new DoubleStream(boxed().peek(x -> action.accept(x))); }

    public static DoubleStream concat(DoubleStream a, DoubleStream b) {
        return new DoubleStream(Stream.<Double>concat(a.boxed(), b.boxed()));
    }

    public DoubleStream flatMap(DoubleFunction<? extends DoubleStream> expand) {
        return boxed().flatMapToDouble(x -> expand.apply(x));
    }

    public <R> R collect(Supplier<R> maker, ObjDoubleConsumer<R> add, BiConsumer<R, R> merge) {
        return boxed().collect(maker, (R all, Double x) -> add.accept(all, x), merge);
    }
}
