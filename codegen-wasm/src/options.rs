//! The options of `compile`.

use ir_core::driver::{Launch, Options, Target};
use ir_core::ir::{FloatMode, Stage};
use serde::Deserialize;

/// The options of `milliner emit`.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CompileOptions {
    /// `cuda` unless given.
    target: Target,
    /// Where IR output stops: `optimized` unless given.
    stage: Option<Stage>,
    /// `[package.]Class#method`, or any unambiguous end of that. Without it, every kernel.
    kernel: Option<String>,
    float: Option<FloatMode>,
    /// Without it, code for a launch is checked and general code is not.
    checked: Option<bool>,
    /// `-O0`: the line-for-line translation.
    literal: bool,
    /// The launch to specialise on. Without it, the code is general.
    launch: Option<Launch>,
    /// Whether to return the IR after each pass.
    passes: bool,
    /// `false` leaves source locations out of IR text, which is then easier to read.
    locations: Option<bool>,
    /// Whether to report what is wrong with host code too, as `milliner check` does.
    host_code: bool,
}

impl From<CompileOptions> for Options {
    fn from(options: CompileOptions) -> Self {
        let CompileOptions { target, stage, kernel, float, checked, literal, launch, passes, locations, host_code } =
            options;
        let hide_locations = locations == Some(false);
        Self { target, stage, kernel, float, checked, literal, launch, passes, hide_locations, host_code, device: None }
    }
}
