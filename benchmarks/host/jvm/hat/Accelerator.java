package hat;

import java.lang.invoke.MethodHandles;

public final class Accelerator {
    public Accelerator(MethodHandles.Lookup lookup) {}
}
