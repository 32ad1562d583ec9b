//! Lowers the java stage: nested ops to `core`'s structured ones, and kernels to the gpu stage.

mod kernels;
mod structure;

pub use kernels::kernels;
pub(crate) use kernels::{HostStatics, kernels_for_host, trusted_kernels};
pub use structure::structure;
