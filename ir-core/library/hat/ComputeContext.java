package hat;

import milliner.Dispatch;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.BufferAllocator;

/** Launches kernels. */
public final class ComputeContext implements BufferAllocator {
    @Dispatch("items") public interface Kernel { void run(); }
    @Dispatch("items") public interface KernelWithContext { void accept(KernelContext context); }
    @Dispatch("tiles") public interface TileKernel { void run(); }
    @Dispatch("tiles") public interface TileKernelWithContext { void accept(TileContext context); }

    public final Accelerator accelerator;

    ComputeContext(Accelerator accelerator) { this.accelerator = accelerator; }

    public Accelerator accelerator() { return accelerator; }

    public void dispatchKernel(NDRange range, Kernel kernel) {
        range.select();
        kernel.run();
    }

    public void dispatchKernel(NDRange range, KernelWithContext kernel) {
        range.select();
        kernel.accept(null);
    }

    public void dispatchKernel(int x, KernelWithContext kernel) { dispatchKernel(NDRange.of1D(x), kernel); }
    public void dispatchKernel(int x, int y, KernelWithContext kernel) { dispatchKernel(NDRange.of2D(x, y), kernel); }

    public void dispatchKernel(int x, int y, int z, KernelWithContext kernel) {
        dispatchKernel(NDRange.of3D(x, y, z), kernel);
    }

    public void dispatchTile(NDRange range, TileKernel kernel) {
        range.select();
        kernel.run();
    }

    public void dispatchTile(NDRange range, TileKernelWithContext kernel) {
        range.select();
        kernel.accept(null);
    }

    /** Has nothing to do: the host fetches a buffer whenever it reads one. */
    public void copyOutOnExit(Buffer... buffers) {}
}
