package hat;

import hat.backend.Backend;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import java.util.function.Predicate;
import milliner.Host;
import optkl.ifacemapper.BufferAllocator;

/** Runs compute methods on a device. */
public final class Accelerator implements BufferAllocator {
    public interface Compute extends Consumer<ComputeContext> {}

    public final MethodHandles.Lookup lookup;
    private final int backends;

    public Accelerator(MethodHandles.Lookup lookup) { this(lookup, Backend.CUDA | Backend.OPENCL | Backend.CPU); }
    public Accelerator(MethodHandles.Lookup lookup, Predicate<Backend> choice) { this(lookup, Backend.kinds(choice)); }
    public Accelerator(MethodHandles.Lookup lookup, Backend backend) { this(lookup, backend.kind); }

    private Accelerator(MethodHandles.Lookup lookup, int backends) {
        this.lookup = lookup;
        this.backends = backends;
    }

    public MethodHandles.Lookup lookup() { return lookup; }

    public KernelContext range(NDRange range) { return new KernelContext(range); }

    public void compute(Compute body) {
        Host.useBackends(backends);
        body.accept(new ComputeContext(this));
    }
}
