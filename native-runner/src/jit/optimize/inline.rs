//! Puts a callee's blocks in place of a call.

use super::walk;
use ir_core::exec::code::{Action, Code, Exit, Reg, SiteId, Sites, Step};
use ir_core::ir::BlockId;
use std::collections::HashMap;

/// `at` ends in a call of `callee`.
pub(in crate::jit) fn inline(code: &mut Code, at: BlockId, callee: &Code, sites: &mut Sites) {
    let Exit::Call { args, results, next, catch: handler, .. } = code.blocks[at].exit.clone() else { return };
    let (site, is_cold) = (code.blocks[at].site, code.blocks[at].is_cold);
    let (first_reg, first_block) = (code.kinds.len() as u32, code.blocks.len() as u32);
    let mut renamed = |reg: Reg| Reg(first_reg + reg.0);
    let copy = |(to, from): (Reg, &Reg)| Step { to: Some(to), action: Action::Move(*from), site };
    let mut moved = HashMap::new();
    let mut inlined = |inner: SiteId| *moved.entry(inner).or_insert_with(|| sites.inlined(inner, site));

    callee.kinds.values().for_each(|&kind| _ = code.kinds.push(kind));
    code.blocks[at].steps.extend(callee.params.iter().map(|&param| renamed(param)).zip(&args).map(copy));
    code.blocks[at].exit = Exit::Jump(BlockId(first_block));
    for mut block in callee.blocks.values().cloned() {
        walk::rename(&mut block, &mut renamed);
        walk::successors_mut(&mut block.exit).into_iter().for_each(|next| next.0 += first_block);
        block.steps.iter_mut().for_each(|step| step.site = inlined(step.site));
        (block.site, block.is_cold) = (inlined(block.site), block.is_cold || is_cold);
        match &mut block.exit {
            Exit::Return(values) => {
                block.steps.extend(results.iter().copied().zip(values.iter()).map(copy));
                block.exit = next.map_or(Exit::Unreachable, Exit::Jump);
            }
            Exit::Call { catch, .. } | Exit::Throw { catch, .. } => *catch = catch.or(handler),
            _ => {}
        }
        code.blocks.push(block);
    }
}
