//! Runs Java programs written for HAT on CUDA, OpenCL or the CPU, with no JDK.

pub mod allocator;
pub mod bench;
pub mod cli;
pub mod device;
pub mod input;
pub mod jit;
pub mod npy;
pub mod tune;
