//! Cuts a work-item's code at its barriers, and keeps its registers across them.

use super::{ALIGNMENT, Group};
use crate::jit::optimize::{flow, walk};
use ir_core::exec::code::{Action, Block, Code, Exit, KernelAction, Place, Reg, SiteId, Step};
use ir_core::exec::kernel::KernelCode;
use ir_core::ir::{BinaryOp, BlockId, Space, Table};
use std::collections::HashSet;

/// The code of one work-item. Its blocks are those from 1 to `head`.
pub(super) struct Body {
    /// Comes before every start, and has no exit yet.
    pub(super) head: BlockId,
    /// Where a turn goes when it is over.
    pub(super) end: BlockId,
    /// The kernel's own start, then the one after each barrier, then those where lockstep may end.
    pub(super) starts: Vec<Start>,
    pub(super) barriers: Vec<SiteId>,
    /// Which registers only a saved copy can bring back.
    pub(super) is_state: Table<Reg, bool>,
    /// Those of them that each block needs before the turn is over.
    pub(super) needs: Table<BlockId, Vec<Reg>>,
}

/// A place where a work-item goes on.
#[derive(Clone)]
pub(super) struct Start {
    pub(super) saved: Vec<Reg>,
    pub(super) exit: Exit,
}

/// Removes the steps that follow from ids and arguments alone. Each turn repeats them, which is cheaper than saving
/// their results: Cranelift computes a value only where it is used.
pub(super) fn take_steady_steps(code: &mut Code) -> Vec<Step> {
    let (is_value, mut is_steady) = (flow::values(code), code.kinds.side(false));
    code.params.iter().for_each(|&param| is_steady[param] = true);
    let mut takes = |step: &mut Step| {
        let is_id = matches!(step.action, Action::Kernel(KernelAction::Id(..) | KernelAction::Alloc(_)));
        let follows = (is_id || walk::is_cheap_and_pure(&step.action))
            && walk::operands(&step.action).into_iter().all(|&reg| is_steady[reg]);
        step.to.filter(|&to| follows && is_value[to]).map(|to| is_steady[to] = true).is_some()
    };
    code.blocks.values_mut().flat_map(|block| block.steps.extract_if(.., &mut takes).collect::<Vec<_>>()).collect()
}

impl Group {
    /// `first` is the kernel's entry block. The kernel has the first `registers` registers, `params` among them.
    pub(super) fn cut_into_turns(
        &mut self,
        kernel: &KernelCode,
        first: Block,
        steady: Vec<Step>,
        registers: usize,
        params: &[Reg],
    ) -> Body {
        let given: HashSet<Reg> = steady.iter().filter_map(|step| step.to).chain(params.iter().copied()).collect();
        let first = self.out.code.blocks.push(first);
        let head = self.out.code.blocks.push(Block { steps: steady, ..Block::default() });
        let end = self.fresh_block();
        self.resolve_ids(kernel, head);

        let is_state = |reg: Reg| (reg.0 as usize) < registers && !given.contains(&reg);
        let live = flow::liveness(&self.out.code, &is_state);
        let barriers = self.end_turns(head, end);
        let predecessors = flow::predecessors(&self.out.code);
        for &(at, next) in &barriers {
            let turn = flow::reaching(&predecessors, at, &|_| false);
            let written: HashSet<Reg> =
                turn.into_iter().flat_map(|block| walk::definitions(&self.out.code.blocks[block])).collect();
            self.out.block = at;
            for &reg in live[next].iter().filter(|reg| written.contains(reg)) {
                let place = self.slot(reg, Some(self.lane));
                self.out.store(place, reg);
            }
        }
        let needs = flow::liveness(&self.out.code, &is_state);
        let resumed = barriers.iter().map(|&(_, next)| Start { saved: needs[next].clone(), exit: Exit::Jump(next) });
        Body {
            head,
            end,
            starts: [Start { saved: Vec::new(), exit: Exit::Jump(first) }].into_iter().chain(resumed).collect(),
            barriers: barriers.iter().map(|&(at, _)| self.out.code.blocks[at].site).collect(),
            is_state: self.out.code.kinds.ids().map(is_state).collect(),
            needs,
        }
    }

    /// Ends the block by going on from `start`, for one work-item.
    pub(super) fn resume(&mut self, start: &Start) {
        for &reg in &start.saved {
            let place = self.slot(reg, Some(self.lane));
            let saved = self.out.load(self.out.kind(reg), place);
            self.out.copy(reg, saved);
        }
        self.out.end(start.exit.clone());
    }

    /// Where `reg` is saved for `lane`, or else for the first lane.
    pub(super) fn slot(&mut self, reg: Reg, lane: Option<Reg>) -> Place {
        let (size, used) = (self.out.kind(reg).scalar().size(), &mut self.scratch.bundle);
        let bytes = size * self.width as u32;
        let offset = *self.slots.entry(reg).or_insert_with(|| reserve(used, bytes.into(), bytes) as u32);
        Place { base: self.own, index: lane.filter(|_| self.width > 1), offset }
    }

    /// Makes each barrier and return go to `end`. Gives the block before each barrier, and the one after.
    fn end_turns(&mut self, head: BlockId, end: BlockId) -> Vec<(BlockId, BlockId)> {
        let mut barriers = Vec::new();
        for at in (1..head.0).map(BlockId) {
            let number = match self.out.code.blocks[at].exit {
                Exit::Return(_) => 0,
                Exit::Barrier { next } => {
                    barriers.push((at, next));
                    barriers.len()
                }
                _ => continue,
            };
            self.out.block = at;
            self.set(self.stop, number as i64);
            self.out.code.blocks[at].exit = Exit::Jump(end);
        }
        barriers
    }

    fn resolve_ids(&mut self, kernel: &KernelCode, head: BlockId) {
        let (mut local, mut private) = (0, 0);
        let offsets: Vec<u64> = (kernel.allocations.iter())
            .map(|it| reserve(if it.space == Space::Private { &mut private } else { &mut local }, it.bytes, it.align))
            .collect();
        let private = private.next_multiple_of(16);
        (self.scratch.local, self.scratch.bundle) = (local.next_multiple_of(ALIGNMENT), private * self.width as u64);
        for block in (1..=head.0).map(BlockId) {
            self.out.block = block;
            for step in std::mem::take(&mut self.out.code.blocks[block].steps) {
                let action = match step.action {
                    Action::Kernel(KernelAction::Id(kind, axis)) => Action::Move(self.id(kind, axis as usize)),
                    Action::Kernel(KernelAction::Alloc(number)) => {
                        let base = match kernel.allocations[number as usize].space {
                            Space::Private => self.out.advance(self.own, self.lane, private),
                            _ => self.memory,
                        };
                        Action::Move(self.out.binary_by(BinaryOp::Add, base, offsets[number as usize] as i64))
                    }
                    action => action,
                };
                self.out.step(step.to, action);
            }
        }
    }
}

/// Gives the offset of the new bytes.
fn reserve(used: &mut u64, bytes: u64, align: u32) -> u64 {
    let start = used.next_multiple_of(align.clamp(1, 16).into());
    *used = start + bytes;
    start
}
