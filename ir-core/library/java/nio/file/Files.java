package java.nio.file;

import java.io.IOException;
import milliner.Host;

/** Writes text, such as a table of timings or a picture in the PPM format. */
public final class Files {
    public static Path writeString(Path path, CharSequence text) throws IOException {
        char[] failure = Host.writeFile(path.toString().toCharArray(), text.toString().toCharArray());
        if (failure != null) throw new IOException(new String(failure));
        return path;
    }

    public static Path write(Path path, Iterable<? extends CharSequence> lines) throws IOException {
        StringBuilder text = new StringBuilder();
        for (CharSequence line : lines) text.append(line).append('\n');
        return writeString(path, text);
    }
}
