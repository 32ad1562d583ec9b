package optkl.ifacemapper;

/** Memory that the host and kernels share. */
public interface Buffer extends MappableIface {
    /** Padding, in a `schema()` method. */
    default int pad(int bytes) { return bytes; }
}
