// Generic classes and methods, inference, lambdas and method references.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class HostGenerics {
    record Person(String name, int age, List<String> pets) {}

    static class Box<T> implements Iterable<T> {
        T value;
        Box(T value) { this.value = value; }
        <R> Box<R> map(Function<? super T, ? extends R> function) { return new Box<>(function.apply(value)); }
        <R> Box<R> twice(Function<T, R> first, UnaryOperator<R> second) { return map(first).map(second); }
        public Iterator<T> iterator() {
            return new Iterator<>() {
                boolean done;
                public boolean hasNext() { return !done; }
                public T next() { done = true; return value; }
            };
        }
    }

    static class Tree<K extends Comparable<K>> {
        class Node { K key; Node left, right; }
        Node root;
        void add(K key) { root = add(root, key); }
        Node add(Node node, K key) {
            if (node == null) { node = new Node(); node.key = key; }
            else if (key.compareTo(node.key) < 0) node.left = add(node.left, key);
            else node.right = add(node.right, key);
            return node;
        }
    }

    static <T extends Comparable<? super T>> T largest(Collection<? extends T> values) {
        T best = null;
        for (T value : values) if (best == null || value.compareTo(best) > 0) best = value;
        return best;
    }

    static <T extends Number & Comparable<T>> double clamp(T value, T limit) { return (value.compareTo(limit) > 0 ? limit : value).doubleValue(); }
    static double total(List<? extends Number> numbers) { return numbers.stream().mapToDouble(Number::doubleValue).sum(); }
    static void fill(List<? super Integer> sink) { sink.add(1); }
    @SafeVarargs static <T> T last(T... values) { return values[values.length - 1]; }
    static <T> T run(Supplier<T> supplier) { return supplier.get(); }
    static String run(Runnable runnable) { runnable.run(); return "ran"; }
    static <A, B, C> Function<A, C> compose(Function<A, B> f, Function<B, C> g) { return a -> g.apply(f.apply(a)); }

    public static void main(String[] args) {
        Box<Integer> box = new Box<>("four").map(String::length).twice(n -> n * 2, n -> n + 1);
        box.value += 5;
        box.value++;
        for (int value : box) System.out.println(value);
        Tree<String> tree = new Tree<>();
        for (var word : "m c x a".split(" ")) tree.add(word);
        System.out.println(tree.root.left.key.length() + tree.root.left.left.key);

        List<Person> people = new ArrayList<>(List.of(
                new Person("Ann", 31, List.of("cat", "dog")), new Person("Bo", 25, List.of()), new Person("Cy", 31, List.of("eel"))));
        people.sort(Comparator.comparing(Person::age).reversed().thenComparing(Person::name));
        System.out.println(people.stream().map(Person::name).collect(Collectors.joining(",")));
        people.sort(Comparator.comparingInt(p -> p.name().length()));
        people.sort(Comparator.comparing((Person p) -> p.pets().size()).thenComparing(p -> p.name(), Comparator.reverseOrder()));
        System.out.println(people.get(0));
        Map<Integer, List<String>> byAge = people.stream()
                .collect(Collectors.groupingBy(Person::age, TreeMap::new, Collectors.mapping(p -> p.name().toUpperCase(), Collectors.toList())));
        byAge.forEach((age, names) -> System.out.println(age + 1 + " " + names.get(0).charAt(0)));
        var counts = people.stream().flatMap(p -> p.pets().stream()).collect(Collectors.groupingBy(String::length, Collectors.counting()));
        System.out.println(counts.get(3) * 2);
        var ages = people.stream().collect(Collectors.toMap(Person::name, Person::age));
        System.out.println(ages.get("Bo") + ages.entrySet().stream().max(Map.Entry.comparingByKey()).get().getValue());
        System.out.println(ages.entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed()).map(e -> e.getValue() - 1).toList());
        System.out.println(people.stream().map(Person::age).reduce(0, Integer::sum) + people.stream().map(Person::name).toArray(String[]::new)[0]);
        System.out.println(IntStream.range(0, 4).mapToObj(i -> new int[] {i, i * i}).map(pair -> pair[1]).collect(Collectors.toCollection(TreeSet::new)).last() + 1);

        Map<String, List<Integer>> lists = new HashMap<>();
        lists.computeIfAbsent("a", _ -> new ArrayList<>()).add(7);
        lists.get("a").add(0);
        lists.get("a").remove(Integer.valueOf(7));
        System.out.println(lists + " " + lists.getOrDefault("b", List.of()).size());
        List<Number> numbers = new ArrayList<>(Arrays.asList(1.5, 2L));
        fill(numbers);
        System.out.println(total(numbers) + " " + total(List.of(1, 2.5)) + " " + largest(List.of("b", "c")).length() + " " + clamp(5, 3));
        long wide = last(1, 2, 3);
        System.out.println(wide + last("x", "y").toUpperCase() + run(() -> 5) + run(() -> { System.out.print(""); }));
        System.out.println(compose((String s) -> s.length(), n -> n * 1.5).apply("ab"));
        System.out.println(Optional.of("text").map(s -> s.length() > 2 ? s : null).filter(s -> !s.isEmpty()).map(StringBuilder::new).map(b -> b.reverse()).orElseThrow());

        Function<Integer, Function<Integer, Integer>> adder = a -> b -> a + b;
        BiFunction<String, Integer, Character> at = String::charAt;
        Supplier<List<String>> maker = ArrayList::new;
        IntBinaryOperator operator = args.length > 0 ? Math::min : (a, b) -> a * b;
        System.out.println(adder.apply(1).andThen(adder.apply(10)).apply(100) + " " + at.apply("abc", 1) + maker.get() + operator.applyAsInt(3, 4));

        List raw = new ArrayList<String>();
        raw.add(1);
        List<String> polluted = raw;
        Object harmless = polluted.get(0);
        try {
            polluted.forEach(text -> System.out.println(text.length()));
        } catch (ClassCastException caught) {
            System.out.println("polluted by " + harmless);
        }
    }
}
