// Records, enums, sealed types, patterns and every form of switch in host code.
public class HostRecordsAndPatterns {
    sealed interface Term permits Literal, Sum, Negated, Unit {}
    record Literal(int value) implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Negated(Term inner) implements Term {}
    enum Unit implements Term { ZERO, ONE }

    record Range(int low, double high, String... tags) {
        static int made;
        Range {
            if (low > high) throw new IllegalArgumentException("empty: " + low);
            low = Math.max(low, 0);
            made++;
        }
        Range() { this(-1, 2); }
        public int low() { return low + 100; }
    }

    record Pair<A, B>(A first, B second) {}

    enum Operator {
        PLUS("+") { int apply(int a, int b) { return a + b; } },
        TIMES("*") {
            int apply(int a, int b) { return a * b; }
            @Override public String toString() { return "times"; }
        };

        static final Operator LAST = values()[values().length - 1];
        final String symbol;

        Operator(String symbol) { this.symbol = symbol + ordinal() + name(); }
        abstract int apply(int a, int b);
    }

    static int evaluate(Term term) {
        return switch (term) {
            case Literal(int value) when value > 100 -> 100;
            case Literal literal -> literal.value();
            case Sum(Literal(var a), Negated(Literal(var b))) -> 1000 + a - b;
            case Sum(Term left, Term right) -> evaluate(left) + evaluate(right);
            case Negated(var inner) -> -evaluate(inner);
            case Unit.ZERO -> 0;
            case Unit.ONE -> 1;
        };
    }

    static String describe(Object value) {
        if (!(value instanceof Comparable<?>)) return value instanceof int[] ints && ints.length > 0 ? "ints" + ints[0] : "other";
        if (!(value instanceof Number number)) {
            return switch (value) {
                case String text when text.isEmpty() -> "empty";
                case String text -> "text " + text;
                case Character _, Boolean _ -> "small";
                default -> "comparable";
            };
        }
        return "number " + number.intValue();
    }

    static final String PREFIX = "b" + 1;

    static int words(String word) {
        int score = 0;
        switch (word) {
            case "Aa": score += 1;
            case "BB": score += 10; break;
            case PREFIX + 'x': return 7;
            case null: score = -1; break;
            default: score = 99;
        }
        return score;
    }

    public static void main(String[] args) {
        Term term = new Sum(new Sum(new Literal(5), new Negated(new Literal(2))), new Sum(new Literal(500), Unit.ONE));
        System.out.println(term + " = " + evaluate(term));
        System.out.println(new Literal(3).equals(new Literal(3)) + " " + new Literal(3).equals(null) + " " + new Pair<>(1, "a").hashCode());
        System.out.println(new Range().low() + " " + new Range(1, 2.5, "a", "b").tags().length + " " + Range.made);
        try {
            new Range(3, 1);
        } catch (IllegalArgumentException refused) {
            System.out.println(refused.getMessage());
        }
        var pair = new Pair<>("key", new Pair<>(2.5, 'c'));
        if (pair instanceof Pair(var key, Pair(var number, var letter))) System.out.println(key.length() + number + letter);

        for (Operator operator : Operator.values()) {
            String kind = switch (operator) { case PLUS -> "sum"; case TIMES -> "product"; };
            System.out.println(operator + " " + operator.symbol + " " + operator.apply(6, 7) + " " + kind);
        }
        System.out.println((Operator.valueOf("TIMES") == Operator.LAST) + " " + Operator.PLUS.compareTo(Operator.LAST));
        try {
            Unit.valueOf("TWO");
        } catch (IllegalArgumentException refused) {
            System.out.println(refused.getMessage());
        }
        for (Object value : new Object[] {"", "x", 'c', 3.9, 7L, new int[] {4}, null, Unit.ONE}) System.out.println(describe(value));
        System.out.println(words("Aa") + " " + words("BB") + " " + words("b1x") + " " + words(null) + " " + words("?"));
        try {
            evaluate(null);
        } catch (NullPointerException refused) {
            System.out.println("no term");
        }

        Integer boxed = 2;
        var mixed = switch (boxed) { case 1 -> 1; case 2 -> { long wide = boxed++; yield wide; } default -> 'c'; };
        System.out.println(mixed + " " + boxed + " " + (args.length == 0 ? boxed : 1.5) + " " + (args.length == 0 ? 'a' : 0));
        Character letter = 'a';
        letter++;
        Byte small = 3;
        String text = null;
        text += letter + small + "" + letter + 1.0f + null + new char[0].length;
        short wraps = 32767;
        wraps += 1.5;
        System.out.println(text + " " + wraps + " " + ("a" + 1 == "a1") + " " + (int) (Object) 4 + " " + (long) boxed);
    }
}
