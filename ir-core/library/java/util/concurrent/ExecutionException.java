package java.util.concurrent;

public class ExecutionException extends Exception {
    public ExecutionException(Throwable cause) { super(cause); }
}
