//! A launch as a person describes it, and its binding to a kernel's parameters.

use super::{Array, Buffer};
use crate::diagnostic::Diagnostic;
use crate::exec::{self, Failure, Operand};
use crate::ir::{Argument, Const, DeviceLimits, Kernel, KernelId, LaunchFacts, Module, NdRange, Pointee, Scalar, Type};
use crate::span::Span;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// The flags of `milliner launch`. Each list has an entry for each axis, or none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Launch {
    /// Without it, only the arguments are known.
    pub global: Vec<u32>,
    pub local: Vec<u32>,
    pub tile: Vec<u32>,
    pub warp: Vec<bool>,
    /// By the parameter's name: a value, `zeros:SHAPE`, `random:SHAPE`, `null`, or the name of a buffer to pass again.
    #[serde(rename = "args", with = "by_name")]
    #[cfg_attr(feature = "schema", schemars(with = "alloc::collections::BTreeMap<String, by_name::Value>"))]
    pub arguments: Vec<(String, Input)>,
}

/// The value of one `--arg`.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A number, `true`, `false`, `null`, `zeros:SHAPE`, `random:SHAPE`, or the name of a buffer to pass again.
    Text(String),
    /// A buffer's elements.
    Data(Array),
}

/// A launch that fits its kernel.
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

impl Launch {
    /// Matches the launch with a kernel of a module at the `gpu` stage or later.
    pub fn bind(&self, module: &Module, kernel: KernelId) -> Result<BoundLaunch, Diagnostic> {
        let kernel = &module.kernels[kernel];
        let refuse = |message: String| Diagnostic::error(module.functions[kernel.function].span, message);
        let parameters = parameters(module, kernel);
        for (index, (name, _)) in self.arguments.iter().enumerate() {
            if !parameters.iter().any(|(parameter, _)| parameter == name) {
                let names: Vec<&str> = parameters.iter().map(|(name, _)| name.as_str()).collect();
                let error = refuse(format!("`{}` has no parameter `{name}`", kernel.name));
                return Err(error.with_note(format!("its parameters are: {}", names.join(", "))));
            }
            if self.arguments[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(refuse(format!("the argument `{name}` is given twice")));
            }
        }
        let mut arguments = Vec::new();
        for index in 0..parameters.len() {
            let name = &parameters[index].0;
            let bound = self.bind_argument(module, &parameters, index);
            arguments.push((name.clone(), bound.map_err(|cause| refuse(format!("argument `{name}`: {cause}")))?));
        }
        Ok(BoundLaunch { range: self.range().map_err(refuse)?, arguments })
    }

    fn input(&self, name: &str) -> Option<&Input> {
        self.arguments.iter().find(|(given, _)| given == name).map(|(_, input)| input)
    }

    /// The name under which a buffer is described: its own, or the one that it repeats.
    fn origin<'a>(&'a self, name: &'a str) -> &'a str {
        match self.input(name) {
            Some(Input::Text(other)) if self.input(other).is_some() => other,
            _ => name,
        }
    }

    fn bind_argument(&self, module: &Module, parameters: &[(String, Type)], index: usize) -> Result<Bound, String> {
        let (name, ty) = &parameters[index];
        let origin = self.origin(name);
        let Some(input) = self.input(origin) else { return Ok(Bound::Missing { is_buffer: ty.scalar().is_none() }) };
        if parameters.iter().any(|(other, other_type)| other == origin && other_type != ty) {
            return Err(format!("`{origin}` has another type"));
        }
        match (*ty, input) {
            (Type::Scalar { scalar }, Input::Text(text)) => scalar_value(scalar, text).map(Bound::Scalar),
            (Type::Scalar { scalar }, Input::Data(_)) => Err(format!("expected one {scalar}, not an array")),
            (_, Input::Text(text)) if text == "null" => Ok(Bound::Null),
            (Type::Ptr { pointee: Pointee::Struct { layout }, .. }, _) => {
                match parameters[..index].iter().position(|(earlier, _)| self.origin(earlier) == origin) {
                    Some(earlier) => Ok(Bound::Same(earlier)),
                    None => Buffer::described(&module.layouts, layout, origin, input).map(Bound::Buffer),
                }
            }
            _ => Err("only host code can pass a value of this type".into()),
        }
    }

    fn range(&self) -> Result<Option<NdRange>, String> {
        let rank = self.global.len();
        if rank > 3 {
            return Err(format!("a range has at most 3 axes, and `global` has {rank}"));
        }
        for (name, axes) in [("local", self.local.len()), ("tile", self.tile.len()), ("warp", self.warp.len())] {
            if axes != 0 && axes != rank {
                return Err(format!("`{name}` needs as many axes as `global`, which has {rank}"));
            }
        }
        let mut sizes = self.global.iter().chain(&self.local).chain(&self.tile);
        if let Some(size) = sizes.find(|&&size| size == 0 || size > i32::MAX as u32) {
            return Err(format!("the sizes of a range lie between 1 and {}, and {size} does not", i32::MAX));
        }
        let mut range = NdRange::new(&self.global, &self.local);
        range.tile[..self.tile.len()].copy_from_slice(&self.tile);
        range.warp[..self.warp.len()].copy_from_slice(&self.warp);
        Ok((rank > 0).then_some(range))
    }
}

impl BoundLaunch {
    /// The range, if the launch has all that it needs to run.
    pub fn runnable(&self) -> Result<NdRange, String> {
        let missing = self.arguments.iter().filter(|(_, bound)| matches!(bound, Bound::Missing { .. }));
        let missing: Vec<String> = missing.map(|(name, _)| format!("`{name}`")).collect();
        if !missing.is_empty() {
            return Err(format!("the launch has no value for {}", missing.join(", ")));
        }
        self.range.ok_or_else(|| "the launch has no global size".to_string())
    }

    /// The launch with its buffers made and filled. `module` and `kernel` are those that it was bound to.
    pub fn allocate(&self, module: Module, kernel: KernelId) -> Result<exec::Launch, Failure> {
        let range = self.runnable().map_err(|cause| Diagnostic::error(Span::default(), cause))?;
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        for (_, bound) in &self.arguments {
            arguments.push(match bound {
                Bound::Scalar(value) => Operand::Scalar(*value),
                Bound::Buffer(described) => {
                    let mut buffer = exec::Buffer::new(&module, described.layout, &described.sizes)?;
                    described.initialize(&module.layouts, buffer.bytes_mut());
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
    pub fn elements(&self, launch: &exec::Launch, name: &str) -> Option<Array> {
        let (position, described) = self.buffer(name)?;
        let Operand::Buffer(number) = launch.arguments[position] else { return None };
        Some(described.elements(&launch.module.layouts, launch.buffers[number].bytes()))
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

/// The names and types of a kernel's arguments. One with no name in the IR goes by its position.
pub(super) fn parameters(module: &Module, kernel: &Kernel) -> Vec<(String, Type)> {
    let function = &module.functions[kernel.function];
    let count = function.params.len().saturating_sub(kernel.added.len());
    let slots = function.params[..count].iter().map(|&param| &function.values[param]);
    slots
        .enumerate()
        .map(|(index, slot)| (slot.name.clone().unwrap_or_else(|| format!("arg{index}")), slot.ty))
        .collect()
}

fn scalar_value(scalar: Scalar, text: &str) -> Result<Const, String> {
    let value = match scalar.bounds() {
        _ if scalar == Scalar::Bool => text.parse::<bool>().ok().map(Const::from),
        Some((least, greatest)) => {
            let fitting = text.parse().ok().filter(|value| (least..=greatest).contains(value));
            fitting.map(|value| Const::integer(scalar, value))
        }
        None if scalar == Scalar::Double => text.parse::<f64>().ok().map(Const::from),
        None => text.parse::<f32>().ok().map(|value| Const::from(value).convert(scalar)),
    };
    value.ok_or_else(|| format!("`{text}` is not a value of type {scalar}"))
}

/// Arguments as a JSON object of texts. Data has no such form.
mod by_name {
    use super::Input;
    use alloc::string::String;
    use alloc::vec::Vec;
    use core::fmt;
    use serde::de::{MapAccess, Visitor};
    use serde::{Deserializer, Serializer};

    /// What JavaScript may write. It turns each into text.
    #[cfg(feature = "schema")]
    #[derive(schemars::JsonSchema)]
    #[schemars(untagged, inline)]
    #[expect(dead_code, reason = "only its schema is used")]
    pub(super) enum Value {
        Text(String),
        Number(f64),
        Truth(bool),
    }

    pub(super) fn serialize<S: Serializer>(arguments: &[(String, Input)], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(arguments.iter().filter_map(|(name, input)| match input {
            Input::Text(text) => Some((name, text)),
            Input::Data(_) => None,
        }))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<(String, Input)>, D::Error> {
        deserializer.deserialize_map(Entries)
    }

    struct Entries;

    impl<'a> Visitor<'a> for Entries {
        type Value = Vec<(String, Input)>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("arguments by name")
        }

        fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
            let mut arguments = Vec::new();
            while let Some((name, text)) = map.next_entry()? {
                arguments.push((name, Input::Text(text)));
            }
            Ok(arguments)
        }
    }
}
