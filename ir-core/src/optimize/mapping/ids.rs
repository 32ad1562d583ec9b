//! Rewrites the ids that a kernel reads.

use crate::ir::{Axis, BinaryOp, Builder, Function, GpuOp, IdKind, Op, Region, Value};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// Replaces each `gpu.id` in `region` for which `replace` builds a value.
pub(crate) fn replace_ids(
    function: &mut Function,
    region: &mut Region,
    replace: &mut dyn FnMut(&mut Builder, IdKind, Axis) -> Option<Value>,
) {
    let mut replacements = HashMap::new();
    region.for_each_region_mut(&mut |region| {
        for inst in core::mem::take(&mut region.insts) {
            let mut builder = Builder::new(function, inst.loc);
            if let (Op::Gpu(GpuOp::Id { kind, axis }), Some(old)) = (&inst.op, inst.result)
                && let Some(new) = replace(&mut builder, *kind, *axis)
            {
                region.insts.append(&mut builder.insts);
                if function.values[new].name.is_none() {
                    function.values[new].name = function.values[old].name.clone();
                }
                replacements.insert(old, new);
            } else {
                region.insts.push(inst);
            }
        }
    });
    region.map_uses(&mut |value| replacements.get(&value).copied().unwrap_or(value));
}

/// Makes each check name its work-item, before the ids of threads stop being those of work-items.
pub(crate) fn record_blame(function: &mut Function, body: &mut Region) {
    let mut builder = Builder::new(function, function.span.into());
    let mut ids = Vec::new();
    body.walk_mut(&mut |inst| {
        if let Op::Gpu(GpuOp::Check { item, .. }) = &mut inst.op
            && item.is_empty()
        {
            if ids.is_empty() {
                ids.extend(Axis::ALL.iter().map(|&axis| builder.id(IdKind::Global, axis)));
            }
            item.clone_from(&ids);
        }
    });
    body.insts.splice(0..0, builder.insts);
}

/// The digits of `number`, which is below the product of `bases`, with the least significant first.
pub(crate) fn digits<const N: usize>(builder: &mut Builder, number: Value, bases: [u32; N]) -> [Value; N] {
    let mut rest = number;
    bases.map(|base| {
        let digit = builder.binary_by(BinaryOp::Rem, rest, base.into());
        rest = builder.binary_by(BinaryOp::Div, rest, base.into());
        digit
    })
}

/// `value * factor + offset`.
pub(crate) fn scale_and_add(builder: &mut Builder, value: Value, factor: u32, offset: Value) -> Value {
    let scaled = builder.binary_by(BinaryOp::Mul, value, factor.into());
    builder.binary(BinaryOp::Add, scaled, offset)
}
