package java.nio.file;

/** The name of a file to write. */
public final class Path {
    private final String name;

    private Path(String name) { this.name = name; }

    public static Path of(String first, String... more) {
        return new Path(more.length == 0 ? first : first + "/" + String.join("/", more));
    }

    public String toString() { return name; }
}
