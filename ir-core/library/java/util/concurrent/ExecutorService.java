package java.util.concurrent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Runs each task as it is submitted. */
public final class ExecutorService implements AutoCloseable {
    ExecutorService() {}

    public void execute(Runnable task) { task.run(); }
    public <T> Future<T> submit(Callable<T> task) { return new Future<T>(task); }
    public void shutdown() {}
    public void close() {}
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException { return true; }

    public Future<?> submit(Runnable task) {
        return new Future<Object>(() -> {
            task.run();
            return null;
        });
    }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        List<Future<T>> outcomes = new ArrayList<Future<T>>();
        for (Callable<T> task : tasks) outcomes.add(new Future<T>(task));
        return outcomes;
    }
}
