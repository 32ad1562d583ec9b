//! Runs HAT Java programs on CUDA, OpenCL or the CPU.
