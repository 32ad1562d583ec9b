//! What an op does besides yielding its result.

use crate::ir::{CoreOp, GpuOp, Inst, JavaOp, Label, Op, Region, Var};
use alloc::vec::Vec;
use hashbrown::HashSet;
use smallvec::SmallVec;

/// The effect of the op itself, apart from the instructions in its regions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    /// The result follows from the operands alone.
    None,
    /// Harmless to drop, but not to move or merge: reads a variable or memory, makes storage, or holds regions.
    Observes,
    /// May report a fault, and does nothing else.
    Faults,
    /// Sets a variable, or jumps.
    Steers,
    /// Stores to one place.
    Stores,
    /// May read and write any memory, or meets other work-items.
    Any,
}

pub(crate) fn effect(op: &Op) -> Effect {
    match op {
        Op::Core(
            CoreOp::Constant { .. }
            | CoreOp::Null
            | CoreOp::Tuple { .. }
            | CoreOp::Element { .. }
            | CoreOp::Select { .. },
        )
        | Op::Java(
            JavaOp::Unary { .. }
            | JavaOp::Binary { .. }
            | JavaOp::Compare { .. }
            | JavaOp::Math { .. }
            | JavaOp::Convert { .. }
            | JavaOp::Bitcast { .. },
        )
        | Op::Gpu(
            GpuOp::Id { .. }
            | GpuOp::Member { .. }
            | GpuOp::Offset { .. }
            | GpuOp::At { .. }
            | GpuOp::Size { .. }
            | GpuOp::Pack { .. }
            | GpuOp::Lane { .. },
        ) => Effect::None,
        Op::Core(
            CoreOp::Read { .. } | CoreOp::If { .. } | CoreOp::For { .. } | CoreOp::Switch { .. } | CoreOp::Block { .. },
        )
        | Op::Gpu(GpuOp::Load { .. } | GpuOp::Alloc { .. }) => Effect::Observes,
        Op::Gpu(GpuOp::Check { .. }) => Effect::Faults,
        Op::Core(CoreOp::Declare { .. } | CoreOp::Write { .. } | CoreOp::While { .. }) => Effect::Steers,
        _ if op.leaves() => Effect::Steers,
        Op::Gpu(GpuOp::Store { .. }) => Effect::Stores,
        _ => Effect::Any,
    }
}

/// Whether `inst`, or anything in it, may change memory or wait for others to.
pub(crate) fn changes_memory(inst: &Inst) -> bool {
    inst.any(&mut |inner| matches!(effect(&inner.op), Effect::Stores | Effect::Any) && !is_shuffle(inner))
}

/// Whether `region` does more than load, store and compute: waits at a barrier, prints, or uses an atomic.
pub(crate) fn has_other_effects(region: &Region) -> bool {
    region.any(&mut |inst| effect(&inst.op) == Effect::Any)
}

pub(crate) fn is_loop(inst: &Inst) -> bool {
    matches!(inst.op, Op::Core(CoreOp::For { .. } | CoreOp::While { .. }))
}

/// The label that `op` declares.
pub(crate) fn declared_label(op: &Op) -> Option<Label> {
    match *op {
        Op::Core(
            CoreOp::For { label, .. }
            | CoreOp::While { label, .. }
            | CoreOp::Switch { label, .. }
            | CoreOp::Block { label, .. },
        ) => Some(label),
        _ => None,
    }
}

/// The label that `op` jumps to.
pub(crate) fn jump_target(op: &Op) -> Option<Label> {
    match *op {
        Op::Core(CoreOp::Break { label } | CoreOp::Continue { label }) => Some(label),
        _ => None,
    }
}

/// Whether control can leave `region` other than at its end.
pub(crate) fn escapes(region: &Region) -> bool {
    let mut inner = SmallVec::<[Label; 8]>::new();
    region.any(&mut |inst| {
        inner.extend(declared_label(&inst.op));
        match jump_target(&inst.op) {
            Some(label) => !inner.contains(&label),
            None => matches!(inst.op, Op::Java(JavaOp::Return { .. })),
        }
    })
}

pub(crate) fn is_barrier(inst: &Inst) -> bool {
    matches!(inst.op, Op::Gpu(GpuOp::Barrier { .. }))
}

pub(crate) fn is_shuffle(inst: &Inst) -> bool {
    matches!(inst.op, Op::Gpu(GpuOp::Shuffle { .. }))
}

pub(crate) fn is_check(inst: &Inst) -> bool {
    matches!(inst.op, Op::Gpu(GpuOp::Check { .. }))
}

/// The variables that `inst` writes, in its regions too.
pub(crate) fn written_by(inst: &Inst) -> Vec<Var> {
    let mut written = Vec::new();
    inst.walk(&mut |inner| {
        if let Op::Core(CoreOp::Write { var, .. }) = inner.op {
            written.push(var);
        }
    });
    written
}

/// The variables that `region` writes and does not declare.
pub(crate) fn outer_writes(region: &Region) -> Vec<Var> {
    let (mut declared, mut written) = (HashSet::new(), Vec::new());
    region.walk(&mut |inst| match inst.op {
        Op::Core(CoreOp::Declare { var, .. }) => declared.extend([var]),
        Op::Core(CoreOp::Write { var, .. }) if declared.insert(var) => written.push(var),
        _ => {}
    });
    written
}
