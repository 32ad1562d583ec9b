// Inheritance, interfaces, nested classes of every kind, and the order in which classes and objects are initialised.
import java.util.function.*;

public class HostClasses {
    static String log = "";

    static int note(String what, int value) {
        log += what + " ";
        return value;
    }

    interface Named {
        int LOUD = note("Named", 3);
        String name();
        default String greet() { return "I am " + name(); }
        static String twice(Named named) { return named.greet() + "/" + named.greet(); }
    }

    interface Polite extends Named {
        @Override default String greet() { return Named.super.greet() + ", please"; }
    }

    abstract static class Shape implements Named, Comparable<Shape> {
        static int made = note("Shape", 0);
        static final int SIDES = 4;
        int scale = note("scale", 1);
        { note("block", 0); }

        Shape() {
            made++;
            note("Shape():" + area(), 0);
        }

        abstract double area();
        Shape copy() { return this; }
        private String secret() { return "shape"; }
        String reveal() { return secret(); }
        public int compareTo(Shape other) { return Double.compare(area(), other.area()); }
        public String toString() { return name() + " of " + area(); }
    }

    static class Square extends Shape implements Polite {
        static { note("Square", 0); }
        int side = note("side", 2), scale = 10;

        Square() { this(3); note("Square()", 0); }
        Square(int side) { super(); this.side *= side; }
        double area() { return side * side; }
        public String name() { return "square"; }
        @Override Square copy() { return new Square(1); }
        String secret() { return "square"; }
        int scales() { return scale + super.scale + ((Shape) this).scale; }
    }

    int base = 100;

    class Counter {
        int count;
        class Step {
            int take() { return base + ++count + HostClasses.this.base; }
        }
    }

    class Doubler extends Counter {
        Doubler() { count = base / 10; }
    }

    static class Borrowed extends Counter {
        Borrowed(HostClasses outer) { outer.super(); }
    }

    IntSupplier locals(int start) {
        int step = start * 2;
        class Walker {
            int at = start;
            int next() { return at += step + base; }
            Walker fork() { return new Walker(); }
        }
        class Runner extends Walker {
            @Override int next() { return super.next() + fork().next(); }
        }
        Supplier<Walker> maker = () -> new Runner() {
            int calls;
            @Override int next() { return super.next() * 10 + ++calls + step; }
        };
        Walker walker = maker.get();
        return walker::next;
    }

    static class Early {
        final int checked;
        Early(int value) {
            if (value < 0) value = -value;
            this(value, 2);
        }
        Early(int a, int b) { checked = a * b; }
    }

    static class Broken {
        static int value = 1 / note("Broken", 0);
    }

    static int sum(int... values) {
        int sum = 0;
        for (int value : values) sum += value;
        return sum;
    }

    static String pick(long value) { return "long"; }
    static String pick(Integer value) { return "Integer"; }
    static String pick(Object value) { return "Object"; }
    static String pick(char... values) { return "chars" + values.length; }

    void main() {
        System.out.println(Shape.SIDES + " [" + log + "]");
        Square square = new Square();
        System.out.println(log);
        Shape shape = square;
        System.out.println(shape + " " + shape.copy() + " " + shape.reveal() + " " + square.scales() + " " + Shape.made);
        System.out.println(Named.twice(shape) + " " + Named.LOUD);
        Comparable<Shape> comparable = shape;
        System.out.println(comparable.compareTo(square.copy()));

        Counter counter = new Doubler();
        Counter.Step step = counter.new Step();
        System.out.println(step.take() + " " + step.take() + " " + new Borrowed(this).new Step().take());
        IntSupplier walk = locals(5);
        base = 1;
        System.out.println(walk.getAsInt() + " " + walk.getAsInt() + " " + new Early(-4).checked);

        var point = new Object() {
            int x = 3;
            int doubled() { return 2 * x; }
        };
        point.x++;
        System.out.println(point.doubled());

        try {
            System.out.println(Broken.value);
        } catch (ExceptionInInitializerError error) {
            System.out.println("failed: " + error.getCause().getMessage());
        }
        System.out.println(sum() + " " + sum(1) + " " + sum(1, 2, 'a') + " " + sum(new int[] {4, 5}));
        System.out.println(pick(1) + " " + pick(Integer.valueOf(1)) + " " + pick(1f) + " " + pick() + " " + pick('a', 'b'));

        int[][] grid = new int[2][3], ragged = {{1}, {2, 3}, {}};
        long[][][] partial = new long[2][2][];
        int i = 0;
        grid[i++][i++] = ragged[1][--i] + i;
        int[] copy = grid[0].clone();
        copy[1] *= 2;
        System.out.println(grid[0][1] + " " + copy[1] + " " + ragged[2].length + " " + (partial[1][1] == null));
        Object any = new String[] {"a"};
        System.out.println((any instanceof Object[]) + " " + (any instanceof Integer[]) + " " + ((String[]) any)[0]);
    }
}
