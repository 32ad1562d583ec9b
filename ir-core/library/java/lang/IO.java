package java.lang;

import milliner.Op;

public final class IO {
    @Op("print") public static void print(Object value) { System.out.print(value); }
    @Op("print newline") public static void println(Object value) { System.out.println(value); }
    @Op("print newline") public static void println() { System.out.println(); }
}
