package java.lang;

import milliner.Host;

public final class Class<T> {
    private static Class<?>[] instances;

    /** The runtime's number for the class. */
    public final int id;

    private Class(int id) { this.id = id; }

    public static Class<?> withId(int id) {
        if (instances == null || id >= instances.length) {
            Class<?>[] grown = new Class<?>[2 * id + 64];
            if (instances != null) Host.arrayCopy(instances, 0, grown, 0, instances.length);
            instances = grown;
        }
        if (instances[id] == null) instances[id] = new Class<Object>(id);
        return instances[id];
    }

    public String getName() { return String.sharing(Host.className(id)); }
    public String toString() { return "class " + getName(); }

    public String getSimpleName() {
        String name = getName();
        int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1;
        while (start < name.length() && Character.isDigit(name.charAt(start))) start++;
        return name.substring(start);
    }
}
