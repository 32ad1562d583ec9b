//! The interpreter's stack, and the steps that need nothing else.

use super::code::{Action, Block, Callee, Code, Exit, Kind, Place, Reg, SiteId};
use crate::ir::{BinaryOp, BlockId, FuncId, Id, Scalar, UnaryOp, eval};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// The calls in progress in one thread. It is indexed by the registers of the innermost.
#[derive(Default)]
pub(super) struct Stack {
    pub(super) calls: Vec<Call>,
    registers: Vec<u64>,
    base: usize,
}

pub(super) struct Call {
    pub(super) function: FuncId,
    pub(super) code: Rc<Code>,
    /// The block about to run; in an outer call, the one whose exit is in progress.
    pub(super) block: BlockId,
    /// The steps that it has taken.
    pub(super) steps: u64,
    base: usize,
}

impl Stack {
    pub(super) fn push(&mut self, function: FuncId, code: Rc<Code>, args: &[u64]) {
        self.base = self.registers.len();
        self.registers.resize(self.base + code.kinds.len(), 0);
        self.write(&code.params, args);
        self.calls.push(Call { function, code, block: BlockId(0), steps: 0, base: self.base });
    }

    pub(super) fn pop(&mut self) {
        self.calls.pop();
        self.registers.truncate(self.base);
        self.base = self.calls.last().map_or(0, |call| call.base);
    }

    /// The registers of all the calls.
    pub(super) fn size(&self) -> usize {
        self.registers.len()
    }

    pub(super) fn clear(&mut self) {
        self.calls.clear();
        self.registers.clear();
    }

    /// Goes on after the call that the innermost function has made. `false` if that call should not have returned.
    pub(super) fn resume(&mut self, values: &[u64]) -> bool {
        let Some((code, block)) = self.position() else { return true };
        let Exit::Call { results, next: Some(next), .. } = &code.blocks[block].exit else { return false };
        self.write(results, values);
        self.go(*next);
        true
    }

    #[inline]
    pub(super) fn position(&self) -> Option<(Rc<Code>, BlockId)> {
        self.calls.last().map(|call| (call.code.clone(), call.block))
    }

    #[inline]
    pub(super) fn go(&mut self, block: BlockId) {
        if let Some(call) = self.calls.last_mut() {
            call.block = block;
        }
    }

    /// The innermost call's registers, which then keep nothing alive.
    pub(super) fn take_registers(&mut self) -> Vec<u64> {
        self.registers.split_off(self.base)
    }

    pub(super) fn read(&self, regs: &[Reg]) -> smallvec::SmallVec<[u64; 8]> {
        regs.iter().map(|&reg| self[reg]).collect()
    }

    fn write(&mut self, regs: &[Reg], values: &[u64]) {
        regs.iter().zip(values).for_each(|(&reg, &value)| self[reg] = value);
    }

    pub(super) fn callee(&self, callee: Callee) -> FuncId {
        match callee {
            Callee::Known(function) => function,
            Callee::Computed(reg) => FuncId(self[reg] as u32),
        }
    }

    #[inline]
    pub(super) fn address(&self, ty: Scalar, place: Place) -> u64 {
        let distance = place.index.map_or(0, |index| self[index].wrapping_mul(ty.size().into()));
        self[place.base].wrapping_add(distance).wrapping_add(place.offset.into())
    }

    /// Where a jump or a branch leads.
    #[inline]
    pub(super) fn follow(&self, block: &Block) -> Option<BlockId> {
        match block.exit {
            Exit::Jump(next) => Some(next),
            Exit::Branch { test, then, otherwise } => Some(if self[test] == 0 { otherwise } else { then }),
            _ => None,
        }
    }

    /// `site`, in the innermost call, and the sites of the calls around it.
    pub(super) fn sites(&self, site: SiteId) -> Vec<SiteId> {
        let outer = self.calls.iter().rev().skip(1).map(|call| call.code.blocks[call.block].site);
        [site].into_iter().chain(outer).collect()
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = u64> {
        let ends = self.calls.iter().skip(1).map(|call| call.base).chain([self.registers.len()]);
        self.calls.iter().zip(ends).flat_map(|(call, end)| {
            let held = call.code.kinds.values().zip(&self.registers[call.base..end]);
            held.filter(|(kind, _)| **kind == Kind::Object).map(|(_, &object)| object)
        })
    }
}

impl Action {
    /// The result, if it depends on registers alone. `read` gives their values.
    #[inline(always)]
    pub fn evaluate(&self, read: impl Fn(Reg) -> u64) -> Option<u64> {
        Some(match *self {
            Self::Constant(bits) => bits,
            Self::Move(value) => read(value),
            Self::Unary { op, ty, value, .. } => eval::unary(op, ty, read(value)),
            Self::Binary { op, ty, lhs, rhs, .. } => eval::binary(op, ty, read(lhs), read(rhs)).unwrap_or(0),
            Self::Compare { op, ty, lhs, rhs } => eval::compare(op, ty, read(lhs), read(rhs)).into(),
            Self::Below { index, length } => (read(index) < read(length)).into(),
            Self::Math { op, ty, args } => eval::math(op, ty, args.map(read)),
            Self::Convert { from, to, value } => eval::convert(from, to, read(value)),
            Self::Bitcast { to, value } => eval::canonical(to, read(value)),
            Self::Select { test, then, otherwise } => read(if read(test) == 0 { otherwise } else { then }),
            Self::Load { .. } | Self::Store { .. } | Self::Host(_) | Self::Kernel(_) => return None,
        })
    }

    /// Whether this is marked `plain`, though C's operator would not be Java's on these operands.
    #[inline]
    pub(super) fn breaks_promise(&self, stack: &Stack) -> bool {
        let wide = |reg: Reg| i128::from(stack[reg] as i64);
        let (ty, exact) = match *self {
            Self::Unary { op: UnaryOp::Neg, ty, value, plain: true } if ty.is_integer() => (ty, -wide(value)),
            Self::Binary { op, ty, lhs, rhs, plain: true } if ty.is_integer() => match (op, wide(lhs), wide(rhs)) {
                (BinaryOp::Add, a, b) => (ty, a + b),
                (BinaryOp::Sub, a, b) => (ty, a - b),
                (BinaryOp::Mul, a, b) => (ty, a * b),
                (BinaryOp::Div | BinaryOp::Rem, a, -1) => (ty, -a),
                (BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr, _, count) => {
                    return !(0..i128::from(8 * ty.size())).contains(&count);
                }
                _ => return false,
            },
            _ => return false,
        };
        ty.bounds().is_some_and(|(least, greatest)| exact < least.into() || exact > greatest.into())
    }
}

impl Index<Reg> for Stack {
    type Output = u64;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &u64 {
        &self.registers[self.base + reg.index()]
    }
}

impl IndexMut<Reg> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut u64 {
        &mut self.registers[self.base + reg.index()]
    }
}

/// The scalar at the start of `bytes`.
#[inline]
pub(super) fn read_scalar(ty: Scalar, bytes: &[u8]) -> u64 {
    let bits = match *bytes {
        [a, b, c, d, e, f, g, h, ..] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    };
    eval::canonical(ty, bits)
}

/// Writes a scalar at the start of `bytes`.
#[inline]
pub(super) fn write_scalar(ty: Scalar, bytes: &mut [u8], bits: u64) {
    match ty.size() {
        1 => bytes[0] = bits as u8,
        2 => bytes[..2].copy_from_slice(&(bits as u16).to_le_bytes()),
        4 => bytes[..4].copy_from_slice(&(bits as u32).to_le_bytes()),
        _ => bytes[..8].copy_from_slice(&bits.to_le_bytes()),
    }
}
