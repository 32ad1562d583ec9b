//! Appends steps and blocks to register code.

use super::{Action, Block, Code, Exit, Kind, Place, Reg, SiteId, Step};
use crate::ir::{BinaryOp, BlockId, CompareOp, Scalar};

/// New steps go at the end of `block`, and come from `site`.
pub struct Assembler {
    pub code: Code,
    pub block: BlockId,
    pub site: SiteId,
}

impl Assembler {
    /// Starts in a new block of `code`.
    pub fn new(mut code: Code, site: SiteId) -> Self {
        let block = code.blocks.push(Block::default());
        Self { code, block, site }
    }

    pub fn register(&mut self, kind: Kind) -> Reg {
        self.code.kinds.push(kind)
    }

    pub fn kind(&self, reg: Reg) -> Kind {
        self.code.kinds[reg]
    }

    /// A block that is as cold as the current one.
    pub fn new_block(&mut self) -> BlockId {
        self.code.blocks.push(Block { is_cold: self.code.blocks[self.block].is_cold, ..Block::default() })
    }

    pub fn step(&mut self, to: Option<Reg>, action: Action) {
        self.code.blocks[self.block].steps.push(Step { to, action, site: self.site });
    }

    pub fn value(&mut self, kind: Kind, action: Action) -> Reg {
        let to = self.register(kind);
        self.step(Some(to), action);
        to
    }

    pub fn copy(&mut self, to: Reg, from: Reg) {
        self.step(Some(to), Action::Move(from));
    }

    pub fn constant(&mut self, kind: Kind, value: i64) -> Reg {
        self.value(kind, Action::Constant(value as u64))
    }

    pub fn binary(&mut self, op: BinaryOp, lhs: Reg, rhs: Reg) -> Reg {
        let ty = self.kind(lhs).scalar();
        self.value(Kind::Scalar(ty), Action::Binary { op, ty, lhs, rhs, plain: false })
    }

    /// An op other than a shift, on an integer and a constant.
    pub fn binary_by(&mut self, op: BinaryOp, lhs: Reg, rhs: i64) -> Reg {
        if (op, rhs) == (BinaryOp::Add, 0) || (op, rhs) == (BinaryOp::Mul, 1) {
            return lhs;
        }
        let rhs = self.constant(self.kind(lhs), rhs);
        self.binary(op, lhs, rhs)
    }

    pub fn compare(&mut self, op: CompareOp, lhs: Reg, rhs: Reg) -> Reg {
        self.value(Kind::BOOL, Action::Compare { op, ty: self.kind(lhs).scalar(), lhs, rhs })
    }

    pub fn compare_to(&mut self, op: CompareOp, lhs: Reg, rhs: i64) -> Reg {
        let rhs = self.constant(self.kind(lhs), rhs);
        self.compare(op, lhs, rhs)
    }

    pub fn below(&mut self, index: Reg, length: Reg) -> Reg {
        self.value(Kind::BOOL, Action::Below { index, length })
    }

    pub fn convert(&mut self, value: Reg, to: Scalar) -> Reg {
        match self.kind(value).scalar() {
            from if from == to => value,
            from => self.value(Kind::Scalar(to), Action::Convert { from, to, value }),
        }
    }

    /// The `long` `base + index * size`.
    pub fn advance(&mut self, base: Reg, index: Reg, size: u64) -> Reg {
        let index = self.convert(index, Scalar::Long);
        let bytes = self.binary_by(BinaryOp::Mul, index, size as i64);
        self.binary(BinaryOp::Add, base, bytes)
    }

    pub fn load(&mut self, kind: Kind, place: Place) -> Reg {
        self.value(kind, Action::Load { ty: kind.scalar(), place, is_constant: false })
    }

    pub fn load_constant(&mut self, kind: Kind, place: Place) -> Reg {
        self.value(kind, Action::Load { ty: kind.scalar(), place, is_constant: true })
    }

    pub fn store(&mut self, place: Place, value: Reg) {
        self.step(None, Action::Store { ty: self.kind(value).scalar(), place, value });
    }

    /// The place at a known address.
    pub fn absolute(&mut self, address: u64) -> Place {
        Place::at(self.constant(Kind::LONG, address as i64), 0)
    }

    pub fn end(&mut self, exit: Exit) {
        let block = &mut self.code.blocks[self.block];
        (block.exit, block.site) = (exit, self.site);
    }

    /// Ends the block with an exit that comes back to a new one, and goes on there.
    pub fn interrupt(&mut self, exit: impl FnOnce(BlockId) -> Exit) {
        let next = self.new_block();
        self.end(exit(next));
        self.block = next;
    }

    /// Goes on where `test` is true. Gives the block for when it is false, which the caller fills.
    pub fn split(&mut self, test: Reg) -> BlockId {
        let otherwise = self.new_block();
        self.interrupt(|then| Exit::Branch { test, then, otherwise });
        otherwise
    }

    /// As `split`, for a test that hardly ever fails: but goes on where it does, and gives the other block.
    pub fn detour(&mut self, test: Reg) -> BlockId {
        let rare = self.split(test);
        self.code.blocks[rare].is_cold = true;
        core::mem::replace(&mut self.block, rare)
    }

    /// Jumps to `block`, and goes on there.
    pub fn join(&mut self, block: BlockId) {
        self.end(Exit::Jump(block));
        self.block = block;
    }
}
