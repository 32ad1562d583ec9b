package hat.test.exceptions;

public class HATTestException extends RuntimeException {
    public HATTestException() {}
    public HATTestException(String message) { super(message); }
}
