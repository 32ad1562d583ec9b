package optkl.ifacemapper;

import java.lang.foreign.MemorySegment;

/** Memory that the host and kernels share. */
public interface Buffer extends MappableIface {
    static MemorySegment getMemorySegment(Buffer buffer) { return MappableIface.getMemorySegment(buffer); }

    /** Padding, in a `schema()` method. */
    default int pad(int bytes) { return bytes; }
}
