package java.util.concurrent;

/** The outcome of a task, which has run already. */
public final class Future<V> {
    private V value;
    private Throwable failure;

    Future(Callable<V> task) {
        try {
            value = task.call();
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }

    public boolean isDone() { return true; }

    public V get() throws InterruptedException, ExecutionException {
        if (failure != null) throw new ExecutionException(failure);
        return value;
    }
}
