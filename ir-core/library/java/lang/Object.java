package java.lang;

import milliner.Host;

public class Object {
    public Object() {}

    public boolean equals(Object other) { return this == other; }
    public int hashCode() { return Host.identityHash(this); }
    public String toString() { return getClass().getName() + "@" + Integer.toHexString(hashCode()); }
    public final Class<?> getClass() { return Class.withId(Host.classOf(this)); }

    protected Object clone() throws CloneNotSupportedException {
        if (!(this instanceof Cloneable)) throw new CloneNotSupportedException(getClass().getName());
        return Host.copy(this);
    }

    /** Host code has one thread, so no other is waiting, and none could end a wait. */
    public final void notify() {}
    public final void notifyAll() {}
    public final void wait(long millis) throws InterruptedException { Thread.sleep(millis); }

    public final void wait() throws InterruptedException {
        throw new UnsupportedOperationException("host code has one thread, so this wait would never end");
    }
}
