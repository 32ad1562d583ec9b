//! Rewrites the ids that a kernel reads.

use crate::ir::{Axis, BinaryOp, Builder, Function, Geometry, GpuOp, IdKind, Op, Region, Value};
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
        if !region.insts.iter().any(|inst| matches!(inst.op, Op::Gpu(GpuOp::Id { .. }))) {
            return;
        }
        for inst in region.take_insts() {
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
    if !replacements.is_empty() {
        region.map_uses(&mut |value| replacements.get(&value).copied().unwrap_or(value));
    }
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

/// For work-items that never meet: derives the local and group ids from the global one, which frees the grouping.
pub(super) fn use_only_global_ids(function: &mut Function, geometry: Geometry) {
    function.edit_body(|function, body| {
        record_blame(function, body);
        replace_ids(function, body, &mut |builder, kind, axis| {
            let op = [(IdKind::Local, BinaryOp::Rem), (IdKind::Group, BinaryOp::Div)]
                .into_iter()
                .find(|rule| rule.0 == kind)?
                .1;
            let global = builder.id(IdKind::Global, axis);
            Some(builder.binary_by(op, global, geometry.group[axis as usize].into()))
        });
    });
    gather_global_ids(function);
}

/// For whole groups: derives the global id from the other two.
pub(super) fn avoid_global_ids(function: &mut Function, geometry: Geometry) {
    function.edit_body(|function, body| {
        record_blame(function, body);
        let ids = gathered(function, body, &[IdKind::Local, IdKind::Group]);
        replace_ids(function, body, &mut |builder, kind, axis| {
            let (local, group) = (ids[axis as usize], ids[3 + axis as usize]);
            (kind == IdKind::Global).then(|| scale_and_add(builder, group, geometry.group[axis as usize], local))
        });
    });
}

/// Reads each global id once, at the top, so that it is one atom in every affine form.
pub(super) fn gather_global_ids(function: &mut Function) {
    function.edit_body(|function, body| gathered(function, body, &[IdKind::Global]));
}

fn gathered(function: &mut Function, body: &mut Region, kinds: &[IdKind]) -> Vec<Value> {
    let mut builder = Builder::new(function, function.span.into());
    let ids: Vec<_> = kinds
        .iter()
        .flat_map(|&kind| Axis::ALL.iter().map(move |&axis| (kind, axis)))
        .map(|(kind, axis)| builder.id(kind, axis))
        .collect();
    let reads = builder.insts;
    replace_ids(function, body, &mut |_, kind, axis| {
        Some(ids[3 * kinds.iter().position(|&other| other == kind)? + axis as usize])
    });
    body.insts.splice(0..0, reads);
    ids
}

/// The first read of an id along each axis.
pub(super) fn read_ids(function: &Function, wanted: IdKind) -> [Option<Value>; 3] {
    let mut ids = [None; 3];
    function.walk(&mut |inst| {
        if let Op::Gpu(GpuOp::Id { kind, axis }) = inst.op
            && kind == wanted
        {
            ids[axis as usize] = ids[axis as usize].or(inst.result);
        }
    });
    ids
}

pub(super) fn global_ids(function: &Function) -> [Option<Value>; 3] {
    read_ids(function, IdKind::Global)
}

pub(super) fn reads_only_global_ids(function: &Function) -> bool {
    !function.nested().any(&mut |inst| matches!(inst.op, Op::Gpu(GpuOp::Id { kind, .. }) if kind != IdKind::Global))
}
