//! What to compile, and how: the options of `milliner emit`.

use super::Launch;
use crate::ir::{DeviceLimits, FloatMode, Stage};
use alloc::string::String;
use serde::{Deserialize, Serialize};

/// The language of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
}
