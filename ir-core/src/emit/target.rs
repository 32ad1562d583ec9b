//! How each target spells what all of them have.

use super::Target;
use crate::ir::{Axis, FloatMode, IdKind, Scalar, Space};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The words that differ between targets.
pub(super) struct Spelling {
    pub language: &'static str,
    pub kernel: &'static str,
    pub function: &'static str,
    pub restrict: &'static str,
    pub barrier: &'static str,
    pub fence: &'static str,
    pub null: &'static str,
    /// Signed, then unsigned, for 1, 2, 4 and 8 bytes.
    pub integers: [[&'static str; 4]; 2],
    pub long_suffix: &'static str,
    /// What turns the name of a function on `double` into the one on `float`.
    pub float_suffix: &'static str,
    /// A `boolean` in memory or as a kernel's parameter.
    pub stored_bool: &'static str,
    /// What precedes the pointee of a pointer, for each [`Space`].
    pub spaces: [&'static str; 3],
    /// What precedes the declaration of local memory.
    pub local: &'static str,
}

const CUDA: Spelling = Spelling {
    language: "CUDA C",
    kernel: "extern \"C\" __global__",
    function: "static __device__",
    restrict: "__restrict__",
    barrier: "__syncthreads()",
    fence: "__threadfence()",
    null: "nullptr",
    integers: [
        ["signed char", "short", "int", "long long"],
        ["unsigned char", "unsigned short", "unsigned", "unsigned long long"],
    ],
    long_suffix: "LL",
    float_suffix: "f",
    stored_bool: "bool",
    spaces: ["", "", ""],
    local: "__shared__ ",
};

const OPENCL: Spelling = Spelling {
    language: "OpenCL C",
    kernel: "__kernel",
    function: "static",
    restrict: "restrict",
    barrier: "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
    fence: "mem_fence(CLK_GLOBAL_MEM_FENCE)",
    null: "0",
    integers: [["char", "short", "int", "long"], ["uchar", "ushort", "uint", "ulong"]],
    long_suffix: "L",
    float_suffix: "",
    stored_bool: "uchar",
    spaces: ["__global ", "__local ", ""],
    local: "__local ",
};

impl Target {
    pub(super) fn spelling(self) -> &'static Spelling {
        match self {
            Self::Cuda => &CUDA,
            Self::OpenCl => &OPENCL,
        }
    }

    /// Many OpenCL devices cannot round correctly, so that is asked for only if the code `divides` or takes a root.
    pub(super) fn compiler_options(self, float: FloatMode, divides: impl Fn() -> bool) -> &'static [&'static str] {
        match (self, float) {
            (Self::Cuda, FloatMode::Fast) => &["--use_fast_math"],
            (Self::Cuda, _) => &[],
            (Self::OpenCl, FloatMode::Fast) => &["-cl-std=CL1.2", "-w", "-cl-mad-enable", "-cl-denorms-are-zero"],
            (Self::OpenCl, _) if divides() => &["-cl-std=CL1.2", "-w", "-cl-fp32-correctly-rounded-divide-sqrt"],
            (Self::OpenCl, _) => &["-cl-std=CL1.2", "-w"],
        }
    }

    /// The attribute that makes the compiler fit a group of this size.
    pub(super) fn group_attribute(self, [x, y, z]: [u32; 3]) -> String {
        match self {
            Self::Cuda => format!("__launch_bounds__({})", x.saturating_mul(y).saturating_mul(z)),
            Self::OpenCl => format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))"),
        }
    }

    /// The unsigned variables or calls whose product, plus the last if there are three, is an id.
    pub(super) fn id(self, kind: IdKind, axis: Axis) -> Vec<String> {
        let (cuda, opencl): (&[&str], _) = match kind {
            IdKind::Global => (&["blockIdx", "blockDim", "threadIdx"], "global_id"),
            IdKind::Local => (&["threadIdx"], "local_id"),
            IdKind::Group => (&["blockIdx"], "group_id"),
            IdKind::GlobalSize => (&["gridDim", "blockDim"], "global_size"),
            IdKind::LocalSize => (&["blockDim"], "local_size"),
            IdKind::Groups => (&["gridDim"], "num_groups"),
        };
        match self {
            Self::Cuda => cuda.iter().map(|name| format!("{name}.{axis}")).collect(),
            Self::OpenCl => [format!("get_{opencl}({})", axis as u8)].into(),
        }
    }
}

impl Spelling {
    pub(super) fn scalar(&self, scalar: Scalar) -> &'static str {
        match scalar {
            Scalar::Bool => "bool",
            Scalar::Char => self.unsigned(scalar),
            Scalar::Byte | Scalar::Short | Scalar::Int | Scalar::Long => {
                self.integers[0][scalar.size().ilog2() as usize]
            }
            Scalar::Float | Scalar::Double | Scalar::F16 | Scalar::BF16 => scalar.word(),
        }
    }

    pub(super) fn stored(&self, scalar: Scalar) -> &'static str {
        if scalar == Scalar::Bool { self.stored_bool } else { self.scalar(scalar) }
    }

    /// The unsigned integer of the same size.
    pub(super) fn unsigned(&self, scalar: Scalar) -> &'static str {
        self.integers[1][scalar.size().ilog2() as usize]
    }

    pub(super) fn space(&self, space: Space) -> &'static str {
        self.spaces[space as usize]
    }
}
