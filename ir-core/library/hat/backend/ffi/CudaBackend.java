package hat.backend.ffi;

import hat.backend.Backend;

public final class CudaBackend extends Backend {
    public CudaBackend() { super(CUDA); }
}
