//! The accessors of buffers, and of the structs in them.

use super::Host;
use crate::exec::code::{Action, Callee, HostAction, Kind, Place, Reg};
use crate::exec::host::classes::object_class;
use crate::exec::host::object::{BUFFER_END, BUFFER_MEMBERS, MAPPED_BUFFER, MAPPED_OFFSET};
use crate::ir::{BinaryOp, Builtin, CompareOp, Extent, Function, Hook, JavaOp, Layout, Op, Scalar, Type, Value};

/// A checked place in a buffer's storage.
#[derive(Clone, Copy)]
struct Part {
    buffer: Reg,
    offset: Reg,
}

impl Host<'_> {
    /// `None`, with nothing lowered, if the builtin has no meaning on the host.
    pub(super) fn accessor(
        &mut self,
        accessor: &Function,
        builtin: &Builtin,
        args: &[Value],
        result: Option<Value>,
    ) -> Option<()> {
        let class = object_class(accessor.type_of(*accessor.params.first()?))?;
        let layout = &self.module.layouts[self.module.classes[class].layout?];
        let value = match (builtin, args) {
            (&Builtin::Get { member }, &[this]) if layout.members[member as usize].extent == Extent::Size => {
                let buffer = self.object(this);
                let size = self.constant_word(buffer, BUFFER_MEMBERS + 16 * member + 8);
                Some(self.lowering.out.convert(size, self.kind(result?).scalar()))
            }
            (&Builtin::Get { member }, &[this, ref index @ ..]) => {
                let part = self.member(this, layout, member, index.first());
                Some(match object_class(accessor.result) {
                    Some(class) => {
                        let reference = self.new_object(class);
                        self.lowering.out.store(Place::at(reference, MAPPED_BUFFER), part.buffer);
                        self.lowering.out.store(Place::at(reference, MAPPED_OFFSET), part.offset);
                        reference
                    }
                    None => self.load(part, accessor.result.scalar()?),
                })
            }
            (&Builtin::Set { member }, &[this, ref index @ .., value]) => {
                let value = if self.kind(value) == Kind::Object { self.half_bits(value)? } else { self.reg(value) };
                let part = self.member(this, layout, member, index.first());
                self.store(part, value);
                None
            }
            (&Builtin::AtomicIncrement { member }, &[this]) => {
                let part = self.member(this, layout, member, None);
                let old = self.load(part, Scalar::Int);
                let new = self.lowering.out.binary_by(BinaryOp::Add, old, 1);
                self.store(part, new);
                Some(old)
            }
            _ => return None,
        };
        self.set(result, value);
        Some(())
    }

    /// The bits of an F16 or BF16, from the method that reinterprets one as a `short`.
    fn half_bits(&mut self, half: Value) -> Option<Reg> {
        let class = object_class(self.type_of(half))?;
        let (getter, _) = self.module.functions.iter().find(|(_, function)| {
            let receiver = function.params.first().and_then(|&this| object_class(function.type_of(this)));
            matches!(&function.builtin, Some(Builtin::Op { op }) if matches!(**op, Op::Java(JavaOp::Bitcast { .. })))
                && function.result == Type::of(Scalar::Short)
                && receiver
                    .is_some_and(|it| self.module.classes[it].device_type == self.module.classes[class].device_type)
        })?;
        let (half, bits) = (self.object(half), self.lowering.out.register(Kind::Scalar(Scalar::Short)));
        self.lowering.call(Callee::Known(getter), [half].into(), &[bits]);
        Some(bits)
    }

    fn member(&mut self, this: Value, layout: &Layout, member: u32, index: Option<&Value>) -> Part {
        let (this, declared) = (self.object(this), &layout.members[member as usize]);
        let described = BUFFER_MEMBERS + 16 * member;
        // Only a whole buffer has sizes.
        let Part { buffer, offset } = if layout.size_members().next().is_none() {
            let whole = self.part(this);
            Part { offset: self.lowering.out.binary_by(BinaryOp::Add, whole.offset, declared.offset as i64), ..whole }
        } else if layout.first_bound().is_none_or(|first| member <= first) {
            let offset = declared.offset + u64::from(layout.aligning_lead());
            Part { buffer: this, offset: self.lowering.out.constant(Kind::LONG, offset as i64) }
        } else {
            Part { buffer: this, offset: self.constant_word(this, described) }
        };
        let Some(&index) = index else { return Part { buffer, offset } };
        let length = match declared.extent {
            Extent::Fixed { length } => self.lowering.out.constant(Kind::LONG, length as i64),
            _ => self.constant_word(this, described + 8),
        };
        let index = self.long(self.reg(index));
        self.require_index(index, length, Hook::IndexOutOfBounds);
        Part { buffer, offset: self.lowering.out.advance(offset, index, declared.ty.size(&self.module.layouts)) }
    }

    pub(super) fn raw_load(&mut self, mapped: Value, offset: Value, ty: Scalar) -> Reg {
        let part = self.raw(mapped, offset, ty);
        self.load(part, ty)
    }

    pub(super) fn raw_store(&mut self, mapped: Value, offset: Value, value: Value) {
        let part = self.raw(mapped, offset, self.kind(value).scalar());
        self.store(part, self.reg(value));
    }

    fn raw(&mut self, mapped: Value, offset: Value, ty: Scalar) -> Part {
        let (mapped, distance) = (self.object(mapped), self.long(self.reg(offset)));
        let Part { buffer, offset: start } = self.part(mapped);
        let end = self.constant_word(buffer, BUFFER_END);
        let out = &mut self.lowering.out;
        let (offset, bytes) = (out.binary(BinaryOp::Add, start, distance), out.binary(BinaryOp::Sub, end, start));
        let misalignment = out.binary_by(BinaryOp::And, offset, i64::from(ty.size()) - 1);
        let whole = out.binary_by(BinaryOp::And, bytes, -i64::from(ty.size()));
        let (is_aligned, is_inside) = (out.compare_to(CompareOp::Eq, misalignment, 0), out.below(distance, whole));
        let is_fine = out.binary(BinaryOp::And, is_aligned, is_inside);
        self.require(is_fine, Hook::IndexOutOfBounds, &[distance, bytes]);
        Part { buffer, offset }
    }

    fn part(&mut self, mapped: Reg) -> Part {
        let buffer = self.lowering.out.load_constant(Kind::Object, Place::at(mapped, MAPPED_BUFFER));
        Part { buffer, offset: self.constant_word(mapped, MAPPED_OFFSET) }
    }

    fn constant_word(&mut self, object: Reg, offset: u32) -> Reg {
        self.lowering.out.load_constant(Kind::LONG, Place::at(object, offset))
    }

    fn load(&mut self, Part { buffer, offset }: Part, ty: Scalar) -> Reg {
        self.lowering.out.value(Kind::Scalar(ty), Action::Host(HostAction::BufferLoad { ty, buffer, offset }))
    }

    fn store(&mut self, Part { buffer, offset }: Part, value: Reg) {
        let ty = self.lowering.out.kind(value).scalar();
        self.lowering.out.step(None, Action::Host(HostAction::BufferStore { ty, buffer, offset, value }));
    }
}
