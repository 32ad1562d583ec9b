//! A schema's accessors, as checked loads and stores.

use super::Lowered;
use super::form::{Form, Operand};
use super::translator::{Known, Translator};
use crate::ir::{
    AtomicOp, BinaryOp, Builtin, Check, Const, Extent, Function, GpuOp, Layout, MathOp, Member, Pointee, Scalar, Space,
    Type, Value,
};
use alloc::vec::Vec;

/// A run of elements.
#[derive(Clone, Copy)]
pub(super) struct Elements {
    pub space: Space,
    pub ty: Pointee,
    pub first: Value,
    /// An `int` or a `long`.
    pub length: Value,
    pub scope: usize,
}

impl Translator<'_, '_> {
    /// A builtin of the layout's `member`. `args` come after the receiver.
    pub(super) fn accessor(
        &mut self,
        method: &Function,
        builtin: &Builtin,
        member: u32,
        receiver: &Operand,
        args: &[Operand],
    ) -> Lowered<Operand> {
        let (space, layout) = match receiver.form {
            Form::Reference { space, pointee: Pointee::Struct { layout }, .. } => {
                (space, self.lowering.shared_layouts[layout].clone())
            }
            Form::Null | Form::Unset => return self.fault_on_null(method.result),
            _ => return Err(self.refuse_method(method, "its receiver is not in device memory")),
        };
        let Some(Member { ty, extent, .. }) = layout.members.get(member as usize) else {
            return Err(self.refuse_method(method, "its receiver has no such member"));
        };
        let base = self.pointer(receiver);
        if *extent == Extent::Size {
            let (Builtin::Get { .. }, Some(result)) = (builtin, method.result.scalar()) else {
                return Err(self.refuse("change the size of a buffer"));
            };
            let size = self.size(base, &layout, member);
            let size = self.build.convert(size, result);
            return Ok(self.operand_of(size));
        }
        let first = self.member(space, base, &layout, member);
        let elements =
            Elements { space, ty: *ty, first, length: self.length(base, &layout, member), scope: receiver.scope };
        let mut index = |position: usize| match args.get(position) {
            Some(index) => self.argument(method, position + 1, index),
            None => Ok(self.constant(0)),
        };
        match (builtin, args) {
            (Builtin::View { .. }, _) => self.view(method, base, &layout, elements),
            (Builtin::AtomicIncrement { .. }, _) => self.increment(method, elements),
            (Builtin::Set { .. }, [value] | [_, value]) => {
                let index = index(if args.len() == 2 { 0 } else { 1 })?;
                self.write_element(elements, index, value, method.type_of(method.params[args.len()]))
            }
            (Builtin::StoreVector { .. }, [value, _]) => {
                let index = index(1)?;
                self.write_element(elements, index, value, method.type_of(method.params[1]))
            }
            _ => {
                let index = index(0)?;
                self.read_element(elements, index, method.result)
            }
        }
    }

    /// The pointer of a reference, checked if it may be null.
    pub(super) fn pointer(&mut self, reference: &Operand) -> Value {
        match reference.form {
            Form::Reference { nullable: true, .. } => self.check(reference.parts[0], Check::NotNull),
            _ => reference.parts[0],
        }
    }

    /// The base and the index by which to reach the scalar that `reference` points to.
    pub(super) fn address(&mut self, reference: &Operand) -> (Value, Value) {
        let pointer = self.pointer(reference);
        match self.origin(pointer) {
            Some(Known::Element { base, index }) => (base, index),
            _ => (pointer, self.constant(0)),
        }
    }

    pub(super) fn store(&mut self, space: Space, base: Value, index: Value, value: Value) {
        self.build.store(base, index, value);
        self.note_change(space);
    }

    pub(super) fn size(&mut self, buffer: Value, layout: &Layout, member: u32) -> Value {
        let is_long = layout.members[member as usize].ty == Scalar::Long.into();
        self.build.value(GpuOp::Size { buffer, member }, if is_long { Type::LONG } else { Type::INT })
    }

    /// The number of elements in `member`: a `long` unless it is sure to fit an `int`.
    fn length(&mut self, buffer: Value, layout: &Layout, member: u32) -> Value {
        let (sizes, stride) = match &layout.members[member as usize].extent {
            Extent::One | Extent::Size => (&[][..], 1),
            Extent::Fixed { length } => (&[][..], *length as i64),
            Extent::Bound { sizes, stride } => (&sizes[..], *stride as i64),
        };
        if let (&[size], 1) = (sizes, stride) {
            return self.size(buffer, layout, size);
        }
        let mut product = None;
        for &size in sizes {
            let size = self.size(buffer, layout, size);
            let size = self.build.convert(size, Scalar::Long);
            product = Some(product.map_or(size, |product| self.build.binary(BinaryOp::Mul, product, size)));
        }
        match product {
            Some(product) if stride == 1 => product,
            Some(product) => self.build.binary_by(BinaryOp::Mul, product, stride),
            None => self.constant(i32::try_from(stride).map_or(Const::from(stride), Const::from)),
        }
    }

    /// A pointer to the first element of `member`. Past a bound array, its place depends on the sizes.
    fn member(&mut self, space: Space, base: Value, layout: &Layout, member: u32) -> Value {
        let ty = Type::Ptr { space, pointee: layout.members[member as usize].ty };
        if layout.first_bound().is_none_or(|first| member <= first) {
            return self.build.value(GpuOp::Member { base, member }, ty);
        }
        let (start, steps) = layout.path_to(member, &self.lowering.gpu.layouts);
        let steps: Vec<_> = steps.collect();
        let mut bytes = self.constant(start as i64);
        for step in steps {
            let mut length = self.constant(step.bytes as i64);
            for &size in step.sizes {
                let size = self.size(base, layout, size);
                let size = self.build.convert(size, Scalar::Long);
                length = self.build.binary(BinaryOp::Mul, size, length);
            }
            bytes = self.build.binary(BinaryOp::Add, bytes, length);
            if step.gap > 0 {
                bytes = self.build.binary_by(BinaryOp::Add, bytes, step.gap as i64);
            }
            if let Some(mask) = step.mask {
                bytes = self.build.binary_by(BinaryOp::And, bytes, mask);
            }
        }
        self.build.value(GpuOp::At { base, bytes }, ty)
    }

    /// A length as far as an `int` can index it.
    pub(super) fn int_length(&mut self, length: Value) -> Value {
        if self.build.type_of(length) == Type::INT {
            return length;
        }
        let greatest = self.constant(i64::from(i32::MAX));
        let reachable = self.build.math(MathOp::Min, &[length, greatest]);
        self.build.convert(reachable, Scalar::Int)
    }

    /// `index`, checked to be the first of `lanes` elements below `length`. A widened `int` stays an `int`.
    pub(super) fn checked_index(&mut self, index: Value, length: Value, lanes: u8) -> Value {
        let integer = |translator: &Self, value| translator.constant_of(value).and_then(Const::as_integer);
        let index = match (self.origin(index), integer(self, index).map(i32::try_from)) {
            (Some(Known::Widened(narrow)), _) => narrow,
            (Some(_), Some(Ok(small))) => self.constant(small),
            _ => index,
        };
        let spare = i64::from(lanes) - 1;
        if let (Some(known), Some(length)) = (integer(self, index), integer(self, length))
            && (0..length - spare).contains(&known)
        {
            return index;
        }
        let (index, length) = match self.build.type_of(index) {
            Type::LONG => (index, self.build.convert(length, Scalar::Long)),
            _ => (self.build.convert(index, Scalar::Int), self.int_length(length)),
        };
        let first = self.check(index, Check::Index { length });
        if spare > 0 {
            let last = self.build.binary_by(BinaryOp::Add, first, spare);
            self.check(last, Check::Index { length });
        }
        first
    }

    /// The element at `index`, as the Java type `result`.
    pub(super) fn read_element(&mut self, elements: Elements, index: Value, result: Type) -> Lowered<Operand> {
        let Elements { space, ty, first: base, length, scope } = elements;
        let loaded = match (ty, result, self.lowering.device_type(result)) {
            (Pointee::Scalar { .. }, Type::Scalar { scalar }, _) => {
                let index = self.checked_index(index, length, 1);
                let loaded = self.build.load(base, index);
                self.reinterpret(loaded, scalar)
            }
            (_, _, Some(vector @ Type::Vector { element, lanes })) if ty == element.into() => {
                let index = self.checked_index(index, length, lanes);
                self.build.value(GpuOp::Load { base, index, aligned: false }, vector)
            }
            (
                Pointee::Struct { .. } | Pointee::Scalar { scalar: Scalar::F16 | Scalar::BF16 },
                Type::Object { .. },
                None | Some(Type::Scalar { .. }),
            ) => {
                let pointer = self.element_pointer(elements, index);
                let reference = Operand::new(Form::reference(space, ty), &[pointer]);
                return Ok(Operand { is_element: space != Space::Global, scope, ..reference });
            }
            _ => return Err(self.refuse("read an element as another type than its schema gives")),
        };
        Ok(self.operand_of(loaded))
    }

    fn element_pointer(&mut self, Elements { first: base, length, .. }: Elements, index: Value) -> Value {
        let index = self.checked_index(index, length, 1);
        if self.constant_of(length) == Some(1.into()) && self.constant_of(index).is_some() {
            return base;
        }
        let pointer = self.build.value(GpuOp::Offset { base, index }, self.build.type_of(base));
        *self.known.entry(pointer) = Some(Known::Element { base, index });
        pointer
    }

    /// Stores `value`, which has the Java type `ty`.
    pub(super) fn write_element(
        &mut self,
        elements: Elements,
        index: Value,
        value: &Operand,
        ty: Type,
    ) -> Lowered<Operand> {
        let mismatch = |translator: &Self| translator.refuse("store another type than the element's schema gives");
        let Pointee::Scalar { scalar } = elements.ty else {
            let to = self.element_pointer(elements, index);
            self.note_change(elements.space);
            return self.for_each_case(core::slice::from_ref(value), &mut |translator, value| match value[0].form {
                Form::Reference { pointee, .. } if pointee == elements.ty => {
                    let from = translator.pointer(&value[0]);
                    Ok(translator.compute(GpuOp::Copy { to, from }.into(), Type::Void))
                }
                Form::Null | Form::Unset => translator.fault_on_null(Type::Void),
                _ => Err(mismatch(translator)),
            });
        };
        let value = self.plain(value.clone(), ty)?;
        let (value, lanes) = match self.build.type_of(value) {
            Type::Scalar { .. } => (self.reinterpret(value, scalar), 1),
            Type::Vector { element, lanes } if element == scalar => (value, lanes),
            _ => return Err(mismatch(self)),
        };
        let index = self.checked_index(index, elements.length, lanes);
        self.store(elements.space, elements.first, index, value);
        Ok(Operand::erased())
    }

    fn increment(&mut self, method: &Function, Elements { space, ty, first: base, .. }: Elements) -> Lowered<Operand> {
        if ty != Scalar::Int.into() || method.result != Type::INT {
            return Err(self.refuse_method(method, "an atomic counter is an `int`"));
        }
        let (index, value) = (self.constant(0), self.constant(1));
        self.note_change(space);
        if space != Space::Private {
            return Ok(self.compute(GpuOp::Atomic { op: AtomicOp::Add, base, index, value }.into(), Type::INT));
        }
        let old = self.build.load(base, index);
        let new = self.build.binary(BinaryOp::Add, old, value);
        self.build.store(base, index, new);
        Ok(self.operand_of(old))
    }
}
