package java.util.function;

public interface LongUnaryOperator {
    long applyAsLong(long value);

    static LongUnaryOperator identity() { return x -> x; }
    default LongUnaryOperator compose(LongUnaryOperator first) { return first.andThen(this); }

    default LongUnaryOperator andThen(LongUnaryOperator next) {
        return x -> next.applyAsLong(applyAsLong(x));
    }
}
