//! The `tile` dialect to the `gpu` dialect, once shapes are known.

mod types;

pub use types::check_types;
