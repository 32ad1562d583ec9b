//! Computes both sides of a short conditional, and selects. Nothing is mispredicted, and lanes cannot disagree.

use super::{flow, walk};
use ir_core::exec::code::{Action, Code, Exit, Kind, Reg, Step};
use ir_core::ir::BlockId;
use std::collections::BTreeMap;

/// Takes the conditionals that compute no more than `most` steps in all. Whether there were any. `code` is tidy.
pub(in crate::jit) fn select_short_branches(code: &mut Code, most: usize) -> bool {
    let (predecessors, is_value, mut has_changed) = (flow::predecessors(code), flow::values(code), false);
    for at in code.blocks.ids().rev() {
        let Exit::Branch { test, then, otherwise } = code.blocks[at].exit else { continue };
        // A side's steps, and where it leads after them.
        let side = |id: BlockId| match &code.blocks[id] {
            block if predecessors[id].len() > 1 || block.is_cold => (&[][..], id),
            block => {
                if let Exit::Jump(next) = block.exit {
                    (&block.steps[..], next)
                } else {
                    (&[][..], id)
                }
            }
        };
        let [(taken, next), (skipped, other_next)] = [then, otherwise].map(side);
        let steps = || taken.iter().chain(skipped);
        let suits = |step: &Step| {
            walk::is_cheap_and_pure(&step.action) && step.to.is_some_and(|to| code.kinds[to] != Kind::Object)
        };
        let work = steps().filter(|step| !walk::is_free(&step.action)).count();
        if next != other_next || work > most || !steps().all(suits) {
            continue;
        }
        let (sides, site) = ([taken.to_vec(), skipped.to_vec()], code.blocks[at].site);
        let (mut results, condition) = (BTreeMap::<Reg, [Reg; 2]>::new(), code.kinds.push(Kind::BOOL));
        let mut steps = vec![Step { to: Some(condition), action: Action::Move(test), site }];
        for (side, mut step) in
            sides.into_iter().enumerate().flat_map(|(side, steps)| steps.into_iter().map(move |step| (side, step)))
        {
            for reg in walk::operands_mut(&mut step.action) {
                *reg = results.get(reg).map_or(*reg, |result| result[side]);
            }
            // It was proved only where its side is taken.
            if let Action::Binary { plain, .. } | Action::Unary { plain, .. } = &mut step.action {
                *plain = false;
            }
            if let Some(to) = step.to.as_mut().filter(|to| is_value.get(**to) == Some(&false)) {
                let variable = std::mem::replace(to, code.kinds.push(code.kinds[*to]));
                results.entry(variable).or_insert([variable; 2])[side] = *to;
            }
            steps.push(step);
        }
        for (variable, [then, otherwise]) in results {
            steps.push(Step { to: Some(variable), action: Action::Select { test: condition, then, otherwise }, site });
        }
        code.blocks[at].steps.extend(steps);
        (code.blocks[at].exit, has_changed) = (Exit::Jump(next), true);
    }
    has_changed
}
