package java.util.concurrent.atomic;

/** Host code has one thread. */
public class AtomicBoolean {
    private boolean value;

    public AtomicBoolean() {}
    public AtomicBoolean(boolean value) { this.value = value; }

    public boolean get() { return value; }
    public void set(boolean newValue) { value = newValue; }
    public String toString() { return String.valueOf(value); }
}
