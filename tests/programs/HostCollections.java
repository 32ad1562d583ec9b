import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.*;
import java.util.stream.*;

/** Lists, maps, sets, arrays and streams. */
public class HostCollections {
    enum Kind { SMALL, LARGE }

    record Run(String name, Kind kind, long nanos) {}

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static void fails(Runnable action) {
        try {
            action.run();
            show("no exception");
        } catch (RuntimeException e) {
            show(e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) {
        lists();
        maps();
        arrays();
        streams();
    }

    static void lists() {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 20; i++) list.add(i % 3 == 0 ? 0 : list.size(), i * 7 % 11);
        list.remove(2);
        list.remove(Integer.valueOf(10));
        list.subList(3, 6).clear();
        show(list, list.indexOf(0), list.getLast(), list.reversed(), list.hashCode(), Collections.max(list));
        list.removeIf(x -> x % 2 == 0);
        list.replaceAll(x -> x + 1);
        list.sort(Comparator.reverseOrder());
        show(list, list.equals(List.copyOf(list)), list.containsAll(List.of(2, 4)), list.toArray(new Integer[0]));
        Collections.shuffle(list, new Random(3));
        show(list, Collections.nCopies(2, "x"), Collections.frequency(list, 2));
        fails(() -> List.of(1).add(2));
        fails(() -> list.get(99));
        fails(() -> new ArrayList<String>().getFirst());
        fails(() -> { for (Integer x : list) list.add(x); });

        List<List<Long>> table = List.of(new ArrayList<>(), new LinkedList<>());
        table.forEach(column -> column.add(5L));
        Deque<String> stack = new ArrayDeque<>(List.of("b"));
        stack.push("a");
        stack.offer("c");
        show(table, stack.toString(), stack.pop(), stack.pollLast(), stack.poll(), stack.peek());
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        heap.addAll(List.of(5, 1, 9, 3, 7, 2));
        show(heap.toString(), heap.poll(), heap.poll(), heap.toString());
    }

    static void maps() {
        Map<String, Integer> put = new HashMap<>(), merged = new HashMap<>(), linked = new LinkedHashMap<>();
        for (int i = 0; i < 40; i++) {
            String key = "k" + i * i % 53 + (char) ('a' + i % 5);
            put.put(key, i);
            merged.merge(key.substring(1, 3), 1, Integer::sum);
            if (i % 7 == 0) linked.putIfAbsent(key, i);
        }
        put.values().removeIf(value -> value % 3 == 0);
        show(put);
        show(merged, merged.getOrDefault("none", -1), merged.hashCode());
        show(linked, new HashMap<>(linked), new TreeMap<>(linked), linked.equals(new TreeMap<>(linked)));
        show(new HashSet<>(linked.values()), new TreeSet<>(linked.keySet()).first(), new LinkedHashSet<>(List.of(3, 1, 3)));
        Map<Kind, List<String>> groups = new EnumMap<>(Kind.class);
        groups.computeIfAbsent(Kind.LARGE, kind -> new ArrayList<>()).add("x");
        groups.computeIfAbsent(Kind.SMALL, kind -> new ArrayList<>()).add("y");
        for (Map.Entry<Kind, List<String>> entry : groups.entrySet()) show(entry.getKey(), entry.getValue());
        TreeMap<Integer, String> sorted = new TreeMap<>(Map.of(10, "a", 20, "b"));
        show(sorted.floorKey(15), sorted.ceilingKey(21), sorted.lastEntry(), Set.of(1, 2).equals(Set.of(2, 1)));
        fails(() -> Map.of(1, 2).put(3, 4));
    }

    static void arrays() {
        float[] floats = {2f, Float.NaN, -0f, 0f, -7.5f};
        Arrays.sort(floats);
        int[] ints = new int[9];
        Arrays.setAll(ints, i -> i * 5 % 7);
        Arrays.sort(ints, 1, 8);
        System.arraycopy(ints, 0, ints, 2, 5);
        show(floats, ints, Arrays.binarySearch(floats, 1f), Arrays.hashCode(ints), Arrays.equals(floats, floats.clone()));
        byte[][] grid = {{1, 2}, {}, null};
        String[] words = {"ccc", "a", "bb", "b"};
        Arrays.sort(words, Comparator.comparingInt(String::length));
        show(grid, words, Arrays.copyOf(words, 5), Arrays.copyOfRange(ints, 7, 11), Arrays.deepEquals(grid, grid.clone()));
        fails(() -> System.arraycopy(ints, 5, ints, 0, 5));
        fails(() -> System.arraycopy(ints, 0, floats, 0, 1));
    }

    static void streams() {
        AtomicInteger calls = new AtomicInteger();
        IntStream.range(0, 4).parallel().forEach(i -> IntStream.rangeClosed(1, i).forEach(j -> calls.addAndGet(j)));
        show(calls.get(), IntStream.range(0, 10).filter(i -> i % 2 == 1).map(i -> i * i).sum(), IntStream.empty().max());
        show(IntStream.iterate(1, i -> 2 * i).skip(2).limit(4).toArray(), LongStream.rangeClosed(1, 20).reduce(1, (a, b) -> a * b));
        show(IntStream.of(3, 1, 3).distinct().sorted().boxed().toList(), IntStream.range(0, 5).summaryStatistics());
        show(DoubleStream.generate(() -> 0.1).limit(10).sum(), Arrays.stream(new double[] {1, 2}).average());

        List<Run> runs = List.of(new Run("b", Kind.LARGE, 30), new Run("a", Kind.SMALL, 30), new Run("c", Kind.SMALL, 9));
        show(runs.stream().mapToLong(Run::nanos).average().getAsDouble(), runs.stream().anyMatch(run -> run.nanos() < 10));
        show(runs.stream().sorted(Comparator.comparingLong(Run::nanos).reversed().thenComparing(Run::name)).toList());
        show(runs.stream().map(Run::name).collect(Collectors.joining(", ", "<", ">")));
        show(runs.stream().collect(Collectors.groupingBy(Run::nanos, Collectors.counting())));
        show(runs.stream().collect(Collectors.toMap(Run::name, Run::kind)));
        List<Long> times = runs.stream().map(Run::nanos).collect(Collectors.toList());
        show(times.stream().skip(1).reduce(0L, Long::sum).doubleValue(), TimeUnit.NANOSECONDS.toMicros(123456));
        show(Stream.of("ab", "cd").flatMap(s -> Stream.of(s.split(""))).takeWhile(s -> !s.equals("d")).toArray(String[]::new));
        Optional<Run> fastest = runs.stream().min(Comparator.comparing(Run::nanos));
        show(fastest.map(Run::name).orElse("none"), fastest.filter(run -> run.kind() == Kind.LARGE), fastest.get());
        fails(() -> Optional.empty().get());

        Function<Integer, Integer> twice = x -> 2 * x;
        Predicate<String> empty = String::isEmpty;
        show(twice.andThen(x -> x + 1).apply(4), empty.negate().test(""), Objects.hash(1, "a", null));
    }
}
