package hat.backend.ffi;

import hat.backend.Backend;

public final class CudaBackend extends Backend {
    public CudaBackend() { super(CUDA); }

    /** HAT's settings, such as `"MINIMIZE_COPIES"`, change no result. */
    public CudaBackend(String settings) { this(); }
}
