package hat.device;

/** A type in local or private memory. */
public interface NonMappableIface {
    interface Struct extends NonMappableIface {}
}
