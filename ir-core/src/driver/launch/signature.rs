//! A kernel's parameters, and launches written out as a person would give them.

use super::array::shape_of;
use super::{Input, Launch, parameters};
use crate::driver::memory::type_name;
use crate::exec::{self, Operand};
use crate::ir::{Const, GpuOp, Kernel, Layout, Module, Op, Pointee, Scalar, Type};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use serde::Serialize;

/// A suggested launch has this many work-items along each axis, and this for each integer.
const SIDE: u32 = 32;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Signature {
    /// Without the kernel context.
    pub parameters: Vec<SignatureParameter>,
    /// A small launch to start from, with room for a square matrix in each buffer.
    pub suggestion: Launch,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SignatureParameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
}

impl Signature {
    pub(in crate::driver) fn of(module: &Module, kernel: &Kernel) -> Self {
        let parameters = parameters(module, kernel);
        let suggested = |ty: Type| match ty {
            Type::Ptr { pointee: Pointee::Struct { layout }, .. } => {
                let layout = &module.layouts[layout];
                let sizes: Vec<u64> = match layout.size_members().count() {
                    1 => [u64::from(SIDE * SIDE)].into(),
                    count => [SIDE.into()].repeat(count),
                };
                buffer_text(layout, &sizes)
            }
            Type::BOOL => "true".into(),
            _ if ty.is_integer() => SIDE.to_string(),
            _ => "0.5".into(),
        };
        let arguments = parameters.iter().map(|(name, ty)| (name.clone(), Input::Text(suggested(*ty)))).collect();
        let suggestion = Launch { global: [SIDE].repeat(rank(module, kernel)), arguments, ..Launch::default() };
        let described = parameters.into_iter().map(|(name, ty)| match ty {
            Type::Ptr { pointee, .. } => SignatureParameter { name, ty: type_name(module, pointee) },
            _ => SignatureParameter { name, ty: crate::ir::text::type_name(module, ty) },
        });
        Self { parameters: described.collect(), suggestion }
    }
}

/// The axes along which the kernel asks where it is.
fn rank(module: &Module, kernel: &Kernel) -> usize {
    let mut rank = 1;
    for function in module.reached_from([kernel.function].into()) {
        module.functions[function].walk(&mut |inst| {
            if let Op::Gpu(GpuOp::Id { axis, .. }) = inst.op {
                rank = rank.max(axis as usize + 1);
            }
        });
    }
    rank
}

impl From<&exec::Launch> for Launch {
    /// The flags that give the same facts as a dispatch.
    fn from(dispatch: &exec::Launch) -> Self {
        let exec::Launch { module, range, arguments, .. } = dispatch;
        let names = parameters(module, &module.kernels[dispatch.kernel]);
        let text = |index: usize| match arguments[index] {
            Operand::Scalar(value) => scalar_text(value),
            Operand::Null => "null".into(),
            Operand::Buffer(number) => match arguments[..index].iter().position(|earlier| *earlier == arguments[index])
            {
                Some(earlier) => names[earlier].0.clone(),
                None => {
                    buffer_text(&module.layouts[dispatch.buffers[number].layout()], dispatch.buffers[number].sizes())
                }
            },
        };
        let rank = usize::from(range.rank);
        let unless = |sizes: [u32; 3], unset| {
            if sizes[..rank].iter().all(|&size| size == unset) { Vec::new() } else { sizes[..rank].into() }
        };
        Launch {
            global: range.global[..rank].into(),
            local: unless(range.local, 0),
            tile: unless(range.tile, 1),
            warp: if range.warp.contains(&true) { range.warp[..rank].into() } else { Vec::new() },
            arguments: names
                .iter()
                .enumerate()
                .map(|(index, (name, _))| (name.clone(), Input::Text(text(index))))
                .collect(),
        }
    }
}

fn scalar_text(value: Const) -> String {
    match (value.ty(), value.as_integer()) {
        (Scalar::Bool, _) => (value.bits() != 0).to_string(),
        (_, Some(integer)) => integer.to_string(),
        (Scalar::Double, _) => format!("{:?}", value.as_double()),
        _ => format!("{:?}", value.as_double() as f32),
    }
}

fn buffer_text(layout: &Layout, sizes: &[u64]) -> String {
    let axes: Vec<String> = shape_of(layout, sizes).iter().map(u64::to_string).collect();
    if axes.is_empty() { "random".into() } else { format!("random:{}", axes.join("x")) }
}
