package hat.test.exceptions;

/** The test missed its tolerance, which does not fail a run. */
public class HATExpectedPrecisionError extends HATTestException {
    public HATExpectedPrecisionError() {}
    public HATExpectedPrecisionError(String message) { super(message); }
}
