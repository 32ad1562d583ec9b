//! What to compile, and how: the options of `milliner emit`.

use super::Launch;
use crate::diagnostic::Diagnostic;
use crate::ir::{DeviceLimits, FloatMode, Stage};
use crate::optimize::{self, Level};
use crate::span::Span;
use alloc::format;
use alloc::string::String;
use serde::{Deserialize, Serialize};

/// Under CUDA, a group can ask at launch for more local memory than it may declare.
const H100_LOCAL_BYTES: u32 = 227 << 10;

/// The language of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[default]
    Cuda,
    OpenCl,
    /// IR text.
    Ir,
    /// IR as JSON.
    Json,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// Where IR output stops, `optimized` unless given. C is always printed from that stage.
    pub stage: Option<Stage>,
    /// `[package.]Class#method`, or any unambiguous end of that. Without it, every kernel.
    pub kernel: Option<String>,
    /// Without it, `default` for Java, and for IR the mode that it states.
    pub float: Option<FloatMode>,
    /// Without it, code for a launch is checked and general code is not.
    pub checked: Option<bool>,
    /// `-O0`: the line-for-line translation.
    pub literal: bool,
    /// The launch to specialise on. Without it, the code is general.
    pub launch: Option<Launch>,
    /// The device of that launch. Without it, an H100 under the target's driver.
    pub device: Option<DeviceLimits>,
    /// Whether to keep the IR after each pass.
    pub passes: bool,
    /// Whether IR text leaves out source locations, which makes it easier to read.
    pub hide_locations: bool,
    /// Whether to report what is wrong with host code too.
    pub host_code: bool,
}

impl Options {
    pub(super) fn last_stage(&self) -> Result<Stage, Diagnostic> {
        match (self.target, self.stage) {
            (_, None | Some(Stage::Optimized)) => Ok(Stage::Optimized),
            (Target::Ir | Target::Json, Some(stage)) => Ok(stage),
            (Target::Cuda | Target::OpenCl, Some(stage)) => {
                let message =
                    format!("C is printed from the optimized stage: the {stage} stage needs the target `ir` or `json`");
                Err(Diagnostic::error(Span::default(), message))
            }
        }
    }

    pub(super) fn picks_one_kernel(&self) -> bool {
        self.kernel.is_some() || self.launch.is_some()
    }

    pub(super) fn limits(&self) -> DeviceLimits {
        self.device.unwrap_or(if self.target == Target::OpenCl {
            DeviceLimits::OPENCL_GPU
        } else {
            DeviceLimits::CUDA_GPU
        })
    }

    pub(super) fn local_limit(&self) -> u32 {
        if self.device.is_none() && self.target != Target::OpenCl {
            H100_LOCAL_BYTES
        } else {
            self.limits().local_memory
        }
    }

    pub(super) fn for_optimizer(&self, float: FloatMode) -> optimize::Options {
        let level = if self.literal { Level::Literal } else { Level::Full };
        optimize::Options {
            level,
            checked: self.checked.unwrap_or(self.launch.is_some()),
            float,
            ..optimize::Options::default()
        }
    }
}
