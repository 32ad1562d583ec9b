package java.lang;

import java.io.PrintStream;
import java.util.Arrays;
import milliner.Hooks;
import milliner.Host;

public class Throwable {
    private String message;
    private Throwable cause;
    private Throwable[] suppressed;

    public Throwable() {}
    public Throwable(String message) { this.message = message; }
    public Throwable(Throwable cause) { this(cause == null ? null : cause.toString(), cause); }

    public Throwable(String message, Throwable cause) {
        this.message = message;
        this.cause = cause;
    }

    public String getMessage() { return message; }
    public String getLocalizedMessage() { return getMessage(); }
    public Throwable getCause() { return cause; }
    public final Throwable[] getSuppressed() { return suppressed == null ? new Throwable[0] : suppressed; }

    public Throwable initCause(Throwable cause) {
        this.cause = cause;
        return this;
    }

    public final void addSuppressed(Throwable other) {
        suppressed = Arrays.copyOf(getSuppressed(), getSuppressed().length + 1);
        suppressed[suppressed.length - 1] = other;
    }

    public String toString() {
        String text = getLocalizedMessage();
        return text == null ? getClass().getName() : getClass().getName() + ": " + text;
    }

    public void printStackTrace() { printStackTrace(System.err); }

    /** The frames are those that the exception has left, which stop at the method that caught it. */
    public void printStackTrace(PrintStream stream) {
        stream.println((toString() + "\n" + String.sharing(Host.stackTrace(this))).trim() + Hooks.causes(this));
    }
}
