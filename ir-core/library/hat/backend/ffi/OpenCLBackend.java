package hat.backend.ffi;

import hat.backend.Backend;

public final class OpenCLBackend extends Backend {
    public OpenCLBackend() { super(OPENCL); }

    /** HAT's settings, such as `"MINIMIZE_COPIES"`, change no result. */
    public OpenCLBackend(String settings) { this(); }
}
