package hat.test.exceptions;

import hat.types.Float2;
import hat.types.Float4;

public final class HATAsserts {
    public static void assertTrue(boolean actual) { check(actual, true, actual); }
    public static void assertFalse(boolean actual) { check(!actual, false, actual); }

    public static void assertEquals(long expected, long actual) {
        if (expected != actual) check(false, expected, actual);
    }

    public static void assertEquals(String expected, String actual) {
        check(expected != null && expected.equals(actual), expected, actual);
    }

    public static void assertEquals(float expected, float actual, float delta) {
        if (expected != actual && !(Math.abs(expected - actual) <= delta)) check(false, expected, actual);
    }

    public static void assertEquals(double expected, double actual, double delta) {
        if (expected != actual && !(Math.abs(expected - actual) <= delta)) check(false, expected, actual);
    }

    public static void assertEquals(Float2 expected, Float2 actual, float delta) {
        assertEquals(expected.x(), actual.x(), delta);
        assertEquals(expected.y(), actual.y(), delta);
    }

    public static void assertEquals(Float4 expected, Float4 actual, float delta) {
        assertEquals(expected.x(), actual.x(), delta);
        assertEquals(expected.y(), actual.y(), delta);
        assertEquals(expected.z(), actual.z(), delta);
        assertEquals(expected.w(), actual.w(), delta);
    }

    private static void check(boolean holds, Object expected, Object actual) {
        if (!holds) throw new HATAssertionError("Expected: " + expected + " != actual: " + actual);
    }
}
