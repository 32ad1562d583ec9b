package hat.backend;

import hat.backend.ffi.CudaBackend;
import hat.backend.ffi.OpenCLBackend;
import hat.backend.java.JavaMultiThreadedBackend;
import hat.backend.java.JavaSequentialBackend;
import java.util.NoSuchElementException;
import java.util.function.Predicate;

/** A kind of device, under the name that HAT has for it. */
public abstract class Backend {
    public static final int CUDA = 1, OPENCL = 2, CPU = 4;
    public static final Predicate<Backend> FIRST = backend -> true;

    public final int kind;

    protected Backend(int kind) { this.kind = kind; }

    public final String getName() { return getClass().getName(); }

    /** The sum of the kinds that `choice` accepts. */
    public static int kinds(Predicate<Backend> choice) {
        Backend[] all = {
            new CudaBackend(), new OpenCLBackend(), new JavaMultiThreadedBackend(), new JavaSequentialBackend()
        };
        int kinds = 0;
        for (Backend backend : all) {
            if (choice.test(backend)) kinds |= backend.kind;
        }
        if (kinds == 0) throw new NoSuchElementException("the predicate accepts no back end");
        return kinds;
    }
}
