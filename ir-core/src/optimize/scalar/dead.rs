//! Removes what nothing uses: values, variables, and writes that are overwritten unread.

use crate::analysis::{Effect, effect};
use crate::ir::{CoreOp, Function, Inst, Op, Region, Table, Type, Value, Var};
use alloc::vec::Vec;
use hashbrown::HashSet;

/// Dropping a variable can leave another unread. Longer chains than this are left to the C compiler.
const MAX_ROUNDS: usize = 4;

pub(crate) fn remove_dead_code(function: &mut Function) {
    function.edit_body(|function, body| {
        // The lowering of tiles changes them in place, through variables that seem unread.
        let kept: Table<Var, bool> = function.vars.values().map(|slot| slot.ty == Type::Tile).collect();
        let mut read = function.vars.side(true);
        for round in 0..MAX_ROUNDS {
            let mut now_read = kept.clone();
            body.walk(&mut |inst| {
                if let Op::Core(CoreOp::Read { var }) = inst.op {
                    now_read[var] = true;
                }
            });
            if round > 0 && now_read == read {
                break;
            }
            read = now_read;
            Sweep { used: function.values.side(false), read: &read }.region(body);
        }
    });
}

struct Sweep<'a> {
    used: Table<Value, bool>,
    read: &'a Table<Var, bool>,
}

impl Sweep<'_> {
    fn region(&mut self, region: &mut Region) {
        region.result.into_iter().for_each(|result| self.used[result] = true);
        let mut overwritten = HashSet::new();
        let mut dropped = Vec::new();
        for (index, inst) in region.insts.iter_mut().enumerate().rev() {
            if self.keeps(inst, &mut overwritten) {
                inst.op.for_each_operand(|operand| self.used[operand] = true);
            } else {
                dropped.push(index);
            }
        }
        if !dropped.is_empty() {
            let mut indices = 0..;
            region.insts.retain(|_| {
                let index = indices.next();
                dropped.pop_if(|next| Some(*next) == index).is_none()
            });
        }
    }

    /// `overwritten` holds the variables that are written after `inst` before anything could read them.
    fn keeps(&mut self, inst: &mut Inst, overwritten: &mut HashSet<Var>) -> bool {
        let is_used = inst.result.is_some_and(|result| self.used[result]);
        let mut has_contents = false;
        if !is_used && matches!(inst.op, Op::Core(CoreOp::If { .. })) {
            inst.result = None;
            inst.op.regions_mut().into_iter().for_each(|arm| arm.result = None);
        }
        // A region's values are its own, so the order among them does not matter.
        inst.op.for_each_region_mut(&mut |region| {
            self.region(region);
            has_contents |= !region.insts.is_empty();
        });
        if has_contents {
            overwritten.clear();
        }
        match inst.op {
            Op::Core(CoreOp::Declare { var, .. }) => self.read[var],
            Op::Core(CoreOp::Write { var, .. }) => self.read[var] && overwritten.insert(var),
            Op::Core(CoreOp::Read { var }) if is_used => {
                overwritten.remove(&var);
                true
            }
            ref op => is_used || has_contents || !matches!(effect(op), Effect::None | Effect::Observes),
        }
    }
}
