package hat.backend.ffi;

import hat.backend.Backend;

public final class OpenCLBackend extends Backend {
    public OpenCLBackend() { super(OPENCL); }
}
