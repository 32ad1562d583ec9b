//! Writes the launch facts into the code: scalars, buffer sizes, and which arguments are one buffer.

use crate::ir::{Argument, Builder, Const, CoreOp, GpuOp, Loc, Op, Pointee, Type};
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashMap;

pub(crate) fn specialise(unit: &mut Unit) {
    let Some(facts) = &unit.kernel.facts else { return };
    let params = unit.function.params.clone();
    let span = unit.function.span;
    let mut builder = Builder::new(unit.function, Loc::from(span));
    let mut replacements = HashMap::new();
    let mut known = Vec::new();
    for (&param, argument) in params.iter().zip(&facts.arguments) {
        let slot = builder.function.values[param].clone();
        let replacement = match *argument {
            Argument::Scalar { value } => {
                let shown = format!("{value}");
                known.push(format!(
                    "{} = {}",
                    slot.name.unwrap_or_default(),
                    shown.rsplit(' ').next().unwrap_or_default()
                ));
                builder.constant(value)
            }
            Argument::Null => builder.value(CoreOp::Null, slot.ty),
            Argument::Buffer { same_as: Some(first), .. } if builder.type_of(params[first as usize]) == slot.ty => {
                params[first as usize]
            }
            Argument::Buffer { same_as: Some(first), .. } => {
                let bytes = builder.constant(0i64);
                builder.value(GpuOp::At { base: params[first as usize], bytes }, slot.ty)
            }
            Argument::Buffer { same_as: None, .. } | Argument::Unknown => continue,
        };
        replacements.insert(param, replacement);
    }
    let mut prologue = builder.insts;
    let sizes: HashMap<_, Vec<u64>> =
        params.iter().filter_map(|&param| Some((param, unit.sizes(param)?.into()))).collect();
    let layouts = unit.layouts;
    unit.function.edit_body(|function, body| {
        body.map_uses(&mut |value| replacements.get(&value).copied().unwrap_or(value));
        body.walk_mut(&mut |inst| {
            if let Op::Gpu(GpuOp::Size { buffer, member }) = inst.op
                && let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = function.type_of(buffer)
                && let Some(sizes) = sizes.get(&buffer)
                && let Some(ty) = inst.result.and_then(|result| function.type_of(result).scalar())
            {
                inst.op =
                    CoreOp::Constant { value: Const::from_bits(ty, layouts[layout].size_value(member, sizes)) }.into();
            }
        });
        prologue.append(&mut body.insts);
        body.insts = prologue;
    });
    if !known.is_empty() {
        unit.remarks.applied(span, format!("compiled for {}", known.join(", ")));
    }
}
