package hat.test.exceptions;

/** The test failed. */
public class HATAssertionError extends HATTestException {
    public HATAssertionError() {}
    public HATAssertionError(String message) { super(message); }
}
