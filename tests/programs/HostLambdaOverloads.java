import java.util.*;
import java.util.function.*;

/** Overloads that only a lambda's shape, parameters or result tell apart, and arguments that their parameter types. */
public class HostLambdaOverloads {
    static String time(Runnable task) { return "Runnable"; }
    static String time(DoubleSupplier task) { return "DoubleSupplier"; }
    static <T> String time(Supplier<T> task) { return "Supplier"; }
    static String time(LongSupplier task) { return "LongSupplier"; }

    static String each(Consumer<String> action) { return "Consumer"; }
    static String each(IntConsumer action) { return "IntConsumer"; }

    static String lazily(Supplier<String> value) { return "taken"; }
    static int count(List<String> names) { return names.size(); }

    public static void main(String[] args) {
        int[] steps = {0};
        System.out.println(time(() -> { while (steps[0] < 3) steps[0]++; }));
        System.out.println(time(() -> { while (true) if (steps[0]++ > 5) break; }));
        System.out.println(time(() -> 1.5f));
        System.out.println(time(() -> steps[0] + 1));
        System.out.println(time(() -> { steps[0]++; return 2L; }));
        System.out.println(time(() -> "text"));
        System.out.println(time(() -> Long.valueOf(1)));
        System.out.println(each((int value) -> {}) + " " + each((String value) -> {}));
        System.out.println(lazily(() -> { for (;;) {} }));
        System.out.println(lazily(() -> { if (steps[0] > 0) throw new Error(); else throw new Error(); }));
        System.out.println(count(steps[0] > 0 ? new ArrayList<>() : List.of()));
        System.out.println(count(switch (steps[0]) { case 1 -> new ArrayList<>(); default -> List.of(); }));
    }
}
