//! Runs Java programs written for HAT on CUDA, OpenCL or the CPU, with no JDK.

pub mod device;
pub mod input;
pub mod npy;
