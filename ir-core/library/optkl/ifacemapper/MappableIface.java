package optkl.ifacemapper;

import java.lang.foreign.MemorySegment;

/** An interface whose accessors a schema maps to memory. */
public interface MappableIface {
    @interface RO {}
    @interface WO {}
    @interface RW {}

    interface Struct extends MappableIface {}
    interface Union extends MappableIface {}

    static MemorySegment getMemorySegment(MappableIface buffer) { return new MemorySegment(buffer); }
}
