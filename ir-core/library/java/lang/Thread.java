package java.lang;

/** A thread runs to its end inside `start`, which is one of the orders that Java allows. */
public class Thread implements Runnable {
    private final Runnable task;

    public Thread() { this(null); }
    public Thread(Runnable task) { this.task = task; }

    public void start() { run(); }
    public final void join() throws InterruptedException {}
    public final boolean isAlive() { return false; }

    public void run() {
        if (task != null) task.run();
    }

    public static void sleep(long millis) throws InterruptedException {
        for (long start = System.nanoTime(); (System.nanoTime() - start) / 1_000_000 < millis; ) {}
    }
}
