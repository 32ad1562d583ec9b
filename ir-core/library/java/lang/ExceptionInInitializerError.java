package java.lang;

public class ExceptionInInitializerError extends Error {
    public ExceptionInInitializerError(String message) { super(message); }
    public ExceptionInInitializerError(Throwable cause) { super(null, cause); }
}
