package java.util.concurrent;

public final class Executors {
    public static ExecutorService newFixedThreadPool(int threads) { return new ExecutorService(); }
    public static ExecutorService newCachedThreadPool() { return new ExecutorService(); }
    public static ExecutorService newSingleThreadExecutor() { return new ExecutorService(); }
    public static ExecutorService newVirtualThreadPerTaskExecutor() { return new ExecutorService(); }
}
