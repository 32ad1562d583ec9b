//! Register code to Cranelift's IR.

mod arithmetic;
mod bundle;
mod half;

use super::compiler::{Constants, signature};
use super::lanes::{self, Shape};
use super::optimize::flow;
use bundle::{Ends, View};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, Type, Value, types};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, Variable};
use ir_core::exec::code::{Action, Block, Code, Exit, Place, Reg, Step};
use ir_core::ir::{BlockId, Scalar, Table};
use smallvec::SmallVec;

/// What host code and kernels each add to the translation.
pub(super) trait Dialect {
    /// Gives the step's result, if it has one.
    fn step(&mut self, translator: &mut Translator, step: &Step) -> Option<Value>;

    /// Any exit but a jump or a branch.
    fn exit(&mut self, translator: &mut Translator, block: &Block);
}

/// A `boolean` is an `i8`. The other scalars below 32 bits, F16 and BF16 among them, are extended to `i32`.
pub(super) struct Translator<'a, 'f> {
    pub(super) builder: &'a mut FunctionBuilder<'f>,
    pub(super) constants: &'a mut Constants,
    pub(super) code: &'a Code,
    pub(super) blocks: Table<BlockId, ir::Block>,
    /// For each register that the garbage collector must see, where each of its values is also stored.
    pub(super) roots: Table<Reg, Option<(ir::StackSlot, i32)>>,
    homes: Table<Reg, SmallVec<[Home; 2]>>,
    shapes: Table<Reg, Shape>,
    ends: Table<Reg, Option<Ends>>,
    view: View,
}

#[derive(Clone, Copy)]
enum Home {
    Unwritten,
    Value(Value),
    Constant(u64),
    Variable(Variable),
}

/// Nothing that is translated can trap, since every check is a branch.
pub(super) const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

impl<'a, 'f> Translator<'a, 'f> {
    /// Starts in an entry block, for the caller to give the parameters their values. `code` is [tidy](flow::tidy).
    pub(super) fn new(builder: &'a mut FunctionBuilder<'f>, constants: &'a mut Constants, code: &'a Code) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let blocks = code.blocks.values().map(|_| builder.create_block()).collect();
        let shapes = lanes::shapes(code);
        let homes = |(reg, &is_value): (Reg, &bool)| {
            let (parts, ty) = bundle::parts(code.kinds[reg].scalar(), shapes[reg]);
            (0..parts)
                .map(|_| if is_value { Home::Unwritten } else { Home::Variable(builder.declare_var(ty)) })
                .collect()
        };
        let (homes, roots, ends) =
            (flow::values(code).iter().map(homes).collect(), code.kinds.side(None), code.kinds.side(None));
        Self { builder, constants, code, blocks, roots, homes, shapes, ends, view: View::Lane(0) }
    }

    /// The machine function's own parameter, while still in the entry block.
    pub(super) fn parameter(&self, index: usize) -> Value {
        self.builder.block_params(ir::Block::from_u32(0))[index]
    }

    pub(super) fn body(&mut self, dialect: &mut dyn Dialect) {
        self.jump(BlockId(0));
        for (id, block) in self.code.blocks.iter() {
            self.builder.switch_to_block(self.blocks[id]);
            if block.is_cold {
                self.builder.set_cold_block(self.blocks[id]);
            }
            block.steps.iter().for_each(|step| self.step(step, dialect));
            match block.exit {
                Exit::Jump(next) => self.jump(next),
                Exit::Branch { test, then, otherwise } => self.branch(test, self.blocks[then], self.blocks[otherwise]),
                _ => dialect.exit(self, block),
            }
        }
    }

    fn step(&mut self, step: &Step, dialect: &mut dyn Dialect) {
        match (step.to, &step.action) {
            (Some(to), &Action::Constant(bits)) if self.is_value(to) => self.homes[to][0] = Home::Constant(bits),
            _ if self.varies(step) => self.step_in_lanes(step, dialect),
            _ => {
                if let Some((to, value)) = step.to.zip(self.perform(step, dialect)) {
                    self.set(to, value);
                }
            }
        }
    }

    /// Does a step in one lane, and gives its result.
    fn perform(&mut self, step: &Step, dialect: &mut dyn Dialect) -> Option<Value> {
        match (step.to, &step.action) {
            (_, &Action::Load { ty, place, .. }) => {
                let address = self.address(ty, place);
                Some(self.load(ty, address, 0))
            }
            (_, &Action::Store { ty, place, value }) => {
                let (address, value) = (self.address(ty, place), self.get(value));
                self.store(ty, address, 0, value);
                None
            }
            (_, Action::Host(_) | Action::Kernel(_)) => dialect.step(self, step),
            (to, action) => to.map(|to| self.compute(action, self.scalar(to))),
        }
    }

    pub(super) fn ins(&mut self) -> FuncInstBuilder<'_, 'f> {
        self.builder.ins()
    }

    pub(super) fn scalar(&self, reg: Reg) -> Scalar {
        self.code.kinds[reg].scalar()
    }

    fn is_value(&self, reg: Reg) -> bool {
        !matches!(self.homes[reg][0], Home::Variable(_))
    }

    fn part(&mut self, reg: Reg, part: usize) -> Value {
        match self.homes[reg][part] {
            Home::Value(value) => value,
            Home::Variable(variable) => self.builder.use_var(variable),
            Home::Constant(bits) => self.constant(self.scalar(reg), bits),
            Home::Unwritten => self.constant(self.scalar(reg), 0),
        }
    }

    pub(super) fn known(&self, reg: Reg) -> Option<u64> {
        match self.homes[reg][0] {
            Home::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub(super) fn set(&mut self, reg: Reg, value: Value) {
        self.set_part(reg, 0, value);
        if let Some((slot, offset)) = self.roots[reg] {
            self.ins().stack_store(types::I64, value, slot, offset);
        }
    }

    fn set_part(&mut self, reg: Reg, part: usize, value: Value) {
        match self.homes[reg][part] {
            Home::Variable(variable) => self.builder.def_var(variable, value),
            _ => self.homes[reg][part] = Home::Value(value),
        }
    }

    pub(super) fn word(&mut self, bits: u64) -> Value {
        self.constant(Scalar::Long, bits)
    }

    fn constant(&mut self, ty: Scalar, bits: u64) -> Value {
        match ty {
            Scalar::Float => self.ins().f32const(f32::from_bits(bits as u32)),
            Scalar::Double => self.ins().f64const(f64::from_bits(bits)),
            Scalar::Long => self.ins().iconst(types::I64, bits as i64),
            _ => self.ins().iconst(type_of(ty), i64::from(bits as u32)),
        }
    }

    /// A register's bits, as the interpreter holds them.
    pub(super) fn bits(&mut self, reg: Reg) -> Value {
        let value = self.get(reg);
        match self.scalar(reg) {
            Scalar::Long => value,
            Scalar::Double => self.reinterpret(Scalar::Long, value),
            Scalar::Float => {
                let bits = self.reinterpret(Scalar::Int, value);
                self.ins().uextend(types::I64, bits)
            }
            _ => self.ins().sextend(types::I64, value),
        }
    }

    /// Stores the bits of `regs` in consecutive words.
    pub(super) fn spill(&mut self, address: Value, regs: &[Reg]) {
        for (offset, &reg) in (0..).step_by(8).zip(regs) {
            let bits = self.bits(reg);
            self.ins().store(MEMORY, bits, address, offset);
        }
    }

    pub(super) fn address(&mut self, ty: Scalar, place: Place) -> Value {
        if let (View::Lane(lane @ 1..), Some(spacing)) = (self.view, self.spacing(ty, place)) {
            self.view = View::Lane(0);
            let first = self.address(ty, place);
            self.view = View::Lane(lane);
            return self.ins().iadd_imm_s(first, lane as i64 * spacing);
        }
        let mut address = self.get(place.base);
        if let Some(index) = place.index {
            let index = self.bits(index);
            let distance = self.ins().ishl_imm_u(index, i64::from(ty.size().ilog2()));
            address = self.ins().iadd(address, distance);
        }
        self.ins().iadd_imm_u(address, i64::from(place.offset))
    }

    pub(super) fn load(&mut self, ty: Scalar, address: Value, offset: i32) -> Value {
        match ty {
            Scalar::Bool => {
                let byte = self.ins().load(types::I8, MEMORY, address, offset);
                self.ins().icmp_imm_u(ir::condcodes::IntCC::NotEqual, byte, 0)
            }
            Scalar::Byte => self.ins().sload8(types::I32, MEMORY, address, offset),
            Scalar::Short => self.ins().sload16(types::I32, MEMORY, address, offset),
            Scalar::Char | Scalar::F16 | Scalar::BF16 => self.ins().uload16(types::I32, MEMORY, address, offset),
            _ => self.ins().load(type_of(ty), MEMORY, address, offset),
        }
    }

    pub(super) fn store(&mut self, ty: Scalar, address: Value, offset: i32, value: Value) {
        match ty {
            Scalar::Byte => self.ins().istore8(MEMORY, value, address, offset),
            _ if ty.size() == 2 => self.ins().istore16(MEMORY, value, address, offset),
            _ => self.ins().store(MEMORY, value, address, offset),
        };
    }

    pub(super) fn jump(&mut self, block: BlockId) {
        let block = self.blocks[block];
        self.ins().jump(block, &[]);
    }

    /// Goes on in a cold block where `test` is true, and gives the block for when it is false.
    pub(super) fn rarely(&mut self, test: Value) -> ir::Block {
        let (rare, usual) = (self.builder.create_block(), self.builder.create_block());
        if self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block)) {
            self.builder.set_cold_block(usual);
        }
        self.builder.set_cold_block(rare);
        self.ins().brif(test, rare, &[], usual, &[]);
        self.builder.switch_to_block(rare);
        usual
    }

    /// Calls an `extern "C"` function from words to a word.
    pub(super) fn call_c(&mut self, function: Value, args: &[Value]) -> Value {
        let signature = self.builder.import_signature(signature(self.builder.func.signature.call_conv, args.len(), 1));
        let call = self.ins().call_indirect(signature, function, args);
        self.builder.inst_results(call)[0]
    }

    pub(super) fn give(&mut self, status: u64) {
        let status = self.word(status);
        self.ins().return_(&[status]);
    }

    /// The type of a scalar in the current view.
    fn viewed(&self, ty: Scalar) -> Type {
        if self.is_vector() { bundle::vector_of(ty) } else { type_of(ty) }
    }

    fn reinterpret(&mut self, ty: Scalar, value: Value) -> Value {
        let ty = self.viewed(ty);
        self.ins().bitcast(ty, MemFlagsData::new(), value)
    }
}

pub(super) fn type_of(ty: Scalar) -> Type {
    match ty {
        Scalar::Bool => types::I8,
        Scalar::Long => types::I64,
        Scalar::Float => types::F32,
        Scalar::Double => types::F64,
        _ => types::I32,
    }
}
