//! A launch that fits its kernel: the facts that it gives, and its buffers.

use super::{Array, Buffer};
use crate::diagnostic::Diagnostic;
use crate::exec::{self, Operand};
use crate::ir::{Argument, Const, DeviceLimits, Kernel, KernelId, LaunchFacts, Module, NdRange};
use crate::span::Span;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

#[derive(Clone, Debug)]
pub struct BoundLaunch {
    pub range: Option<NdRange>,
    /// One for each of the kernel's arguments, in order, with the parameter's name.
    pub arguments: Vec<(String, Bound)>,
}

#[derive(Clone, Debug)]
pub enum Bound {
    Scalar(Const),
    Buffer(Buffer),
    /// The buffer of this earlier argument.
    Same(usize),
    Null,
    /// Not given. Code can be printed without it, but cannot run.
    Missing {
        is_buffer: bool,
    },
}

impl BoundLaunch {
    /// The range, if the launch has all that it needs to run.
    pub(in crate::driver) fn runnable(&self) -> Result<NdRange, String> {
        let missing = self.arguments.iter().filter(|(_, bound)| matches!(bound, Bound::Missing { .. }));
        let missing: Vec<String> = missing.map(|(name, _)| format!("`{name}`")).collect();
        if !missing.is_empty() {
            return Err(format!("the launch has no value for {}", missing.join(", ")));
        }
        self.range.ok_or_else(|| "the launch has no global size".to_string())
    }

    /// The launch with its buffers made and filled. `module` and `kernel` are those that it was bound to.
    pub fn allocate(&self, module: Module, kernel: KernelId) -> Result<exec::Launch, Diagnostic> {
        let error = |cause| Diagnostic::error(Span::default(), cause);
        let range = self.runnable().map_err(error)?;
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        for (name, bound) in &self.arguments {
            arguments.push(match bound {
                Bound::Scalar(value) => Operand::Scalar(*value),
                Bound::Buffer(described) => {
                    let mut buffer = exec::Buffer::new(&module, described.layout, &described.sizes)?;
                    let filled = described.fill(&module.layouts, buffer.bytes_mut());
                    filled.map_err(|cause| error(format!("argument `{name}`: {cause}")))?;
                    buffers.push(buffer);
                    Operand::Buffer(buffers.len() - 1)
                }
                Bound::Same(earlier) => arguments[*earlier],
                Bound::Null | Bound::Missing { .. } => Operand::Null,
            });
        }
        Ok(exec::Launch { module, kernel, range, arguments, buffers })
    }

    /// The buffer that is passed for a parameter, and the position at which it is first passed.
    pub fn buffer(&self, name: &str) -> Option<(usize, &Buffer)> {
        let position = self.arguments.iter().position(|(parameter, _)| parameter == name)?;
        match &self.arguments[position].1 {
            Bound::Buffer(described) => Some((position, described)),
            Bound::Same(earlier) => self.buffer(&self.arguments[*earlier].0),
            _ => None,
        }
    }

    /// What a parameter's buffer holds in the launch that [`Self::allocate`] made.
    pub fn elements<'a>(&self, launch: &'a exec::Launch, name: &str) -> Option<Array<&'a [u8]>> {
        let (position, described) = self.buffer(name)?;
        let Operand::Buffer(number) = launch.arguments[position] else { return None };
        Some(Array::shaped(&launch.buffers[number], &launch.module.layouts, &described.shape))
    }

    /// What the optimiser may assume of this launch.
    pub fn facts(&self, kernel: &Kernel, device: DeviceLimits) -> LaunchFacts {
        let fact = |bound: &Bound, same_as| match bound {
            Bound::Scalar(value) => Argument::Scalar { value: *value },
            Bound::Buffer(buffer) => Argument::Buffer { sizes: Some(buffer.sizes.clone()), same_as },
            Bound::Missing { is_buffer: true } => Argument::Buffer { sizes: None, same_as },
            Bound::Null => Argument::Null,
            Bound::Same(_) | Bound::Missing { is_buffer: false } => Argument::Unknown,
        };
        let arguments = self.arguments.iter().map(|(_, bound)| match bound {
            Bound::Same(earlier) => fact(&self.arguments[*earlier].1, Some(*earlier as u32)),
            _ => fact(bound, None),
        });
        let geometry = self.range.map(|range| range.geometry(kernel.kind, kernel.has_barrier));
        LaunchFacts { geometry, arguments: arguments.collect(), device }
    }
}
