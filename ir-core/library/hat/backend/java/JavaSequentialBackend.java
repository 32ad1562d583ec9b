package hat.backend.java;

import hat.backend.Backend;

public final class JavaSequentialBackend extends Backend {
    public JavaSequentialBackend() { super(CPU); }
}
