//! The `gpu` ops on ids, references and memory.

use super::super::Target;
use super::super::expression::{Expr, Form};
use super::super::statement::Statement;
use super::Printer;
use super::folding::{Reads, Writes};
use crate::analysis::access::Holder;
use crate::ir::{
    AtomicOp, Axis, BinaryOp, Extent, GpuOp, IdKind, Inst, LayoutId, Pointee, Scalar, ShuffleMode, Space, Type, Value,
};
use alloc::format;
use alloc::string::{String, ToString};

impl Printer<'_> {
    pub(super) fn gpu(&mut self, inst: &Inst, op: &GpuOp) {
        match *op {
            GpuOp::Id { kind: kind @ (IdKind::Global | IdKind::GlobalSize), axis } if self.target == Target::Cuda => {
                self.define_as(
                    inst,
                    self.id(kind, axis),
                    &format!("g{}{axis}", if kind == IdKind::Global { 'i' } else { 's' }),
                );
            }
            GpuOp::Id { kind, axis } => self.define_cheap(inst, self.id(kind, axis)),
            GpuOp::Alloc { count, align } => self.alloc(inst, count, align),
            GpuOp::Member { base, member } => match self.member(base, member) {
                Some((place, Extent::One | Extent::Size)) => self.define_cheap(inst, place.address()),
                Some((array, _)) => self.define_cheap(inst, array),
                None => self.unprintable(inst),
            },
            GpuOp::Size { buffer, member } => match self.type_of(buffer) {
                Type::Ptr { space, pointee: Pointee::Struct { layout } } => {
                    let buffer = self.repeatable(buffer);
                    self.define_cheap(inst, self.size(&buffer, space, layout, member));
                }
                _ => self.unprintable(inst),
            },
            GpuOp::Offset { base, index } => {
                let element = self.operand(base).element(&self.operand(index));
                self.define_cheap(inst, element.address());
            }
            GpuOp::At { base, bytes } => self.at(inst, base, bytes),
            GpuOp::Load { base, index, aligned } => {
                self.folding.note(Reads::through(self.type_of(base)));
                let value = match self.result_type(inst) {
                    Type::Vector { element, lanes } => self.load_vector(base, index, element, lanes, aligned),
                    _ => self.operand(base).element(&self.operand(index)),
                };
                self.define(inst, value);
            }
            GpuOp::Store { base, index, value, aligned } => match self.type_of(value) {
                Type::Vector { element, lanes } => self.store_vector([base, index, value], element, lanes, aligned),
                _ => {
                    let (place, value) = (self.operand(base).element(&self.operand(index)), self.operand(value));
                    self.store(base, &place, &value);
                }
            },
            GpuOp::Copy { to, from } => {
                let (place, value) = (self.operand(to).pointee(), self.operand(from).pointee());
                self.store(to, &place, &value);
            }
            GpuOp::Atomic { op: AtomicOp::Add, base, index, value } => self.atomic_add(inst, base, index, value),
            GpuOp::Pack { ref lanes } => self.pack_op(inst, lanes),
            GpuOp::Lane { vector, lane } => self.lane_op(inst, vector, lane),
            GpuOp::Shuffle { mode, value, lane } if self.target == Target::Cuda => {
                self.shuffle(inst, mode, value, lane)
            }
            _ => self.unprintable(inst),
        }
    }

    pub(super) fn id(&self, kind: IdKind, axis: Axis) -> Expr {
        let mut terms = self.target.id(kind, axis).into_iter().map(Expr::name);
        let first = terms.next().unwrap_or_else(|| Expr::name("0"));
        let id = terms.zip(["*", "+"]).fold(first, |id, (term, operator)| Expr::binary(&id, operator, &term));
        id.soft_cast("int", Form::Id)
    }

    pub(super) fn store(&mut self, base: Value, place: &Expr, value: &Expr) {
        self.flush(&Writes::through(self.type_of(base)));
        self.statement(place.assignment(value));
    }

    fn alloc(&mut self, inst: &Inst, count: u32, align: u32) {
        let (Some(result), Type::Ptr { space, pointee }) = (inst.result, self.result_type(inst)) else { return };
        let name = self.name_value(result, if space == Space::Local { "shared" } else { "array" });
        if let Some((block, offset)) =
            self.dynamic.as_ref().and_then(|(block, parts)| Some((block, parts.offsets.get(&result)?)))
        {
            let ty = self.unit.types.pointee(pointee);
            self.declare_storage(format!("{ty} *{name} = ({ty} *)({block} + {offset});"));
            return self.bind(result, Expr::name(name));
        }
        let is_single = count == 1 && matches!(pointee, Pointee::Struct { .. });
        let storage = if space == Space::Local { self.spelling.local } else { "" };
        let extent = if is_single { String::new() } else { format!("[{}]", count.max(1)) };
        let is_plain = align <= pointee.align(&self.unit.module.layouts) || !self.unit.shows_alignment;
        let attribute = if is_plain { String::new() } else { format!(" __attribute__((aligned({align})))") };
        self.declare_storage(format!("{storage}{} {name}{extent}{attribute};", self.unit.types.pointee(pointee)));
        let pointer = if is_single { Expr::name(name).address() } else { Expr::name(name) };
        if space == Space::Local && self.unit.is_for_opencl_on_cpu {
            // PoCL 3 gives each work-item its own copy of local memory that all of them write before they read it,
            // unless the address escapes.
            let holder = self.namer.invent("escape");
            self.declare_storage(format!("__local void *volatile {holder} = {pointer};"));
        }
        self.bind(result, pointer);
    }

    fn member(&mut self, base: Value, member: u32) -> Option<(Expr, Extent)> {
        let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = self.type_of(base) else { return None };
        let name = self.unit.types.member(layout, member)?;
        let extent = self.unit.module.layouts[layout].members[member as usize].extent.clone();
        Some((self.operand(base).member(name), extent))
    }

    /// A size member. One that lies after a bound array is read at its offset, which the sizes before it give.
    fn size(&self, buffer: &Expr, space: Space, id: LayoutId, member: u32) -> Expr {
        if let Some(name) = self.unit.types.member(id, member) {
            return buffer.member(name);
        }
        let layouts = &self.unit.module.layouts;
        let (start, steps) = layouts[id].path_to(member, layouts);
        let long = |number: u64| self.constant(number.cast_signed().into());
        let offset = steps.fold(long(start), |offset, step| {
            let times = |bytes, &size| Expr::binary(&bytes, "*", &self.size(buffer, space, id, size));
            let mut end = Expr::binary(&offset, "+", &step.sizes.iter().fold(long(step.bytes), times));
            if step.gap > 0 {
                end = Expr::binary(&end, "+", &long(step.gap));
            }
            step.mask.iter().fold(end, |end, &mask| Expr::binary(&end, "&", &self.constant(mask.into())))
        });
        let ty = self.unit.types.name(Type::Ptr { space, pointee: layouts[id].members[member as usize].ty }, true);
        self.past(buffer, space, Pointee::Struct { layout: id }, &offset, true).cast(&ty).pointee()
    }

    fn at(&mut self, inst: &Inst, base: Value, bytes: Value) {
        let (Some(result), Type::Ptr { space, pointee }) = (inst.result, self.type_of(base)) else { return };
        let is_const = !self.unit.accesses.through(self.id, Holder::Value(result)).writes;
        let (base, bytes) = (self.operand(base), self.operand(bytes));
        let address = self.past(&base, space, pointee, bytes.unwidened(), is_const);
        self.define(inst, address.cast(&self.type_name(Holder::Value(result))));
    }

    /// The address `bytes` past the first member of what `base` points at.
    fn past(&self, base: &Expr, space: Space, pointee: Pointee, bytes: &Expr, is_const: bool) -> Expr {
        let mut address =
            base.cast(&format!("{}{}char *", self.spelling.space(space), if is_const { "const " } else { "" }));
        if let Pointee::Struct { layout } = pointee
            && let lead @ 1.. = self.unit.module.layouts[layout].lead
        {
            address = Expr::binary(&address, "+", &Expr::name(lead.to_string()));
        }
        Expr::binary(&address, "+", bytes)
    }

    fn atomic_add(&mut self, inst: &Inst, base: Value, index: Value, value: Value) {
        let (Type::Ptr { space, .. }, Some(ty)) = (self.type_of(base), self.type_of(value).scalar()) else { return };
        if space == Space::Private {
            let place = self.repeatable(base).element(&self.repeatable(index));
            let value = self.repeatable(value);
            self.define_now(inst, place.clone());
            self.begin(inst.loc);
            let sum = self.binary(BinaryOp::Add, ty, &place, &value, false);
            return self.store(base, &place, &sum);
        }
        let (address, value) = (self.operand(base).element(&self.operand(index)).address(), self.operand(value));
        let call = match (self.target, ty) {
            (Target::Cuda, Scalar::Int | Scalar::Float | Scalar::Double) => Expr::call("atomicAdd", &[address, value]),
            (Target::Cuda, Scalar::Long) => {
                let args = [address.cast("unsigned long long *"), self.unsigned(&value, ty)];
                self.signed(Expr::call("atomicAdd", &args), ty)
            }
            (Target::OpenCl, Scalar::Int) => Expr::call("atomic_add", &[address, value]),
            _ => return self.unprintable(inst),
        };
        let fence = self.unit.atomics_order.then(|| self.located(self.spelling.fence));
        self.flush(&Writes::memory());
        self.out.extend(fence.clone().map(Statement::Expression));
        self.define_now(inst, call);
        self.out.extend(fence.map(Statement::Expression));
    }

    fn shuffle(&mut self, inst: &Inst, mode: ShuffleMode, value: Value, lane: Value) {
        let Some(ty) = self.type_of(value).scalar() else { return self.unprintable(inst) };
        let function = match mode {
            ShuffleMode::From => "__shfl_sync",
            ShuffleMode::Down => "__shfl_down_sync",
            ShuffleMode::Xor => "__shfl_xor_sync",
        };
        let (value, lane) = (self.operand(value), self.operand(lane).assigned().clone());
        let is_narrow = ty.size() < 4;
        let call =
            Expr::call(function, &[Expr::name("0xffffffff"), if is_narrow { value.cast("int") } else { value }, lane]);
        self.define_now(inst, if is_narrow { call.cast(self.spelling.scalar(ty)) } else { call });
    }
}
