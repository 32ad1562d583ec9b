package hat.test.exceptions;

/** The test needs something that is not supported. */
public class HATExpectedFailureException extends HATTestException {
    public HATExpectedFailureException() {}
    public HATExpectedFailureException(String message) { super(message); }
}
