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
}
