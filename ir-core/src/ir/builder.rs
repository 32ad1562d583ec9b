//! Appends instructions to a region.

use super::{
    Axis, BinaryOp, CompareOp, Const, CoreOp, Def, Function, GpuOp, IdKind, Inst, JavaOp, Loc, MathOp, Op, Pointee,
    Region, Scalar, Space, Type, UnaryOp, Value, Var,
};
use alloc::vec::Vec;

/// New instructions get the location `loc`, and their values belong to `function`.
pub struct Builder<'f> {
    pub function: &'f mut Function,
    pub insts: Vec<Inst>,
    pub loc: Loc,
}

impl<'f> Builder<'f> {
    pub fn new(function: &'f mut Function, loc: Loc) -> Self {
        Self { function, insts: Vec::new(), loc }
    }

    pub fn finish(self) -> Region {
        self.insts.into()
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    /// An op with a result.
    pub fn value(&mut self, op: impl Into<Op>, ty: impl Into<Type>) -> Value {
        let result = self.function.new_value(ty);
        self.insts.push(Inst { result: Some(result), op: op.into(), loc: self.loc });
        result
    }

    /// An op without one.
    pub fn effect(&mut self, op: impl Into<Op>) {
        self.insts.push(Inst { result: None, op: op.into(), loc: self.loc });
    }

    /// Names a value, so that the C declares it.
    pub fn named(&mut self, name: &str, value: Value) -> Value {
        self.function.values[value].name = Some(name.into());
        value
    }

    /// The region that `fill` builds.
    pub fn region(&mut self, fill: impl FnOnce(&mut Self)) -> Region {
        let outer = core::mem::take(&mut self.insts);
        fill(self);
        core::mem::replace(&mut self.insts, outer).into()
    }

    /// The region that yields what `fill` returns.
    pub fn yielding(&mut self, fill: impl FnOnce(&mut Self) -> Value) -> Region {
        let mut result = None;
        let region = self.region(|builder| result = Some(fill(builder)));
        Region { result, ..region }
    }

    pub fn constant(&mut self, value: impl Into<Const>) -> Value {
        let value = value.into();
        self.value(CoreOp::Constant { value }, value.ty())
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.value(JavaOp::Unary { op, value, plain: false }, self.type_of(value))
    }

    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.value(JavaOp::Binary { op, lhs, rhs, plain: false }, self.type_of(lhs))
    }

    /// `lhs op rhs`, where the constant takes the type that the op needs.
    pub fn binary_by(&mut self, op: BinaryOp, lhs: Value, rhs: i64) -> Value {
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr);
        let rhs = if is_shift { self.constant(rhs as i32) } else { self.constant_like(lhs, rhs) };
        self.binary(op, lhs, rhs)
    }

    pub fn compare(&mut self, op: CompareOp, lhs: Value, rhs: Value) -> Value {
        self.value(JavaOp::Compare { op, lhs, rhs }, Type::BOOL)
    }

    pub fn compare_to(&mut self, op: CompareOp, lhs: Value, rhs: i64) -> Value {
        let rhs = self.constant_like(lhs, rhs);
        self.compare(op, lhs, rhs)
    }

    /// `value` as a constant of the type of the scalar `model`.
    pub fn constant_like(&mut self, model: Value, value: i64) -> Value {
        let ty = self.type_of(model).scalar().unwrap_or(Scalar::Int);
        self.constant(Const::from(value).convert(ty))
    }

    /// A function whose result has the type of its operands.
    pub fn math(&mut self, op: MathOp, args: &[Value]) -> Value {
        self.value(JavaOp::Math { op, args: args.into() }, self.type_of(args[0]))
    }

    /// Java's cast; nothing if the value has that type already.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        if self.type_of(value) == Type::of(to) { value } else { self.value(JavaOp::Convert { value }, to) }
    }

    pub fn select(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        self.value(CoreOp::Select { test, then, otherwise }, self.type_of(then))
    }

    pub fn declare(&mut self, name: Option<&str>, init: Value) -> Var {
        let var = self.function.new_var(name, self.type_of(init));
        self.effect(CoreOp::Declare { var, init: Some(init) });
        var
    }

    pub fn read(&mut self, var: Var) -> Value {
        self.value(CoreOp::Read { var }, self.function.vars[var].ty)
    }

    pub fn write(&mut self, var: Var, value: Value) {
        self.effect(CoreOp::Write { var, value });
    }

    /// Zero in every lane of a scalar or vector.
    pub fn zero(&mut self, ty: Type) -> Value {
        let (element, lanes) = ty.lanes().unwrap_or((Scalar::Int, 1));
        let zero = self.constant(Const::zero(element));
        if lanes == 1 { zero } else { self.value(GpuOp::Pack { lanes: alloc::vec![zero; lanes.into()] }, ty) }
    }

    pub fn when(&mut self, test: Value, fill: impl FnOnce(&mut Self)) {
        let then = self.region(fill);
        self.effect(CoreOp::If { test, then, otherwise: Region::default() });
    }

    /// `for (name = start; name < end; name += step)`.
    pub fn count(&mut self, name: &str, [start, end, step]: [Value; 3], fill: impl FnOnce(&mut Self, Value)) {
        let index = self.function.new_value(self.type_of(start));
        self.named(name, index);
        let label = self.function.new_label();
        let body = self.region(|builder| fill(builder, index));
        let (index, compare) = (Def(index), CompareOp::Lt);
        self.effect(CoreOp::For { label, index, start, compare, end, step, plain: false, unroll: false, body });
    }

    pub fn id(&mut self, kind: IdKind, axis: Axis) -> Value {
        self.value(GpuOp::Id { kind, axis }, Type::INT)
    }

    /// `count` scalars, aligned for any vector access.
    pub fn alloc(&mut self, space: Space, element: Scalar, count: u32) -> Value {
        self.value(GpuOp::Alloc { count, align: 16 }, Type::Ptr { space, pointee: element.into() })
    }

    /// The scalar at `base[index]`.
    pub fn load(&mut self, base: Value, index: Value) -> Value {
        let ty = match self.type_of(base) {
            Type::Ptr { pointee: Pointee::Scalar { scalar }, .. } => Type::of(scalar),
            _ => Type::Void,
        };
        self.value(GpuOp::Load { base, index, aligned: false }, ty)
    }

    pub fn store(&mut self, base: Value, index: Value, value: Value) {
        self.effect(GpuOp::Store { base, index, value, aligned: false });
    }

    /// A barrier that the whole group is known to reach.
    pub fn barrier(&mut self) {
        self.effect(GpuOp::Barrier { checked: false });
    }
}
