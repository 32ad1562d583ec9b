package hat.examples.common;

public class HATExampleException extends RuntimeException {
    public HATExampleException() {}
    public HATExampleException(String message) { super(message); }
}
