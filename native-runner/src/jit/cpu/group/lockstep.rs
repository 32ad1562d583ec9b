//! A second copy of a work-item's code, for a whole bundle.
//!
//! It needs no masks. Where the lanes disagree at a branch, it saves their registers as at a barrier, and the first
//! copy takes each work-item on from there. So that copy also reports every fault.

use super::turns::{Body, Start};
use super::{Group, Handover};
use crate::jit::lanes::{self, Shape};
use crate::jit::optimize::walk;
use ir_core::exec::code::{Action, Exit, KernelAction, Kind, Reg, Step};
use ir_core::ir::{Axis, BinaryOp, BlockId, CompareOp, IdKind, Scalar, Table, UnaryOp};

/// The copy's counterparts of the body's registers and blocks.
struct Twin {
    regs: Table<Reg, Reg>,
    first_block: u32,
    /// Where a turn in lockstep goes when it is over.
    end: BlockId,
    /// By the body's registers.
    shapes: Table<Reg, Shape>,
}

impl Twin {
    fn block(&self, block: BlockId) -> BlockId {
        BlockId(self.first_block + block.0 - 1)
    }
}

impl Group {
    /// Gives the block that takes a turn in lockstep, and adds to the body's starts.
    pub(super) fn add_lockstep(&mut self, body: &mut Body, handover: &Handover) -> BlockId {
        let twin = self.copy_body(body);
        self.out.block = twin.block(body.head);
        self.choose(handover.turn, 0..body.starts.len(), &mut |group, number| {
            group.resume_together(&body.starts[number], &twin, handover.apart);
        });
        for at in (1..body.head.0).map(BlockId) {
            if let Exit::Branch { test, then, otherwise } = self.out.code.blocks[at].exit
                && twin.shapes[test] != Shape::UNIFORM
            {
                self.add_parting(at, test, [then, otherwise], &twin, body, handover);
            }
        }
        self.out.block = twin.end;
        self.set(self.lane, 0);
        self.set(handover.count, 0);
        self.out.end(Exit::Jump(body.end));
        twin.block(body.head)
    }

    fn copy_body(&mut self, body: &Body) -> Twin {
        let (end, code) = (self.fresh_block(), &mut self.out.code);
        let lane = Action::Kernel(KernelAction::Id(IdKind::Local, Axis::X));
        code.blocks[body.head].steps.insert(0, Step { to: Some(self.lane), action: lane, site: self.out.site });
        let (shapes, first_block) = (lanes::shapes(code), code.blocks.len() as u32);
        let mut twin = Twin { regs: code.kinds.ids().collect(), first_block, end, shapes };
        let blocks: Vec<_> = (1..=body.head.0).map(|id| code.blocks[BlockId(id)].clone()).collect();
        for reg in blocks.iter().flat_map(walk::definitions) {
            if twin.regs[reg] == reg && reg != self.stop {
                twin.regs[reg] = code.kinds.push(code.kinds[reg]);
            }
        }
        for mut block in blocks {
            walk::rename(&mut block, &mut |reg| twin.regs[reg]);
            for next in walk::successors_mut(&mut block.exit) {
                *next = if *next == body.end { end } else { twin.block(*next) };
            }
            code.blocks.push(block);
        }
        code.blocks[body.head].steps.remove(0);
        twin
    }

    /// Work-items that have been apart come together again if their registers still have the shapes that the copy needs.
    fn resume_together(&mut self, start: &Start, twin: &Twin, apart: BlockId) {
        let lane = twin.regs[self.lane];
        for &reg in &start.saved {
            let (kind, lanes, first) = (self.out.kind(reg), self.slot(reg, Some(lane)), self.slot(reg, None));
            let Shape::Strided { stride, is_exact } = twin.shapes[reg] else {
                let saved = self.out.load(kind, lanes);
                self.out.copy(twin.regs[reg], saved);
                continue;
            };
            let bits = Kind::Scalar(
                [Scalar::Byte, Scalar::Short, Scalar::Int, Scalar::Long][kind.scalar().size().ilog2() as usize],
            );
            let (found, base) = (self.out.load(bits, lanes), self.out.load(bits, first));
            let require = |group: &mut Self, op, rhs| {
                let test = group.out.compare(op, found, rhs);
                group.out.interrupt(|then| Exit::Branch { test, then, otherwise: apart });
            };
            let value = if stride == 0 {
                require(self, CompareOp::Eq, base);
                self.out.load(kind, first)
            } else {
                let (lane, factor) = (self.out.convert(lane, kind.scalar()), self.out.constant(kind, stride));
                let distance = self.exactly(BinaryOp::Mul, lane, factor, true);
                let expected = self.exactly(BinaryOp::Add, base, distance, is_exact);
                require(self, CompareOp::Eq, expected);
                require(self, if stride > 0 { CompareOp::Ge } else { CompareOp::Le }, base);
                expected
            };
            self.out.copy(twin.regs[reg], value);
        }
        let mut exit = start.exit.clone();
        walk::successors_mut(&mut exit).into_iter().for_each(|next| *next = twin.block(*next));
        self.out.end(exit);
    }

    /// Lets the lanes disagree at the branch that ends the body's block `at`.
    fn add_parting(
        &mut self,
        at: BlockId,
        test: Reg,
        [then, otherwise]: [BlockId; 2],
        twin: &Twin,
        body: &mut Body,
        handover: &Handover,
    ) {
        // After a fault nothing matters, so the lanes that pass the check need not go on.
        let faults = matches!(self.out.code.blocks[otherwise].exit, Exit::Fault { .. });
        let mut saved = body.needs[otherwise].clone();
        saved.extend(
            body.needs[then].iter().filter(|_| !faults).chain([&test].into_iter().filter(|_| body.is_state[test])),
        );
        saved.sort_unstable();
        saved.dedup();

        self.out.block = twin.block(at);
        let (all, inside) = (twin.regs[test], twin.block(then));
        self.out.interrupt(|otherwise| Exit::Branch { test: all, then: inside, otherwise });
        if !faults {
            let none = self
                .out
                .value(Kind::BOOL, Action::Unary { op: UnaryOp::Not, ty: Scalar::Bool, value: all, plain: false });
            self.out.interrupt(|next| Exit::Branch { test: none, then: twin.block(otherwise), otherwise: next });
        }
        self.out.code.blocks[self.out.block].is_cold = true;
        for &reg in &saved {
            let place = self.slot(reg, Some(twin.regs[self.lane]));
            self.out.store(place, twin.regs[reg]);
        }
        self.set(handover.start, body.starts.len() as i64);
        self.out.end(Exit::Jump(handover.apart));
        let then = if faults { handover.next_lane } else { then };
        body.starts.push(Start { saved, exit: Exit::Branch { test, then, otherwise } });
    }
}
