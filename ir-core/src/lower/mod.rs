//! Lowers the java stage: nested ops to `core`'s structured ones, and kernels to the gpu stage.

mod structure;

pub use structure::structure;
