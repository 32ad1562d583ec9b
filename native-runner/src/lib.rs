//! Runs Java programs written for HAT on CUDA, OpenCL or the CPU, with no JDK.
//!
//! The compiler is the crate `ir_core`. This one adds what needs an operating system:
//!
//! | To | Use |
//! |---|---|
//! | Read files and folders as the command does | [`input::Input`] |
//! | Find and open a device | [`device::list`], [`device::open`] |
//! | Run one kernel on it | [`ir_core::exec::Launch`], as `examples/launch.rs` does |
//! | Run host code as machine code | [`jit::run`] |
//! | Time a kernel, or find its best plan | [`bench::measure`], [`tune::best_plan`] |
//! | Exchange arrays with NumPy | [`npy`] |

pub mod allocator;
pub mod bench;
pub mod cli;
mod clock;
pub mod device;
pub mod input;
pub mod jit;
pub mod npy;
mod serve;
pub mod tune;
