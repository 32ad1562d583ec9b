import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Recursion, virtual calls, boxed numbers in collections, and trees that die young. */
public class CallsAndGarbage {
    sealed interface Tree {
        int size();
    }

    record Leaf() implements Tree {
        public int size() {
            return 1;
        }
    }

    record Fork(Tree left, Tree right) implements Tree {
        public int size() {
            return 1 + left.size() + right.size();
        }
    }

    static Tree grow(int depth) {
        return depth == 0 ? new Leaf() : new Fork(grow(depth - 1), grow(depth - 1));
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int commonest(int seed) {
        List<Integer> values = new ArrayList<>();
        for (int i = 0; i < 50_000; i++) {
            values.add((seed + i * i) % 5003);
        }
        Map<Integer, Integer> counts = new HashMap<>();
        for (int value : values) {
            counts.merge(value, 1, Integer::sum);
        }
        int most = 0;
        for (int count : counts.values()) {
            most = Math.max(most, count);
        }
        return most;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int round = 0; round < 400; round++) {
            sum += grow(16).size() + fibonacci(27 + round % 2) + commonest(round);
        }
        System.out.println(sum);
    }
}
