package java.util.function;

public interface IntUnaryOperator {
    int applyAsInt(int value);

    static IntUnaryOperator identity() { return x -> x; }
    default IntUnaryOperator compose(IntUnaryOperator first) { return first.andThen(this); }

    default IntUnaryOperator andThen(IntUnaryOperator next) {
        return x -> next.applyAsInt(applyAsInt(x));
    }
}
