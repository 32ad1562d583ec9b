//! Moves out of a loop what is the same in every iteration, and keeps a place that the loop updates in a variable.

use super::remove_dead_stores;
use crate::analysis::{Effect, Numbers, Reference, defined_in, effect, escapes, has_other_effects};
use crate::ir::{Builder, CoreOp, GpuOp, Inst, Op, Region, Value};
use crate::optimize::rewrite::{rewrite, rewrite_region};
use crate::optimize::unit::Unit;
use alloc::vec::Vec;
use hashbrown::HashSet;

pub(crate) fn hoist(unit: &mut Unit) -> bool {
    let (numbers, mut changed) = (unit.numbers(), false);
    rewrite(unit.function, &mut |builder, mut inst| {
        // Only a body that is sure to run, and to its end, may have its loads and checks run early.
        let runs = numbers.trips(&inst.op).is_some_and(|trips| trips.low > 0);
        let (mut inside, span) = (if runs { defined_in(&inst) } else { HashSet::new() }, inst.loc.span);
        let mut write_backs = Vec::new();
        if let Op::Core(CoreOp::For { body, .. }) = &mut inst.op
            && runs
            && !escapes(body)
            && !has_other_effects(body)
        {
            let references = Reference::all(builder.function, &numbers, body);
            if move_invariants(builder, body, &mut inside, &references, &numbers) {
                unit.remarks.applied(span, "loads and checks that no iteration changes are made once, before the loop");
            }
            write_backs = keep_in_variables(builder, body, &inside, &references, &numbers);
            if !write_backs.is_empty() {
                changed = true;
                unit.remarks.applied(span, "an element that the loop updates stays in a register until the loop ends");
            }
        }
        builder.insts.push(inst);
        builder.insts.append(&mut write_backs);
    });
    if changed {
        // What was stored before the loop now goes straight into the variable.
        unit.simplify();
        remove_dead_stores(unit, &unit.numbers());
    }
    changed
}

/// Whether a load or a check was among what moved.
fn move_invariants(
    builder: &mut Builder,
    body: &mut Region,
    inside: &mut HashSet<Value>,
    references: &[Reference],
    numbers: &Numbers,
) -> bool {
    let stores: Vec<_> = references.iter().filter(|reference| reference.is_store).collect();
    let mut saved_work = false;
    for inst in core::mem::take(&mut body.insts) {
        let is_invariant = inst.op.operands().iter().all(|operand| !inside.contains(operand));
        let is_steady_load = || {
            let load = Reference::of(builder.function, numbers, &inst);
            load.is_some_and(|load| !load.is_store && !stores.iter().any(|store| store.may_share_root(&load)))
        };
        let kind = effect(&inst.op);
        if let Some(result) =
            inst.result.filter(|_| is_invariant && (matches!(kind, Effect::None | Effect::Faults) || is_steady_load()))
        {
            saved_work |= kind != Effect::None;
            inside.remove(&result);
            builder.insts.push(inst);
        } else {
            body.insts.push(inst);
        }
    }
    saved_work
}

/// Handles each root that the loop touches at one fixed place only. Returns the stores that must follow the loop.
fn keep_in_variables(
    builder: &mut Builder,
    body: &mut Region,
    inside: &HashSet<Value>,
    references: &[Reference],
    numbers: &Numbers,
) -> Vec<Inst> {
    let mut places: Vec<Reference> = Vec::new();
    for store in body.insts.iter().filter_map(|inst| Reference::of(builder.function, numbers, inst)) {
        let is_fixed = store.is_store
            && store.ty.scalar().is_some()
            && store.address.is_some()
            && ![store.base, store.index].iter().any(|value| inside.contains(value));
        let is_alone = || {
            references
                .iter()
                .all(|other| !other.may_share_root(&store) || (&other.address, other.ty) == (&store.address, store.ty))
        };
        if is_fixed && !places.iter().any(|place| place.address == store.address) && is_alone() {
            places.push(store);
        }
    }
    let mut write_backs = Vec::new();
    for place in places {
        let initial = builder.load(place.base, place.index);
        let var = builder.declare(Some("held"), initial);
        rewrite_region(builder.function, body, &mut |builder, mut inst| {
            if Reference::of(builder.function, numbers, &inst)
                .is_some_and(|reference| reference.address == place.address)
            {
                inst.op = match inst.op {
                    Op::Gpu(GpuOp::Store { value, .. }) => CoreOp::Write { var, value }.into(),
                    _ => CoreOp::Read { var }.into(),
                };
            }
            builder.insts.push(inst);
        });
        let mut after = builder.region(|builder| {
            let last = builder.read(var);
            builder.store(place.base, place.index, last);
        });
        write_backs.append(&mut after.insts);
    }
    write_backs
}
