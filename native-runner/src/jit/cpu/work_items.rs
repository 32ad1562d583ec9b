//! Turns the code of one work-item into the code of a group.
//!
//! The group is a loop over its work-items. A barrier ends a work-item's turn: it saves what it will need, and when all
//! have arrived the loop runs again from there.

use crate::jit::optimize::{flow, walk};
use ir_core::exec::code::{Action, Assembler, Code, Exit, KernelAction, Kind, Place, Reg, SiteId, Violation};
use ir_core::exec::kernel::KernelCode;
use ir_core::ir::{BinaryOp, BlockId, CompareOp, IdKind, Space, Table};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The code's one parameter points at words: three each of the group's id, its size and the number of groups,
pub(super) const GROUP: usize = 0;
pub(super) const SIZE: usize = 3;
pub(super) const GROUPS: usize = 6;
/// the address of its scratch memory,
pub(super) const SCRATCH: usize = 9;
/// and the kernel's arguments.
pub(super) const ARGUMENTS: usize = 10;

/// Scratch memory starts at a multiple of this.
pub(super) const ALIGNMENT: u64 = 64;

/// The scratch memory of a group: its local memory, then a block for each work-item that is alive at one time.
#[derive(Clone, Copy, Default)]
pub(super) struct Scratch {
    pub(super) local: u64,
    pub(super) private: u64,
}

struct Group {
    out: Assembler,
    /// The work-item's place in the group.
    local: [Reg; 3],
    /// The first work-item's global ids.
    origin: [Reg; 3],
    group: [Reg; 3],
    size: [Reg; 3],
    groups: [Reg; 3],
    memory: Reg,
    /// The work-item's block of scratch memory.
    own: Reg,
    /// Where the work-item has stopped: at the barrier of this number from 1, or at the end.
    stop: Reg,
}

struct Barrier {
    at: BlockId,
    next: BlockId,
    site: SiteId,
}

/// `code` is tidy, and makes no calls.
pub(super) fn loop_over_items(mut code: Code, kernel: &KernelCode) -> (Code, Scratch) {
    let (is_value, params) = (flow::values(&code), std::mem::take(&mut code.params));
    let first = code.blocks[BlockId(0)].clone();
    let mut group = Group::new(code);
    let body = group.out.code.blocks.push(first);
    let mut uniform: HashSet<Reg> = params.iter().copied().collect();
    group.read_arguments(&params);
    group.hoist_constants(body, &is_value, &mut uniform);

    let mut scratch = Scratch::default();
    let offsets: Vec<_> =
        kernel.allocations.iter().map(|it| (it.space, scratch.add(it.space, it.bytes, it.align))).collect();
    let live = flow::liveness(&group.out.code, &|reg| !uniform.contains(&reg));
    let (turn_end, start) = (group.out.new_block(), group.out.block);
    let barriers = group.end_turns(turn_end);
    let resumes = group.keep_across(&barriers, &live, &mut scratch);
    group.resolve_ids(&offsets);
    scratch = Scratch {
        local: scratch.local.next_multiple_of(ALIGNMENT),
        private: scratch.private.max(1).next_multiple_of(16),
    };

    group.out.block = start;
    group.take_turns(&[vec![body], resumes].concat(), turn_end, &barriers, scratch);
    (group.out.code, scratch)
}

impl Scratch {
    /// Gives the offset of the new bytes.
    fn add(&mut self, space: Space, bytes: u64, align: u32) -> u64 {
        let used = if space == Space::Private { &mut self.private } else { &mut self.local };
        let start = used.next_multiple_of(align.clamp(1, 16).into());
        *used = start + bytes;
        start
    }
}

impl Group {
    /// Starts the entry block afresh.
    fn new(mut code: Code) -> Self {
        let site = std::mem::take(&mut code.blocks[BlockId(0)]).site;
        let mut out = Assembler { code, block: BlockId(0), site };
        let context = out.register(Kind::LONG);
        out.code.params.push(context);
        let mut word = |kind, index: usize| out.load(kind, Place::at(context, 8 * index as u32));
        let [group, size, groups] =
            [GROUP, SIZE, GROUPS].map(|start| [0, 1, 2].map(|axis| word(Kind::INT, start + axis)));
        let memory = word(Kind::LONG, SCRATCH);
        let origin = [0, 1, 2].map(|axis| out.binary(BinaryOp::Mul, group[axis], size[axis]));
        let (local, own, stop) =
            ([Kind::INT; 3].map(|kind| out.register(kind)), out.register(Kind::LONG), out.register(Kind::INT));
        Self { out, local, origin, group, size, groups, memory, own, stop }
    }

    /// No step writes a parameter: Java's are copied to variables first.
    fn read_arguments(&mut self, params: &[Reg]) {
        for (index, &param) in (ARGUMENTS as u32..).zip(params) {
            let argument = self.out.load(self.out.kind(param), Place::at(self.out.code.params[0], 8 * index));
            self.out.copy(param, argument);
        }
    }

    /// Moves constants to the entry block, so that no work-item saves one.
    fn hoist_constants(&mut self, body: BlockId, is_value: &Table<Reg, bool>, uniform: &mut HashSet<Reg>) {
        for id in (1..=body.0).map(BlockId) {
            let steps = &mut self.out.code.blocks[id].steps;
            let is_constant = |to: Option<Reg>, action: &Action| {
                matches!(action, Action::Constant(_)) && to.is_some_and(|to| is_value[to])
            };
            let constants: Vec<_> = steps.extract_if(.., |step| is_constant(step.to, &step.action)).collect();
            uniform.extend(constants.iter().filter_map(|step| step.to));
            self.out.code.blocks[BlockId(0)].steps.extend(constants);
        }
    }

    /// Makes each barrier and return go to `turn_end`.
    fn end_turns(&mut self, turn_end: BlockId) -> Vec<Barrier> {
        let mut barriers = Vec::new();
        for at in self.out.code.blocks.ids() {
            let number = match self.out.code.blocks[at].exit {
                Exit::Return(_) => 0,
                Exit::Barrier { next } => {
                    barriers.push(Barrier { at, next, site: self.out.code.blocks[at].site });
                    barriers.len()
                }
                _ => continue,
            };
            self.out.block = at;
            self.out.step(Some(self.stop), Action::Constant(number as u64));
            self.out.end(Exit::Jump(turn_end));
        }
        barriers
    }

    /// Saves at each barrier what a turn may have written and a later one needs. Gives the blocks that resume.
    fn keep_across(
        &mut self,
        barriers: &[Barrier],
        live: &Table<BlockId, Vec<Reg>>,
        scratch: &mut Scratch,
    ) -> Vec<BlockId> {
        let (predecessors, mut places) = (flow::predecessors(&self.out.code), HashMap::new());
        for barrier in barriers {
            let turn = flow::reaching(&predecessors, barrier.at, &|_| false);
            let written: HashSet<Reg> =
                turn.into_iter().flat_map(|block| walk::definitions(&self.out.code.blocks[block])).collect();
            self.out.block = barrier.at;
            for &reg in &live[barrier.next] {
                let size = self.out.kind(reg).scalar().size();
                let offset =
                    *places.entry(reg).or_insert_with(|| scratch.add(Space::Private, size.into(), size) as u32);
                if written.contains(&reg) {
                    self.out.store(Place::at(self.own, offset), reg);
                }
            }
        }
        let needed = flow::liveness(&self.out.code, &|reg| places.contains_key(&reg));
        let resume = |barrier: &Barrier| {
            self.out.block = self.out.code.blocks.push(Default::default());
            for &reg in &needed[barrier.next] {
                let saved = self.out.load(self.out.kind(reg), Place::at(self.own, places[&reg]));
                self.out.copy(reg, saved);
            }
            self.out.end(Exit::Jump(barrier.next));
            self.out.block
        };
        barriers.iter().map(resume).collect()
    }

    fn resolve_ids(&mut self, allocations: &[(Space, u64)]) {
        for block in self.out.code.blocks.ids() {
            self.out.block = block;
            for step in std::mem::take(&mut self.out.code.blocks[block].steps) {
                let action = match step.action {
                    Action::Kernel(KernelAction::Id(kind, axis)) => Action::Move(self.id(kind, axis as usize)),
                    Action::Kernel(KernelAction::Alloc(number)) => {
                        let (space, offset) = allocations[number as usize];
                        let base = if space == Space::Private { self.own } else { self.memory };
                        Action::Move(self.out.binary_by(BinaryOp::Add, base, offset as i64))
                    }
                    action => action,
                };
                self.out.step(step.to, action);
            }
        }
    }

    fn id(&mut self, kind: IdKind, axis: usize) -> Reg {
        match kind {
            IdKind::Global => self.out.binary(BinaryOp::Add, self.origin[axis], self.local[axis]),
            IdKind::Local => self.local[axis],
            IdKind::Group => self.group[axis],
            IdKind::GlobalSize => self.out.binary(BinaryOp::Mul, self.groups[axis], self.size[axis]),
            IdKind::LocalSize => self.size[axis],
            IdKind::Groups => self.groups[axis],
        }
    }

    /// The loops. `starts` are where a turn begins: at the entry, and after each barrier.
    fn take_turns(&mut self, starts: &[BlockId], turn_end: BlockId, barriers: &[Barrier], scratch: Scratch) {
        let (phase, first_stop) = (self.out.constant(Kind::INT, 0), self.out.register(Kind::INT));
        let first = self.out.binary_by(BinaryOp::Add, self.memory, scratch.local as i64);
        let round = self.open_loop();
        self.out.copy(self.own, first);
        let heads = [2, 1, 0].map(|axis| {
            self.out.step(Some(self.local[axis]), Action::Constant(0));
            (axis, self.open_loop())
        });
        self.choose(phase, 0..starts.len(), &mut |out, number| out.end(Exit::Jump(starts[number])));

        self.out.block = turn_end;
        if !barriers.is_empty() {
            self.require_same_stop(first, first_stop, barriers);
            let next = self.out.binary_by(BinaryOp::Add, self.own, scratch.private as i64);
            self.out.copy(self.own, next);
        }
        for (axis, head) in heads.into_iter().rev() {
            let next = self.out.binary_by(BinaryOp::Add, self.local[axis], 1);
            self.out.copy(self.local[axis], next);
            let test = self.out.compare(CompareOp::Lt, next, self.size[axis]);
            self.out.interrupt(|otherwise| Exit::Branch { test, then: head, otherwise });
        }
        if !barriers.is_empty() {
            self.out.copy(phase, self.stop);
            let test = self.out.compare_to(CompareOp::Ne, phase, 0);
            self.out.interrupt(|otherwise| Exit::Branch { test, then: round, otherwise });
        }
        self.out.end(Exit::Return(Vec::new()));
    }

    /// Faults unless the work-item has stopped where the first one did, and blames the first of them that waits.
    fn require_same_stop(&mut self, first: Reg, first_stop: Reg, barriers: &[Barrier]) {
        let is_first = self.out.compare(CompareOp::Eq, self.own, first);
        self.out.step(Some(first_stop), Action::Select { test: is_first, then: self.stop, otherwise: first_stop });
        let agrees = self.out.compare(CompareOp::Eq, first_stop, self.stop);
        let after = self.out.detour(agrees);
        let test = self.out.compare_to(CompareOp::Ne, first_stop, 0);
        let number = self.out.value(Kind::INT, Action::Select { test, then: first_stop, otherwise: self.stop });
        let item = [0, 1, 2].map(|axis| {
            let otherwise = self.id(IdKind::Global, axis);
            self.out.value(Kind::INT, Action::Select { test, then: self.origin[axis], otherwise })
        });
        let mut blame = |out: &mut Assembler, number: usize| {
            out.site = barriers[number - 1].site;
            out.end(Exit::Fault { violation: Violation::DivergentBarrier, item });
        };
        self.choose(number, 1..barriers.len() + 1, &mut blame);
        self.out.block = after;
    }

    /// Ends the block with a search for the `case` that `number` names.
    fn choose(&mut self, number: Reg, Range { start, end }: Range<usize>, case: &mut dyn FnMut(&mut Assembler, usize)) {
        if end - start == 1 {
            return case(&mut self.out, start);
        }
        let middle = start.midpoint(end);
        let is_low = self.out.compare_to(CompareOp::Lt, number, middle as i64);
        let high = self.out.split(is_low);
        self.choose(number, start..middle, case);
        self.out.block = high;
        self.choose(number, middle..end, case);
    }

    fn open_loop(&mut self) -> BlockId {
        self.out.interrupt(Exit::Jump);
        self.out.block
    }
}
