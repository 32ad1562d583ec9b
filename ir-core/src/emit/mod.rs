//! Prints an optimized module as CUDA C or OpenCL C.

pub mod manifest;
mod source_map;

pub use source_map::{Mapping, SourceMap};

use crate::safety::ReportLayout;
use alloc::string::String;
use alloc::vec::Vec;
use manifest::KernelManifest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// For NVRTC, with no headers.
    Cuda,
    /// OpenCL C 1.2.
    OpenCl,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emitted {
    pub code: String,
    pub source_map: SourceMap,
    /// One for each of the module's kernels, in order.
    pub kernels: Vec<KernelManifest>,
    /// For each kernel, how to read its report buffer, if it takes one.
    pub reports: Vec<Option<ReportLayout>>,
}
