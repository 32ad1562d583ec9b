// Every construct of Java 25. The file only has to parse.
package grammar.all;

import java.util.*;
import java.util.List;
import static java.lang.Math.*;
import static java.lang.Math.PI;
import module java.base;

@Marker @Single("a") @Full(a = 1, b = {@Marker, @Single({}),}, c = {,})
public abstract sealed class Grammar<T extends Comparable<? super T> & Cloneable, @Marker U>
        extends Base<T>.Inner<U[]> implements A, B<List<List<T>>> permits Grammar.Open {
    ;
    static final int a = 1, b[] = {1, 2,}, c[][] = {{}, {3}};
    transient volatile Map<String, List<? extends int[]>> map = new HashMap<>();
    int record, sealed, permits, var, module, when, yield;
    static { }
    { }

    <V> Grammar(V v, int @Marker ... rest) throws E, F { int before = 1; <V>this(v); }
    Grammar(Outer outer) { outer.super(); }
    non-sealed static class Open extends Grammar<T, U> { Open(Grammar Grammar.this) { super(null); } }
    native strictfp synchronized <V extends A> V[] old(Grammar<T, U> this, final int x[])[];
    @interface Full { int a() default 1; Marker[] b() default {}; }
    interface Shape { default int sides() { return 0; } private static void help() { } }
    enum Empty { }
    enum Planet implements A { @Marker MERCURY(1) { int f() { return 1; } }, VENUS,; Planet(int... m) { } }
    record Pair<X, Y>(@Marker X x, Y... y) implements A { Pair { assert x != null : "x"; } }

    void statements(Object o) {
        final var i = 0;
        @Marker List<List<int[]>>[] lists, more = null;
        a.b.C.D<E> qualified;
        record Local(int x) { }
        enum Colour { RED }
        interface Callback { }
        abstract class Half { }
        final class Whole { }
        record = yield; sealed++; var = when; yield = 1; yield++; module.call();
        outer: for (int j = 0, k = 1; j < k; j++, k--) { continue outer; }
        for (;;) break;
        for (a = 0, b++; ; ) ;
        for (final var _ : lists) { }
        while (a < b) if (a > b) a--; else if (b > a) b--; else return;
        do a++; while (a < 3);
        synchronized (this) { throw new E(); }
        try (var r = open(); A s = r; this.t; u;) { } catch (final E | F _) { } finally { }
        switch (a) { case 1, 2: case B.C: int z; break; case (3): default: }
        switch (o) {
            case null, default -> { }
            case Pair<A, B>(Pair(var x, _), final int[] y) when x.ready -> use(x);
            case Integer n when (n > 0) -> throw new E();
            case String s when any(c -> c == s) -> a++;
            case A _, B _ when ok -> a++;
            case RED -> run = () -> { };
        }
        int n = switch (a) { case 1: yield (1); case 2: yield -a; case 3: yield ++a; default: yield a; } + 1;
        int.class.toString(); int[].class.toString(); String[].class.toString();
        new Thread() { @Override public void run() { Grammar.this.a++; Grammar.super.run(); } }.start();
    }

    Object[] expressions = {
        void.class, a.b.C.class, this.<T>id(t), Grammar.<T, U>make(), super.a, outer.new Inner<>(1) { },
        new int[3][a][], new @Marker int[][] {{1}}, new a.B<?>[0], new int[] {1}[0], new <T>A(),
        int[]::new, List<String>::size, List<T>[]::new, super::f, A.super::f, a.b::<T>f, A::new,
        () -> { }, x -> y -> x, (x, _) -> x, (final int x, var y, A<B>... z) -> x, (@Marker A x) -> x,
        (A & B) () -> { }, (List<int[]>) o, (int[]) o, (char) +a, (@Marker A) "s", (A) switch (a) { default -> o; },
        o instanceof final List<?> l && !(o instanceof int[]), o instanceof Pair(A x, B y) ? x : null,
        a < b ? c > d : e, a[i]++ - --b.c, a <<= b, a %= b, ~a ^ -1, 'a', '\'', "/* \" */", 1.e3d, 0xAL, true,
        """
        text "block" \
        """.length(),
    };
}
