//! Methods with a [`Builtin`] meaning, and the arithmetic that they share with operators.

use super::Lowered;
use super::form::{Form, Operand};
use super::translator::{Frame, Known, Translator};
use crate::ir::{
    BinaryOp, Builtin, Check, CoreOp, Function, GpuOp, Id, Inst, JavaOp, Op, Pointee, Scalar, Space, Type, Value, eval,
};
use alloc::vec::Vec;

impl Translator<'_, '_> {
    pub(super) fn builtin(
        &mut self,
        frame: &Frame,
        call: &Inst,
        method: &Function,
        builtin: &Builtin,
        args: &[Operand],
    ) -> Lowered<Operand> {
        match *builtin {
            Builtin::Op { ref op } => self.builtin_op(method, op, args),
            Builtin::Create { space, layout } => self.create(frame.source.id, call.result, space, layout),
            Builtin::SetBits => self.set_bits(method, args),
            Builtin::SetLane { lane } => self.set_lane(frame, call, method, lane, args),
            Builtin::Text | Builtin::Concat | Builtin::Print { .. } | Builtin::Printf => {
                self.for_each_case(args, &mut |translator, args| translator.printing(method, builtin, args))
            }
            Builtin::Get { member }
            | Builtin::Set { member }
            | Builtin::View { member }
            | Builtin::LoadVector { member }
            | Builtin::StoreVector { member }
            | Builtin::AtomicIncrement { member } => self.for_each_case(&args[..1], &mut |translator, receiver| {
                translator.accessor(method, builtin, member, &receiver[0], &args[1..])
            }),
        }
    }

    /// The device value of the argument at `position`.
    pub(super) fn argument(&mut self, method: &Function, position: usize, arg: &Operand) -> Lowered<Value> {
        self.plain(arg.clone(), method.type_of(method.params[position]))
    }

    fn builtin_op(&mut self, method: &Function, op: &Op, args: &[Operand]) -> Lowered<Operand> {
        let result = self.lowering.device_type(method.result).filter(|_| !matches!(op, Op::Host(_)));
        let result = result.ok_or_else(|| self.refuse_method(method, "only the host can"))?;
        let op = self.with_operands(op, &mut |translator, parameter| {
            let arg = &args[parameter.index()];
            match arg.form {
                Form::Reference { pointee: Pointee::Struct { .. }, .. } => Ok(translator.pointer(arg)),
                _ => translator.argument(method, parameter.index(), arg),
            }
        })?;
        Ok(self.compute(op, result))
    }

    /// Emits an op on device values, with the check that it needs.
    pub(super) fn compute(&mut self, mut op: Op, ty: Type) -> Operand {
        match op {
            Op::Gpu(GpuOp::Barrier { ref mut checked }) => {
                (*checked, self.effects.has_barrier) = (true, true);
                [Space::Global, Space::Local].into_iter().for_each(|space| self.note_change(space));
            }
            Op::Tile(ref tile) if tile.writes().is_some() => self.note_change(Space::Global),
            _ => {}
        }
        if ty == Type::Void {
            self.build.effect(op);
            return Operand::erased();
        }
        let value = self.compute_value(op, ty);
        self.operand_of(value)
    }

    /// [`Self::compute`] for an op that has a result and changes nothing.
    pub(super) fn compute_value(&mut self, mut op: Op, ty: Type) -> Value {
        // The last bits of a function are the device's to choose.
        let is_open = matches!(op, Op::Java(JavaOp::Math { .. })) && !ty.is_integer();
        let constant =
            ty.scalar().filter(|_| !is_open).and_then(|ty| eval::fold(&op, ty, &|value| self.constant_of(value)));
        if let Some(constant) = constant
            && (self.library_call.is_some() || matches!(op, Op::Core(CoreOp::Constant { .. })))
        {
            return self.constant(constant);
        }
        // The user's own arithmetic stays as written, but its value can serve as an array's length.
        let mut known = constant.filter(|_| ty.is_integer()).map(Known::Constant);
        match op {
            Op::Java(JavaOp::Convert { value } | JavaOp::Bitcast { value }) if self.build.type_of(value) == ty => {
                return value;
            }
            Op::Java(JavaOp::Convert { value }) if (self.build.type_of(value), ty) == (Type::INT, Type::LONG) => {
                known = Some(Known::Widened(value));
            }
            Op::Java(JavaOp::Bitcast { value }) => match self.origin(value) {
                Some(Known::Bitcast(original)) if self.build.type_of(original) == ty => {
                    return original;
                }
                _ => known = Some(Known::Bitcast(value)),
            },
            Op::Java(JavaOp::Binary { op: BinaryOp::Div | BinaryOp::Rem, ref mut rhs, .. })
                if ty.is_integer() && self.constant_of(*rhs).is_none_or(|divisor| divisor.bits() == 0) =>
            {
                *rhs = self.check(*rhs, Check::Divisor);
            }
            _ => {}
        }
        let value = self.build.value(op, ty);
        if known.is_some() {
            *self.known.entry(value) = known;
        }
        value
    }

    pub(super) fn check(&mut self, value: Value, check: Check) -> Value {
        self.build.value(GpuOp::Check { value, check, item: Vec::new() }, self.build.type_of(value))
    }

    /// `value` as `scalar`: the bits where a `short` stands for an F16 or BF16, and otherwise the number.
    pub(super) fn reinterpret(&mut self, value: Value, scalar: Scalar) -> Value {
        let op = match (self.build.type_of(value).scalar(), scalar) {
            (Some(Scalar::Short), Scalar::F16 | Scalar::BF16) | (Some(Scalar::F16 | Scalar::BF16), Scalar::Short) => {
                JavaOp::Bitcast { value }
            }
            _ => JavaOp::Convert { value },
        };
        self.compute_value(op.into(), scalar.into())
    }

    fn set_bits(&mut self, method: &Function, args: &[Operand]) -> Lowered<Operand> {
        let bits = self.argument(method, 1, &args[1])?;
        let mut receiver = [args[0].clone()];
        self.need_reference(&mut receiver[0]);
        self.for_each_case(&receiver, &mut |translator, receiver| match receiver[0].form {
            Form::Reference { space, pointee: Pointee::Scalar { scalar }, .. } => {
                let (base, index) = translator.address(&receiver[0]);
                let value = translator.reinterpret(bits, scalar);
                translator.store(space, base, index, value);
                Ok(Operand::erased())
            }
            Form::Null => translator.fault_on_null(Type::Void),
            _ => Ok(Operand::erased()),
        })
    }

    fn set_lane(
        &mut self,
        frame: &Frame,
        call: &Inst,
        method: &Function,
        lane: u8,
        args: &[Operand],
    ) -> Lowered<Operand> {
        let Some(var) = frame.source.read_from[call.op.operands()[0]] else { return Ok(Operand::erased()) };
        let value = self.argument(method, 1, &args[1])?;
        // The argument may have changed the variable since the receiver was read.
        let current = self.read_variable(frame, var)?;
        let vector = self.argument(method, 0, &current)?;
        let ty @ Type::Vector { element, lanes } = self.build.type_of(vector) else {
            return Err(self.refuse_method(method, "its receiver is no vector"));
        };
        let mut lane_value = |index| match index == lane {
            true => value,
            false => self.build.value(GpuOp::Lane { vector, lane: index }, element),
        };
        let lanes = (0..lanes).map(&mut lane_value).collect();
        let changed = self.compute(GpuOp::Pack { lanes }.into(), ty);
        self.write_variable(frame, var, changed).map(|()| Operand::erased())
    }
}
