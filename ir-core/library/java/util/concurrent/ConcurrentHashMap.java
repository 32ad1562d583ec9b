package java.util.concurrent;

import java.util.HashMap;

/** Host code has one thread. */
public class ConcurrentHashMap<K, V> extends HashMap<K, V> {}
