package java.util.concurrent;

import java.util.Random;

public final class ThreadLocalRandom extends Random {
    private static final ThreadLocalRandom INSTANCE = new ThreadLocalRandom();

    public static ThreadLocalRandom current() { return INSTANCE; }
}
