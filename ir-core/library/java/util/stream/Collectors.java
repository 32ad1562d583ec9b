package java.util.stream;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

public final class Collectors {
    public static <T> Collector<T, ?, List<T>> toList() { return toCollection(() -> new ArrayList<T>()); }
    public static <T> Collector<T, ?, Set<T>> toSet() { return toCollection(() -> new HashSet<T>()); }
    public static <T> Collector<T, ?, Long> counting() { return of((Stream<T> all) -> all.count()); }
    public static Collector<CharSequence, ?, String> joining() { return joining(""); }
    public static Collector<CharSequence, ?, String> joining(CharSequence between) { return joining(between, "", ""); }

    public static Collector<CharSequence, ?, String> joining(
            CharSequence between, CharSequence prefix, CharSequence suffix) {
        return of((Stream<CharSequence> all) -> prefix + String.join(between, all.toList()) + suffix);
    }

    public static <T, C extends Collection<T>> Collector<T, ?, C> toCollection(Supplier<C> maker) {
        return of((Stream<T> all) -> {
            C collection = maker.get();
            all.forEach(element -> collection.add(element));
            return collection;
        });
    }

    public static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToInt(value).sum());
    }

    public static <T> Collector<T, ?, Long> summingLong(ToLongFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToLong(value).sum());
    }

    public static <T> Collector<T, ?, Double> summingDouble(ToDoubleFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToDouble(value).sum());
    }

    public static <T> Collector<T, ?, Double> averagingDouble(ToDoubleFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToDouble(value).average().orElse(0));
    }

    public static <T, U, A, R> Collector<T, ?, R> mapping(
            Function<? super T, ? extends U> change, Collector<? super U, A, R> next) {
        return of((Stream<T> all) -> next.collect(all.<U>map(change)));
    }

    public static <T, K, V> Collector<T, ?, Map<K, V>> toMap(
            Function<? super T, ? extends K> key, Function<? super T, ? extends V> value) {
        return of((Stream<T> all) -> {
            Map<K, V> map = new HashMap<K, V>();
            all.forEach(element -> {
                K name = key.apply(element);
                if (map.put(name, value.apply(element)) == null) return;
                throw new IllegalStateException("Duplicate key " + name);
            });
            return map;
        });
    }

    public static <T, K, V> Collector<T, ?, Map<K, V>> toMap(
            Function<? super T, ? extends K> key, Function<? super T, ? extends V> value, BinaryOperator<V> merge) {
        return toMap(key, value, merge, () -> new HashMap<K, V>());
    }

    public static <T, K, V, M extends Map<K, V>> Collector<T, ?, M> toMap(Function<? super T, ? extends K> key,
            Function<? super T, ? extends V> value, BinaryOperator<V> merge, Supplier<M> maker) {
        return of((Stream<T> all) -> {
            M map = maker.get();
            all.forEach(element -> map.merge(key.apply(element), value.apply(element), merge));
            return map;
        });
    }

    public static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<? super T, ? extends K> key) {
        return groupingBy(key, Collectors.<T>toList());
    }

    public static <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(
            Function<? super T, ? extends K> key, Collector<? super T, A, D> next) {
        return groupingBy(key, () -> new HashMap<K, D>(), next);
    }

    public static <T, K, D, A, M extends Map<K, D>> Collector<T, ?, M> groupingBy(
            Function<? super T, ? extends K> key, Supplier<M> maker, Collector<? super T, A, D> next) {
        return of((Stream<T> all) -> {
            M result = maker.get();
            // The map holds each group's list until that is collected, so that its order is as in the JDK.
            Map<K, Object> groups = (Map<K, Object>) result;
            all.forEach(x -> ((List<T>) groups.computeIfAbsent(key.apply(x), name -> new ArrayList<T>())).add(x));
            groups.replaceAll((name, group) -> next.collect(((List<T>) group).stream()));
            return result;
        });
    }

    private static <T, R> Collector<T, Object, R> of(Function<Stream<T>, R> collect) {
        return all -> collect.apply((Stream<T>) all);
    }

    public static <T> Collector<T, ?, IntSummaryStatistics> summarizingInt(ToIntFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToInt(value).summaryStatistics());
    }

    public static <T> Collector<T, ?, Double> averagingInt(ToIntFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToInt(value).average().orElse(0));
    }

    public static <T> Collector<T, ?, LongSummaryStatistics> summarizingLong(ToLongFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToLong(value).summaryStatistics());
    }

    public static <T> Collector<T, ?, Double> averagingLong(ToLongFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToLong(value).average().orElse(0));
    }

    public static <T> Collector<T, ?, DoubleSummaryStatistics> summarizingDouble(ToDoubleFunction<? super T> value) {
        return of((Stream<T> all) -> all.mapToDouble(value).summaryStatistics());
    }

    public static <T> Collector<T, ?, List<T>> toUnmodifiableList() { return of((Stream<T> all) -> all.toList()); }

    public static <T> Collector<T, ?, Optional<T>> minBy(Comparator<? super T> order) {
        return of((Stream<T> all) -> all.min(order));
    }

    public static <T> Collector<T, ?, Optional<T>> maxBy(Comparator<? super T> order) {
        return of((Stream<T> all) -> all.max(order));
    }

    public static <T> Collector<T, ?, T> reducing(T start, BinaryOperator<T> combine) {
        return of((Stream<T> all) -> all.reduce(start, combine));
    }

    public static <T, A, R> Collector<T, ?, R> filtering(Predicate<? super T> test, Collector<? super T, A, R> next) {
        return of((Stream<T> all) -> next.collect(all.filter(test)));
    }

    public static <T, A, R, S> Collector<T, ?, S> collectingAndThen(Collector<T, A, R> first, Function<R, S> finish) {
        return of((Stream<T> all) -> finish.apply(first.collect(all)));
    }

    public static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<? super T> test) {
        return partitioningBy(test, Collectors.<T>toList());
    }

    public static <T, D, A> Collector<T, ?, Map<Boolean, D>> partitioningBy(
            Predicate<? super T> test, Collector<? super T, A, D> next) {
        return of((Stream<T> all) -> {
            List<T> failed = new ArrayList<T>(), passed = new ArrayList<T>();
            all.forEach(x -> (test.test(x) ? passed : failed).add(x));
            return Map.<Boolean, D>of(false, next.collect(failed.stream()), true, next.collect(passed.stream()));
        });
    }
}
