//! `ir-core` for JavaScript. Requests and results cross as JSON, and positions are counted in UTF-16.
//!
//! The binaries `compiler` and `runner` are the package's two modules, so that someone who only compiles does not
//! download the interpreter.

mod options;
mod positions;
mod result;

pub use options::CompileOptions;
pub use result::CompileResult;
