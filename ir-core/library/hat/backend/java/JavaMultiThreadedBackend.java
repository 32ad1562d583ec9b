package hat.backend.java;

import hat.backend.Backend;

public final class JavaMultiThreadedBackend extends Backend {
    public JavaMultiThreadedBackend() { super(CPU); }
}
