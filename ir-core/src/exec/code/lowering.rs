//! Register code for the ops that host code and kernels have in common.

use super::{Action, Assembler, Callee, Catch, Code, Exit, Kind, Reg, Sites};
use crate::ir::{
    self, BlockId, Body, CoreOp, Edge, FuncId, Function, Id, Inst, JavaOp, Loc, Module, Op, Table, Type, Value, Var,
};
use alloc::vec::Vec;
use smallvec::SmallVec;

/// The registers of one value: one for each lane or element.
pub(crate) type Regs = SmallVec<[Reg; 4]>;

/// The state of lowering one function. Its user goes through [`instructions`](Self::instructions), lowers the ops of
/// its own dialects, and hands the rest to [`common`](Self::common).
pub(crate) struct Lowering<'a> {
    pub(crate) module: &'a Module,
    pub(crate) function: &'a Function,
    pub(crate) out: Assembler,
    /// Where an exception from the current instruction goes.
    pub(crate) catch: Option<Catch>,
    id: FuncId,
    values: Table<Value, Regs>,
    vars: Table<Var, Regs>,
    /// Where each flat block starts.
    starts: Table<BlockId, BlockId>,
    current: Option<BlockId>,
    loc: Loc,
}

impl<'a> Lowering<'a> {
    /// `function` is the module's function `id`, flattened.
    pub(crate) fn new(module: &'a Module, id: FuncId, function: &'a Function, sites: &mut Sites) -> Self {
        let loc = Loc::default();
        let mut out = Assembler::new(Code::default(), sites.add(id, loc));
        let values: Table<Value, Regs> =
            function.values.values().map(|slot| registers(module, slot.ty, &mut out)).collect();
        let vars = function.vars.values().map(|slot| registers(module, slot.ty, &mut out)).collect();
        out.code.params = function.params.iter().flat_map(|&param| values[param].clone()).collect();
        let starts = blocks(function).map(|_| out.new_block()).collect();
        let mut lowering = Self { module, function, out, catch: None, id, values, vars, starts, current: None, loc };
        lowering.mark_loops();
        if let Some(&first) = lowering.starts.get(BlockId(0)) {
            lowering.out.end(Exit::Jump(first));
        }
        lowering
    }

    fn mark_loops(&mut self) {
        for (from, block) in blocks(self.function) {
            let Some(last) = block.insts.last() else { continue };
            last.op.for_each_item(|item| {
                if let ir::Item::BlockId(to) = item
                    && to <= from
                    && self.out.code.blocks[self.starts[to]].loop_entry.is_none()
                {
                    let (entry, head) = (self.out.new_block(), self.starts[to]);
                    self.out.code.blocks[entry].exit = Exit::Jump(head);
                    self.out.code.blocks[head].loop_entry = Some(entry);
                }
            });
        }
    }

    pub(crate) fn instructions(&self) -> impl Iterator<Item = (BlockId, &'a Inst)> + use<'a> {
        blocks(self.function).flat_map(|(id, block)| block.insts.iter().map(move |inst| (id, inst)))
    }

    /// Gets ready to lower `inst`, of the flat block `block`.
    pub(crate) fn begin(&mut self, block: BlockId, inst: &Inst, sites: &mut Sites) {
        if self.current.replace(block) != Some(block) {
            self.out.block = self.starts[block];
            self.catch = self.flat(block).handler.map(|handler| Catch {
                exception: self.reg(self.flat(handler).params[0]),
                block: self.starts[handler],
            });
        }
        if core::mem::replace(&mut self.loc, inst.loc) != inst.loc {
            self.out.site = sites.add(self.id, inst.loc);
        }
    }

    pub(crate) fn regs(&self, value: Value) -> Regs {
        self.values[value].clone()
    }

    /// The register of a scalar or a reference.
    pub(crate) fn reg(&self, value: Value) -> Reg {
        self.values[value][0]
    }

    pub(crate) fn all_regs(&self, values: &[Value]) -> Vec<Reg> {
        values.iter().flat_map(|&value| self.regs(value)).collect()
    }

    pub(crate) fn results(&self, result: Option<Value>) -> Regs {
        result.map(|result| self.regs(result)).unwrap_or_default()
    }

    pub(crate) fn assign(&mut self, to: &[Reg], from: &[Reg]) {
        to.iter().zip(from).for_each(|(&to, &from)| self.out.copy(to, from));
    }

    pub(crate) fn call(&mut self, callee: Callee, args: Vec<Reg>, results: &[Reg]) {
        let (results, catch) = (results.to_vec(), self.catch);
        self.out.interrupt(|next| Exit::Call { callee, args, results, next: Some(next), catch });
    }

    /// Lowers `op` into the registers `to`. `false` if it belongs to host code or to kernels alone.
    pub(crate) fn common(&mut self, op: &Op, to: &[Reg]) -> bool {
        match op {
            Op::Core(op) => self.core(op, to),
            Op::Java(JavaOp::Return { value }) => {
                self.out.end(Exit::Return(self.all_regs(value.as_slice())));
                true
            }
            Op::Java(op) => {
                (0..to.len()).all(|lane| {
                    let action = self.arithmetic(op, lane, to[lane]);
                    action.map(|action| self.out.step(Some(to[lane]), action)).is_some()
                }) && !to.is_empty()
            }
            _ => false,
        }
    }

    fn core(&mut self, op: &CoreOp, to: &[Reg]) -> bool {
        match op {
            CoreOp::Constant { value } => {
                to.iter().for_each(|&to| self.out.step(Some(to), Action::Constant(value.bits())))
            }
            CoreOp::Null => to.iter().for_each(|&to| self.out.step(Some(to), Action::Constant(0))),
            CoreOp::Declare { init: None, .. } => {}
            CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value } => {
                self.assign(&self.vars[*var].clone(), &self.regs(*value));
            }
            CoreOp::Read { var } => self.assign(to, &self.vars[*var].clone()),
            CoreOp::Tuple { elements } => self.assign(to, &self.all_regs(elements)),
            CoreOp::Element { tuple, index } => {
                let Type::Tuple { tuple: ty } = self.function.type_of(*tuple) else { return false };
                let before = &self.module.tuples[ty].elements[..*index as usize];
                let skipped = before.iter().map(|&element| kinds(self.module, element).len()).sum::<usize>();
                self.assign(to, &self.regs(*tuple)[skipped..]);
            }
            CoreOp::Select { test, then, otherwise } => {
                for (lane, &to) in to.iter().enumerate() {
                    let [test, then, otherwise] = [test, then, otherwise].map(|&value| self.lane(value, lane));
                    self.out.step(Some(to), Action::Select { test, then, otherwise });
                }
            }
            CoreOp::Call { callee, args } => self.call(Callee::Known(*callee), self.all_regs(args), to),
            CoreOp::Jump { to } => self.jump(to),
            CoreOp::Branch { test, then, otherwise } => {
                let (then, otherwise) = (self.branch_target(then), self.branch_target(otherwise));
                self.out.end(Exit::Branch { test: self.reg(*test), then, otherwise });
            }
            CoreOp::Unreachable => self.out.end(Exit::Unreachable),
            _ => return false,
        }
        true
    }

    fn arithmetic(&self, op: &JavaOp, lane: usize, to: Reg) -> Option<Action> {
        let reg = |value: &Value| self.lane(*value, lane);
        let ty = |value: &Value| self.out.kind(reg(value)).scalar();
        let to = self.out.kind(to).scalar();
        Some(match op {
            JavaOp::Unary { op, value, plain } => Action::Unary { op: *op, ty: to, value: reg(value), plain: *plain },
            JavaOp::Binary { op, lhs, rhs, plain } => {
                Action::Binary { op: *op, ty: to, lhs: reg(lhs), rhs: reg(rhs), plain: *plain }
            }
            JavaOp::Compare { op, lhs, rhs } => Action::Compare { op: *op, ty: ty(lhs), lhs: reg(lhs), rhs: reg(rhs) },
            JavaOp::Math { op, args } => {
                let first = args.first()?;
                let args = core::array::from_fn(|index| reg(args.get(index).unwrap_or(first)));
                Action::Math { op: *op, ty: ty(first), args }
            }
            JavaOp::Convert { value } => Action::Convert { from: ty(value), to, value: reg(value) },
            JavaOp::Bitcast { value } => Action::Bitcast { to, value: reg(value) },
            _ => return None,
        })
    }

    /// A scalar stands for itself in every lane.
    fn lane(&self, value: Value, lane: usize) -> Reg {
        self.values[value].get(lane).copied().unwrap_or_else(|| self.reg(value))
    }

    fn jump(&mut self, edge: &Edge) {
        let mut args = self.all_regs(&edge.args);
        if args.len() > 1 {
            // A parameter may be passed on as another.
            args = args.into_iter().map(|arg| self.out.value(self.out.kind(arg), Action::Move(arg))).collect();
        }
        self.assign(&self.all_regs(&self.flat(edge.block).params), &args);
        self.out.end(Exit::Jump(self.target(edge.block)));
    }

    fn branch_target(&mut self, edge: &Edge) -> BlockId {
        if edge.args.is_empty() {
            return self.target(edge.block);
        }
        let (from, between) = (self.out.block, self.out.new_block());
        self.out.block = between;
        self.jump(edge);
        self.out.block = from;
        between
    }

    fn target(&self, block: BlockId) -> BlockId {
        let start = self.starts[block];
        let is_forward = Some(block) > self.current;
        self.out.code.blocks[start].loop_entry.filter(|_| is_forward).unwrap_or(start)
    }

    fn flat(&self, block: BlockId) -> &'a ir::Block {
        &flat_blocks(self.function)[block.index()]
    }
}

fn flat_blocks(function: &Function) -> &[ir::Block] {
    match &function.body {
        Body::Flat(blocks) => blocks.values().as_slice(),
        Body::None | Body::Nested(_) => &[],
    }
}

fn blocks(function: &Function) -> impl Iterator<Item = (BlockId, &ir::Block)> {
    (0..).map(BlockId).zip(flat_blocks(function))
}

fn registers(module: &Module, ty: Type, out: &mut Assembler) -> Regs {
    kinds(module, ty).into_iter().map(|kind| out.register(kind)).collect()
}

/// What the registers of a value of type `ty` hold.
pub(crate) fn kinds(module: &Module, ty: Type) -> SmallVec<[Kind; 4]> {
    match ty {
        Type::Void => SmallVec::new(),
        Type::Scalar { scalar } => SmallVec::from_elem(Kind::Scalar(scalar), 1),
        Type::Vector { element, lanes } => SmallVec::from_elem(Kind::Scalar(element), lanes.into()),
        Type::Object { .. } => SmallVec::from_elem(Kind::Object, 1),
        Type::Tuple { tuple } => module.tuples[tuple].elements.iter().flat_map(|&ty| kinds(module, ty)).collect(),
        _ => SmallVec::from_elem(Kind::LONG, 1),
    }
}
