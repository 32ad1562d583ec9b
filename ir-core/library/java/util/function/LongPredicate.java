package java.util.function;

public interface LongPredicate {
    boolean test(long value);

    default LongPredicate negate() { return x -> !test(x); }
    default LongPredicate and(LongPredicate other) { return x -> test(x) && other.test(x); }
    default LongPredicate or(LongPredicate other) { return x -> test(x) || other.test(x); }
}
