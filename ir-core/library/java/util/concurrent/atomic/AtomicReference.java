package java.util.concurrent.atomic;

import java.util.function.UnaryOperator;

/** Host code has one thread. */
public class AtomicReference<V> {
    private V value;

    public AtomicReference() {}
    public AtomicReference(V value) { this.value = value; }

    public V get() { return value; }
    public void set(V newValue) { value = newValue; }
    public V updateAndGet(UnaryOperator<V> change) { return value = change.apply(value); }
    public String toString() { return String.valueOf(value); }

    public V getAndSet(V newValue) {
        V old = value;
        value = newValue;
        return old;
    }

    public boolean compareAndSet(V expected, V newValue) {
        if (value != expected) return false;
        value = newValue;
        return true;
    }
}
