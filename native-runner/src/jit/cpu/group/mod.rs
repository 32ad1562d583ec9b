//! Turns the code of one work-item into the code of a group.
//!
//! The group is a loop over *bundles* of neighbouring work-items. A barrier ends a work-item's *turn*: it saves what it
//! will need, and when all have arrived the loop runs again from there. A bundle takes its turn in lockstep for as long
//! as its work-items agree on the way, and from there on one by one.

mod lockstep;
mod turns;

use ir_core::exec::code::{Action, Assembler, Code, Exit, Kind, Place, Reg, Violation};
use ir_core::exec::kernel::KernelCode;
use ir_core::ir::{BinaryOp, BlockId, CompareOp, IdKind};
use std::collections::HashMap;
use std::ops::Range;
use turns::Body;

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

/// The scratch memory of a group, in bytes: its local memory, then a block for each bundle that is alive at one time.
#[derive(Clone, Copy, Default)]
pub(super) struct Scratch {
    pub(super) local: u64,
    /// Each lane's private memory, then the saved registers.
    pub(super) bundle: u64,
}

struct Group {
    out: Assembler,
    /// The work-items in a full bundle.
    width: usize,
    scratch: Scratch,
    /// Where the lanes of each saved register start in the bundle's block.
    slots: HashMap<Reg, u32>,
    /// The place in the group of the bundle's first work-item.
    corner: [Reg; 3],
    lane: Reg,
    /// The global ids of the group's first work-item.
    origin: [Reg; 3],
    group: [Reg; 3],
    size: [Reg; 3],
    groups: [Reg; 3],
    memory: Reg,
    /// The bundle's block of scratch memory.
    own: Reg,
    /// Where the work-item has stopped: at the barrier of this number from 1, or at the end.
    stop: Reg,
}

/// What the loops over a group's work-items and its bundle in lockstep tell each other.
struct Handover {
    /// The number of the turn that the group is taking.
    turn: Reg,
    /// The number of the start from which the bundle's work-items go on one by one.
    start: Reg,
    /// How many of them do.
    count: Reg,
    /// Runs them.
    apart: BlockId,
    /// Goes on with the next of them.
    next_lane: BlockId,
}

/// `code` is tidy, and makes no calls. `width` is 1 or [`LANES`](crate::jit::lanes::LANES).
pub(super) fn loop_over_items(mut code: Code, kernel: &KernelCode, width: usize) -> (Code, Scratch) {
    let steady = turns::take_steady_steps(&mut code);
    let (params, first) = (std::mem::take(&mut code.params), code.blocks[BlockId(0)].clone());
    let own_registers = code.kinds.len();
    let mut group = Group::new(code, width, &params);
    let mut body = group.cut_into_turns(kernel, first, steady, own_registers, &params);

    let [turn, start, count] = [Kind::INT; 3].map(|kind| group.out.register(kind));
    let [apart, next_lane] = [(); 2].map(|()| group.fresh_block());
    let handover = Handover { turn, start, count, apart, next_lane };
    let together = (width > 1).then(|| group.add_lockstep(&mut body, &handover));
    group.out.block = body.head;
    group.choose(start, 0..body.starts.len(), &mut |group, number| group.resume(&body.starts[number]));
    group.scratch.bundle = group.scratch.bundle.next_multiple_of(16);
    group.take_turns(&body, &handover, together);
    (group.out.code, group.scratch)
}

impl Group {
    /// Starts the entry block afresh. No step writes one of `params`: Java's are copied to variables first.
    fn new(mut code: Code, width: usize, params: &[Reg]) -> Self {
        let site = std::mem::take(&mut code.blocks[BlockId(0)]).site;
        let mut out = Assembler { code, block: BlockId(0), site };
        let context = out.register(Kind::LONG);
        out.code.params.push(context);
        let word = |out: &mut Assembler, kind, index: usize| out.load(kind, Place::at(context, 8 * index as u32));
        for (index, &param) in (ARGUMENTS..).zip(params) {
            let kind = out.kind(param);
            let argument = word(&mut out, kind, index);
            out.copy(param, argument);
        }
        let [group, size, groups] =
            [GROUP, SIZE, GROUPS].map(|start| [0, 1, 2].map(|axis| word(&mut out, Kind::INT, start + axis)));
        let memory = word(&mut out, Kind::LONG, SCRATCH);
        let origin = [0, 1, 2].map(|axis| out.binary(BinaryOp::Mul, group[axis], size[axis]));
        let ([x, y, z, lane, stop], own) = ([Kind::INT; 5].map(|kind| out.register(kind)), out.register(Kind::LONG));
        let (scratch, slots) = Default::default();
        Self { out, width, scratch, slots, corner: [x, y, z], lane, origin, group, size, groups, memory, own, stop }
    }

    /// The loops, from the entry block. `together` takes the turn of a full bundle.
    fn take_turns(&mut self, body: &Body, handover: &Handover, together: Option<BlockId>) {
        let (&Handover { turn, start, count, apart, next_lane }, synchronizes) = (handover, !body.barriers.is_empty());
        self.out.block = BlockId(0);
        self.set(turn, 0);
        let first = self.out.binary_by(BinaryOp::Add, self.memory, self.scratch.local as i64);
        let round = self.open_loop();
        self.out.copy(self.own, first);
        let first_stop = self.out.constant(Kind::INT, -1);
        let heads = [2, 1, 0].map(|axis| {
            self.set(self.corner[axis], 0);
            (axis, self.open_loop())
        });
        self.out.copy(start, turn);
        if let Some(together) = together {
            let left = self.out.binary(BinaryOp::Sub, self.size[0], self.corner[0]);
            self.set(count, self.width as i64);
            let test = self.out.compare(CompareOp::Ge, left, count);
            self.out.interrupt(|otherwise| Exit::Branch { test, then: together, otherwise });
            self.out.copy(count, left);
        }
        self.out.join(apart);
        self.set(self.lane, 0);
        self.out.end(Exit::Jump(body.head));

        self.out.block = body.end;
        if synchronizes {
            self.require_same_stop(first_stop, body);
        }
        self.out.join(next_lane);
        if together.is_some() {
            self.close_loop(body.head, self.lane, 1, count);
        }
        if synchronizes {
            let next = self.out.binary_by(BinaryOp::Add, self.own, self.scratch.bundle as i64);
            self.out.copy(self.own, next);
        }
        for (axis, head) in heads.into_iter().rev() {
            self.close_loop(head, self.corner[axis], if axis == 0 { self.width } else { 1 }, self.size[axis]);
        }
        if synchronizes {
            self.out.copy(turn, self.stop);
            let test = self.out.compare_to(CompareOp::Ne, turn, 0);
            self.out.interrupt(|otherwise| Exit::Branch { test, then: round, otherwise });
        }
        self.out.end(Exit::Return(Vec::new()));
    }

    /// Faults unless the work-item has stopped where the first one did, and blames the first of them that waits.
    fn require_same_stop(&mut self, first_stop: Reg, body: &Body) {
        let is_first = self.out.compare_to(CompareOp::Lt, first_stop, 0);
        self.out.step(Some(first_stop), Action::Select { test: is_first, then: self.stop, otherwise: first_stop });
        let agrees = self.out.compare(CompareOp::Eq, first_stop, self.stop);
        let after = self.out.detour(agrees);
        let test = self.out.compare_to(CompareOp::Ne, first_stop, 0);
        let number = self.out.value(Kind::INT, Action::Select { test, then: first_stop, otherwise: self.stop });
        let item = [0, 1, 2].map(|axis| {
            let otherwise = self.id(IdKind::Global, axis);
            self.out.value(Kind::INT, Action::Select { test, then: self.origin[axis], otherwise })
        });
        self.choose(number, 1..body.barriers.len() + 1, &mut |group, number| {
            group.out.site = body.barriers[number - 1];
            group.out.end(Exit::Fault { violation: Violation::DivergentBarrier, item });
        });
        self.out.block = after;
    }

    fn id(&mut self, kind: IdKind, axis: usize) -> Reg {
        match kind {
            IdKind::Global => {
                let local = self.id(IdKind::Local, axis);
                self.exactly(BinaryOp::Add, self.origin[axis], local, true)
            }
            IdKind::Local if axis == 0 && self.width > 1 => {
                self.exactly(BinaryOp::Add, self.corner[0], self.lane, true)
            }
            IdKind::Local => self.corner[axis],
            IdKind::Group => self.group[axis],
            IdKind::GlobalSize => self.out.binary(BinaryOp::Mul, self.groups[axis], self.size[axis]),
            IdKind::LocalSize => self.size[axis],
            IdKind::Groups => self.groups[axis],
        }
    }

    /// Arithmetic that is known not to wrap if `plain`.
    fn exactly(&mut self, op: BinaryOp, lhs: Reg, rhs: Reg, plain: bool) -> Reg {
        let kind = self.out.kind(lhs);
        self.out.value(kind, Action::Binary { op, ty: kind.scalar(), lhs, rhs, plain })
    }

    /// Ends the block with a search for the `case` that `number` names.
    fn choose(&mut self, number: Reg, Range { start, end }: Range<usize>, case: &mut dyn FnMut(&mut Self, usize)) {
        if end - start == 1 {
            return case(self, start);
        }
        let middle = start.midpoint(end);
        let is_low = self.out.compare_to(CompareOp::Lt, number, middle as i64);
        let high = self.out.split(is_low);
        self.choose(number, start..middle, case);
        self.out.block = high;
        self.choose(number, middle..end, case);
    }

    fn set(&mut self, reg: Reg, value: i64) {
        self.out.step(Some(reg), Action::Constant(value as u64));
    }

    fn fresh_block(&mut self) -> BlockId {
        self.out.code.blocks.push(Default::default())
    }

    fn open_loop(&mut self) -> BlockId {
        self.out.interrupt(Exit::Jump);
        self.out.block
    }

    fn close_loop(&mut self, head: BlockId, index: Reg, step: usize, end: Reg) {
        let next = self.out.binary_by(BinaryOp::Add, index, step as i64);
        self.out.copy(index, next);
        let test = self.out.compare(CompareOp::Lt, next, end);
        self.out.interrupt(|otherwise| Exit::Branch { test, then: head, otherwise });
    }
}
