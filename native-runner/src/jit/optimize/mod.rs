//! What Cranelift does not do: inlining, keeping objects in registers, and folding what the heap already holds.

pub(super) mod flow;
pub(super) mod inline;
mod objects;
mod selects;
mod simplify;
pub(super) mod walk;

pub(super) use selects::select_short_branches;
pub(super) use simplify::simplify;

use ir_core::exec::code::{Block, Callee, Code, Exit};
use ir_core::exec::host::Program;
use ir_core::ir::FuncId;
use std::collections::HashMap;
use std::rc::Rc;

/// Inlining a call can show the target of another, as with a lambda passed to a method.
const ROUNDS: usize = 5;
/// The size of a method that is worth optimising to see how small it gets, and of one that is then inlined.
const CANDIDATE_SIZE: usize = 1200;
const INLINED_SIZE: usize = 300;
/// The size at which a function takes no more.
const GROWN_SIZE: usize = 4000;
/// How far to follow a chain of calls.
const DEPTH: usize = 12;

/// The steps that a conditional may compute for nothing. They cost less than a rare misprediction.
const SELECTED_STEPS: usize = 2;

/// Optimises host code.
#[derive(Default)]
pub(super) struct Optimizer {
    /// The functions that have been considered for inlining, with the code of those that suit.
    callees: HashMap<FuncId, Option<Rc<Code>>>,
    depth: usize,
}

impl Optimizer {
    /// In code that `runs_once`, only loops are worth the effort.
    pub(super) fn optimize(&mut self, program: &mut Program, code: &mut Code, runs_once: bool) {
        simplify(code, Some(&program.heap));
        for _ in 0..ROUNDS {
            let has_inlined = self.inline_calls(program, code, runs_once);
            if has_inlined {
                simplify(code, Some(&program.heap));
            }
            if objects::replace(code, &program.heap) {
                simplify(code, Some(&program.heap));
            } else if !has_inlined {
                break;
            }
        }
        if self.depth == 0 && select_short_branches(code, SELECTED_STEPS) {
            simplify(code, Some(&program.heap));
        }
    }

    fn inline_calls(&mut self, program: &mut Program, code: &mut Code, runs_once: bool) -> bool {
        let (is_in_loop, before) = (flow::loops(code), size(code));
        let mut calls: Vec<_> = code.blocks.ids().filter(|&block| is_in_loop[block] || !runs_once).collect();
        calls.sort_by_key(|&block| !is_in_loop[block]);
        let mut grown = before;
        for block in calls {
            if let Exit::Call { callee: Callee::Known(callee), next: Some(_), .. } = code.blocks[block].exit
                && !code.blocks[block].is_cold
                && grown < GROWN_SIZE
                && let Some(callee) = self.callee(program, callee)
            {
                inline::inline(code, block, &callee, &mut program.sites);
                grown += size(&callee);
            }
        }
        grown > before
    }

    fn callee(&mut self, program: &mut Program, function: FuncId) -> Option<Rc<Code>> {
        if !self.callees.contains_key(&function) && self.depth < DEPTH {
            // A recursive call finds this.
            self.callees.insert(function, None);
            let mut code = program.fresh_code(function).filter(|code| size(code) <= CANDIDATE_SIZE)?;
            self.depth += 1;
            self.optimize(program, &mut code, false);
            self.depth -= 1;
            self.callees.insert(function, (size(&code) <= INLINED_SIZE).then(|| Rc::new(code)));
        }
        self.callees.get(&function)?.clone()
    }
}

/// The steps and exits that are likely to run, and one for each block that is not.
pub(super) fn size(code: &Code) -> usize {
    let steps = |block: &Block| block.steps.iter().filter(|step| !walk::is_free(&step.action)).count();
    code.blocks.values().map(|block| 1 + if block.is_cold { 0 } else { steps(block) }).sum()
}
