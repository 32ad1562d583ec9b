import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.random.RandomGenerator;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.CRC32;

/** What programs use around a kernel: generators, checksums, timers, thread pools and the rest of the collections. */
public class HostUtilities {
    enum Level { LOW, MIDDLE, HIGH }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    public static void main(String[] args) throws Exception {
        generators();
        numbers();
        text();
        collections();
        streams();
        threads();
        inference();
    }

    static void generators() {
        for (RandomGenerator random : List.<RandomGenerator>of(new SplittableRandom(7), new Random(7))) {
            show(random.nextInt(), random.nextInt(10), random.nextInt(64), random.nextInt(-5, 6), random.nextLong());
            show(random.nextLong(1000), random.nextFloat(), random.nextDouble(), random.nextBoolean());
            show(random.nextFloat(2, 3), random.nextDouble(5), random.ints(3, 0, 9).toArray(), random.longs(2, 0, 99).sum());
        }
    }

    static void numbers() {
        for (double x : new double[] {5, 7, -7.5, 0.1, -0.0, 1e300, Double.POSITIVE_INFINITY}) {
            show(Math.IEEEremainder(x, 2), Math.IEEEremainder(3, x), Math.scalb(x, -1070), Math.nextAfter(x, 1));
        }
        show(Math.unsignedMultiplyHigh(-1, -3), Integer.parseUnsignedInt("ffffffff", 16), Math.absExact(-4L));
        for (long nanos : new long[] {0, 1500, 10_000_000_000L, -250_000_000, 3_660_000_000_000L}) {
            show(Duration.ofNanos(nanos), Duration.ofNanos(nanos).toMillis());
        }
        Instant start = Instant.now();
        show(Duration.between(start, Instant.now()).isNegative(), TimeUnit.HOURS.toMinutes(2));
    }

    static void text() {
        String mixed = "aé€😀";
        CRC32 checksum = new CRC32();
        checksum.update(mixed.getBytes(StandardCharsets.UTF_8));
        show(checksum.getValue(), HexFormat.of().formatHex(mixed.getBytes(StandardCharsets.ISO_8859_1)));
        show(mixed.codePoints().toArray(), "a.b.c".lastIndexOf('.', 2), " x\ny".indent(2), "  x\n y".indent(-1));
        show("Größe ≈ 3 µs, ΟΔΟΣ".toLowerCase(), "привет, ß".toUpperCase(), Character.toUpperCase('ß'), Character.toLowerCase('Ж'));
        show("a1_π≈字é×".chars().map(c -> Character.isLetter(c) ? 1 : 0).toArray());
        Matcher matcher = Pattern.compile("--(\\w+)(=(\\d+))?").matcher("--size=12 --check");
        while (matcher.find()) show(matcher.group(1), matcher.group(3), matcher.start(), matcher.end());
        show(new StringJoiner(",").setEmptyValue("none"), new StringBuilder().append("hello", 1, 3));
    }

    static void collections() {
        BitSet bits = new BitSet();
        bits.set(60, 70);
        bits.flip(64);
        show(bits, bits.cardinality(), bits.length(), bits.nextSetBit(64), bits.nextClearBit(65), bits.hashCode());
        Stack<Integer> stack = new Stack<>();
        List.of(1, 2, 3, 4).forEach(stack::push);
        Collections.rotate(stack, -1);
        show(stack.pop(), stack, EnumSet.of(Level.HIGH, Level.LOW));
        TreeSet<Integer> sorted = new TreeSet<>(List.of(10, 20, 30));
        show(sorted.higher(20), sorted.lower(20), sorted.lower(5), sorted.higher(25), sorted.pollFirst(), sorted);
        int[] sums = {1, 2, 3};
        Arrays.parallelPrefix(sums, Integer::sum);
        show(sums, Arrays.mismatch(sums, new int[] {1, 3}), Arrays.compare(sums, new int[] {1, 4}), Arrays.mismatch(sums, sums));
        String[] names = {"b", null, "a"};
        Arrays.sort(names, Comparator.nullsLast(Comparator.<String>naturalOrder()));
        show(names, Objects.deepEquals(sums, sums.clone()));
    }

    static void streams() {
        List<String> words = List.of("one", "three", "five", "six");
        show(words.stream().collect(Collectors.partitioningBy(word -> word.length() > 3)));
        show(words.stream().collect(Collectors.toMap(String::length, word -> word, String::concat, TreeMap::new)));
        show(words.stream().collect(Collectors.averagingInt(String::length)), words.stream().flatMapToInt(String::chars).sum());
        String last = words.stream().collect(Collectors.collectingAndThen(Collectors.maxBy(String::compareTo), Optional::get));
        show(last);
        IntPredicate small = x -> x < 3;
        show(IntStream.concat(IntStream.range(0, 0), IntStream.range(0, 9)).dropWhile(small).takeWhile(x -> x < 6).toArray());
        show(IntStream.of().sum(), LongStream.empty().count(), DoubleStream.of().max(), Arrays.stream(new int[0]).count());
        show("abc".chars().collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append));
        try (Stream<String> stream = Stream.ofNullable(null)) {
            show(stream.findFirst().or(() -> Optional.of("other")), IntUnaryOperator.identity().andThen(x -> x + 1).applyAsInt(1));
        }
    }

    record Key(int length) {
        Key(String word) { this(word.length()); }
    }

    static String time(Runnable action) { return "no value"; }
    static <T> String time(Supplier<T> action) { return "value " + action.get(); }
    static <T> T stored(Object value) { return (T) value; }

    static void inference() {
        List<Integer> list = new ArrayList<>();
        show(time(() -> show(1)), time(() -> list.clear()), time(() -> list.add(1)), time(() -> System.out.println(2)));
        int count = stored(3);
        long wide = Objects.requireNonNull(4);
        int groups = Stream.of("a", "b", "cd").collect(Collectors.collectingAndThen(Collectors.groupingBy(Key::new), Map::size));
        show(count, wide, groups);
    }

    static void threads() throws InterruptedException {
        LongAdder total = new LongAdder();
        AtomicInteger highest = new AtomicInteger();
        Thread[] workers = new Thread[3];
        for (int i = 0; i < workers.length; i++) {
            int share = i + 1;
            workers[i] = new Thread(() -> total.add(share));
            workers[i].start();
        }
        for (Thread worker : workers) worker.join();
        try (ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            pool.submit(() -> { highest.updateAndGet(old -> Math.max(old, 4)); }).get();
            pool.submit(() -> total.add(10)).get();
            pool.submit(() -> List.of(1, 2).stream().forEach(total::add)).get();
            show(total.sum(), highest.compareAndSet(4, 5), pool.submit(() -> 6 * 7).get());
            pool.submit(() -> 1 / (highest.get() - 5)).get();
        } catch (ExecutionException failed) {
            show(failed.getMessage());
        }
    }
}
