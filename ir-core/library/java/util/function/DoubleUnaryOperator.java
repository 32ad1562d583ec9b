package java.util.function;

public interface DoubleUnaryOperator {
    double applyAsDouble(double value);

    static DoubleUnaryOperator identity() { return x -> x; }
    default DoubleUnaryOperator compose(DoubleUnaryOperator first) { return first.andThen(this); }

    default DoubleUnaryOperator andThen(DoubleUnaryOperator next) {
        return x -> next.applyAsDouble(applyAsDouble(x));
    }
}
