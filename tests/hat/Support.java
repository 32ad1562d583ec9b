// The classes that HAT's tests and examples lean on.
import static hat.test.exceptions.HATAsserts.*;

import hat.examples.common.*;
import hat.test.annotation.HatTest;
import hat.test.exceptions.*;
import hat.types.Float4;
import java.util.List;

public class Support {
    static String failure(Runnable check) {
        try {
            check.run();
        } catch (HATAssertionError | HATExampleException failed) {
            return failed.getMessage();
        }
        throw new IllegalStateException("the check passed");
    }

    @HatTest
    void assertsFail() {
        assertEquals("Expected: 1 != actual: 2", failure(() -> assertEquals((short) 1, (short) 2)));
        assertEquals("Expected: null != actual: null", failure(() -> assertEquals((String) null, null)));
        assertEquals("Expected: 1.0 != actual: 1.5", failure(() -> assertEquals(1, 1.5f, 0.25f)));
        assertEquals("Expected: NaN != actual: NaN", failure(() -> assertEquals(Double.NaN, Double.NaN, 1)));
        assertEquals("Expected: 4.0 != actual: 5.0", failure(() -> assertEquals(Float4.of(1, 2, 3, 4), Float4.of(1, 2, 3, 5), 0.5f)));
        assertEquals("Expected: false != actual: true", failure(() -> assertFalse(true)));
        assertEquals(Float.POSITIVE_INFINITY, 1f / 0, 0);
        assertTrue(new HATExpectedPrecisionError("") instanceof HATTestException);
    }

    @HatTest
    void arguments() {
        String[] given = {"--size=8", "--check", "--iterations=many", "--other"};
        ParseArgs.Options options = new ParseArgs(given).parseWithDefaults(1024, 100);
        assertEquals(new ParseArgs.Options(false, 8, 100, false, true).toString(), options.toString());
    }

    @HatTest
    void statistics() {
        assertEquals(2.5, StatUtils.computeAverage(List.of(100L, 2L, 3L), 1), 0);
        assertEquals(3.34, StatUtils.computeSpeedup(10, 3), 0);
        assertTrue(failure(() -> StatUtils.dumpStatsToCSVFile(List.of(List.of(1L)), List.of(), "never.csv")).contains("header"));
    }
}
