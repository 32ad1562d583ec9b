//! What a host must know to launch emitted code.

use crate::ir::{Axis, Scalar};
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// A change to what a manifest holds or means raises it.
pub const MANIFEST_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct KernelManifest {
    pub version: u32,
    /// `package.Class#method`.
    pub name: String,
    /// The function's name in the code.
    pub symbol: String,
    /// What NVRTC or `clBuildProgram` must be given, besides the architecture.
    pub compiler_options: Vec<String>,
    /// In order: the Java method's arguments, then the added ones.
    pub parameters: Vec<Parameter>,
    /// The structs that the parameters name, each after those that it holds.
    pub layouts: Vec<StructLayout>,
    /// The bytes of local memory that a group uses.
    pub local_memory: u64,
    /// How many of those a CUDA launch must ask for as dynamic shared memory. It is 0 unless they pass 48 KiB, and
    /// the function's `MAX_DYNAMIC_SHARED_SIZE_BYTES` must then be raised first.
    pub dynamic_local_memory: u64,
    pub grid: Grid,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    /// As in Java.
    pub name: String,
    #[serde(flatten)]
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Role {
    /// Passed by value. A `boolean` is one byte, and an F16 or BF16 its 16 bits.
    Scalar {
        #[serde(rename = "type")]
        ty: Scalar,
    },
    /// A pointer to global memory.
    Buffer {
        #[serde(rename = "type")]
        ty: Element,
        access: AccessMode,
        /// The pointer must be a multiple of this.
        alignment: u64,
        /// Whether another parameter may be the same buffer. Code for a launch needs the same ones to be equal as were then.
        may_alias: bool,
    },
    /// An `int`: the requested number of work-items along an axis.
    GlobalSize { axis: Axis },
    /// A `CUtensorMap`, by value.
    TensorMap(TensorMapRole),
    /// A pointer to `bytes` of global memory, of which the host zeroes the first `header_bytes` before each launch. The
    /// kernel faulted if the first `int` is then not zero.
    Report { bytes: u64, header_bytes: u64 },
}

/// For `cuTensorMapEncodeTiled`: a row-major F16 matrix, with the 128-byte swizzle and zeros past its edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TensorMapRole {
    /// The number of the parameter that points to its buffer, and the bytes from there to its first element.
    pub buffer: u32,
    pub offset: u64,
    pub rows: u32,
    pub columns: u32,
    /// In elements.
    pub stride: u32,
    /// Boxes are square.
    pub box_side: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum AccessMode {
    /// At most the buffer's sizes are read.
    None,
    Read,
    /// The elements that the kernel skips keep their values.
    Write,
    ReadWrite,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Element {
    Scalar(Scalar),
    /// The name of one of [`KernelManifest::layouts`].
    Struct(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct StructLayout {
    pub name: String,
    pub is_union: bool,
    /// With every bound array empty.
    pub size: u64,
    pub alignment: u32,
    pub members: Vec<MemberLayout>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct MemberLayout {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Element,
    /// Bytes from the pointer that the kernel is given. After a bound array there is none: the member then follows the
    /// one before it, past `padding`, at its own alignment.
    pub offset: Option<u64>,
    pub padding: u64,
    /// The member has `count` elements, times the values of the members `sized_by`.
    pub count: u64,
    pub sized_by: Vec<String>,
}

/// How to launch. Every group is whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Grid {
    /// The code serves one launch: this many groups of this size.
    Fixed { groups: [u32; 3], group: [u32; 3] },
    /// Along each axis, `ceil(items / group)` groups of the size that the program asks for. If it asks for none, that is
    /// 256 in 1D and 16 otherwise, halved while it exceeds the items.
    Range {
        /// Whether every thread is a work-item. Otherwise those past the `globalSize` parameters do nothing.
        rounds_up: bool,
    },
}
