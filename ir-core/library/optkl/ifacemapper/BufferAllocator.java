package optkl.ifacemapper;

/** An accelerator or a compute context. */
public interface BufferAllocator {}
