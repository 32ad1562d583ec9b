//! A request to run, and the events that answer it, as the browser's worker and the server both carry them.

use crate::driver::{Launch, SourceFile, Verdict};
use crate::exec::Stream;
use crate::ir::{FloatMode, Scalar};
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// Whatever runs this way is checked, and has no access to files.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    pub files: Vec<SourceFile>,
    pub task: Task,
    #[serde(default)]
    pub float: FloatMode,
    /// `-O0`: the line-for-line translation.
    #[serde(default)]
    pub literal: bool,
    /// Runs kernels line for line on the interpreter, and reports data races and reads of unwritten memory.
    #[serde(default)]
    pub sanitize: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Task {
    Main {
        #[serde(default)]
        args: Vec<String>,
    },
    /// Every `@HatTest` method.
    Tests,
    /// One kernel, with no host code.
    Kernel { kernel: Option<String>, launch: Launch },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum RunEvent {
    Output {
        stream: Stream,
        text: String,
    },
    /// As the command line prints it.
    Error {
        text: String,
    },
    Warning {
        text: String,
    },
    Test {
        name: String,
        verdict: Verdict,
        /// What a test that is unsupported or imprecise says of itself.
        reason: Option<String>,
    },
    Kernel(KernelRun),
    Buffer(BufferContents),
    /// Always the last event. The status is the command line's.
    Exit {
        status: i32,
    },
}

/// A kernel that was dispatched.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KernelRun {
    pub name: String,
    /// Its first dispatch.
    pub launch: Launch,
    pub dispatches: u64,
    /// Measured on a real device only.
    pub times: Option<Times>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Times {
    pub optimized_ms: f64,
    /// At `-O0`.
    pub literal_ms: f64,
}

/// The elements of a buffer that a kernel was given, as the run left them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BufferContents {
    pub name: String,
    pub element: Scalar,
    /// Slowest axis first.
    pub shape: Vec<u64>,
    /// Little-endian. A very large buffer is cut short.
    pub base64: String,
}

impl RunEvent {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an event has only string keys")
    }
}
