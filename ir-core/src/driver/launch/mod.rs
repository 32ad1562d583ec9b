//! A launch as a person describes it, and its binding to a kernel's parameters.

mod array;
mod bound;
mod buffer;
mod by_name;
mod signature;

pub use array::{Array, Data};
pub use bound::{Bound, BoundLaunch};
pub use buffer::Buffer;
pub use signature::{Signature, SignatureParameter};

use crate::diagnostic::Diagnostic;
use crate::ir::{Const, Kernel, KernelId, Module, NdRange, Pointee, Scalar, Type};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// The flags of `milliner launch`. Each list has an entry for each axis, or none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
#[derive(Clone, Debug)]
pub enum Input {
    /// A number, `true`, `false`, `null`, `zeros:SHAPE`, `random:SHAPE`, or the name of a buffer to pass again.
    Text(String),
    /// A buffer's elements.
    Data(Arc<dyn Data>),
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

/// The names and types of a kernel's arguments. One with no name in the IR goes by its position.
fn parameters(module: &Module, kernel: &Kernel) -> Vec<(String, Type)> {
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
