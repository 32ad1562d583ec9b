//! Accessors, array views and the kernel's own arrays, as checked loads and stores.

use super::Lowered;
use super::form::{Form, Operand, Shape};
use super::instance::Shared;
use super::translator::{Frame, Known, Translator};
use crate::ir::{
    AtomicOp, BinaryOp, Builtin, Check, CompareOp, Const, Extent, FuncId, Function, GpuOp, Layout, LayoutId, MathOp,
    Member, Pointee, Scalar, Space, Type, Value,
};
use crate::lower::kernels::limits;
use core::mem::swap;

/// A run of elements.
#[derive(Clone, Copy)]
struct Elements {
    space: Space,
    ty: Pointee,
    first: Value,
    /// An `int` or a `long`.
    length: Value,
    scope: usize,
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
                (space, self.lowering.gpu.layouts[layout].clone())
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

    fn size(&mut self, buffer: Value, layout: &Layout, member: u32) -> Value {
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
        let Some(first) = layout.first_bound().filter(|&first| first < member) else {
            return self.build.value(GpuOp::Member { base, member }, ty);
        };
        let mut bytes = self.constant(layout.members[first as usize].offset as i64);
        for index in first..member {
            let (this, next) = (&layout.members[index as usize], &layout.members[index as usize + 1]);
            let layouts = &self.lowering.gpu.layouts;
            let (size, align) = (this.ty.size(layouts) as i64, i64::from(next.ty.align(layouts)));
            let is_aligned = i64::from(this.ty.align(layouts)) >= align && next.pad as i64 % align == 0;
            let length = self.length(base, layout, index);
            let length = self.build.convert(length, Scalar::Long);
            let size = self.build.binary_by(BinaryOp::Mul, length, size);
            bytes = self.build.binary(BinaryOp::Add, bytes, size);
            let gap = next.pad as i64 + if is_aligned { 0 } else { align - 1 };
            if gap > 0 {
                bytes = self.build.binary_by(BinaryOp::Add, bytes, gap);
            }
            if !is_aligned {
                bytes = self.build.binary_by(BinaryOp::And, bytes, -align);
            }
        }
        self.build.value(GpuOp::At { base, bytes }, ty)
    }

    /// A length as far as an `int` can index it.
    fn int_length(&mut self, length: Value) -> Value {
        if self.build.type_of(length) == Type::INT {
            return length;
        }
        let greatest = self.constant(i64::from(i32::MAX));
        let reachable = self.build.math(MathOp::Min, &[length, greatest]);
        self.build.convert(reachable, Scalar::Int)
    }

    /// `index`, checked to be the first of `lanes` elements below `length`. A widened `int` stays an `int`.
    fn checked_index(&mut self, index: Value, length: Value, lanes: u8) -> Value {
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
        let (index, mut length) = match self.build.type_of(index) {
            Type::LONG => (index, self.build.convert(length, Scalar::Long)),
            _ => (self.build.convert(index, Scalar::Int), self.int_length(length)),
        };
        if spare > 0 {
            let bounds = [self.build.binary_by(BinaryOp::Sub, length, spare), self.build.constant_like(length, 0)];
            length = self.build.math(MathOp::Max, &bounds);
        }
        self.check(index, Check::Index { length })
    }

    /// The element at `index`, as the Java type `result`.
    fn read_element(&mut self, elements: Elements, index: Value, result: Type) -> Lowered<Operand> {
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
        self.known.insert(pointer, Known::Element { base, index });
        pointer
    }

    /// Stores `value`, which has the Java type `ty`.
    fn write_element(&mut self, elements: Elements, index: Value, value: &Operand, ty: Type) -> Lowered<Operand> {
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

    fn view(&mut self, method: &Function, buffer: Value, layout: &Layout, elements: Elements) -> Lowered<Operand> {
        let Elements { space, ty: element, first, length, scope } = elements;
        let mut view =
            Operand::new(Form::Array { space, element, shape: Shape::Flat }, &[first, self.int_length(length)]);
        if self.lowering.element_type(method.result).and_then(|row| self.lowering.element_type(row)).is_some() {
            let width =
                layout.size_members().next().ok_or_else(|| self.refuse_method(method, "a 2D view needs a width"))?;
            let width = self.size(buffer, layout, width);
            view.parts.push(self.int_length(width));
            view.form = Form::Array { space, element, shape: Shape::Grid };
        }
        Ok(Operand { scope, ..view })
    }

    pub(super) fn array_length(&mut self, array: Operand) -> Lowered<Operand> {
        self.for_each_case(&[array], &mut |translator, array| {
            let parts = &array[0].parts;
            let length = match array[0].form {
                Form::Array { shape: Shape::Flat, .. } => match translator.constant_of(parts[1]) {
                    Some(length) => translator.constant(length),
                    None => parts[1],
                },
                Form::Array { shape: Shape::Grid, .. } => parts[2],
                Form::Array { shape: Shape::Column, .. } => {
                    let bounds = [parts[2], translator.constant(1)];
                    let width = translator.build.math(MathOp::Max, &bounds);
                    translator.build.binary(BinaryOp::Div, parts[1], width)
                }
                Form::Null | Form::Unset => return translator.fault_on_null(Type::INT),
                _ => return Err(translator.array_of_objects()),
            };
            Ok(translator.operand_of(length))
        })
    }

    /// The elements of a flat array or a column, and the place among them of `array[index]`.
    fn locate(&mut self, array: &Operand, index: Value) -> Lowered<(Elements, Value)> {
        let Form::Array { space, element: ty, shape: shape @ (Shape::Flat | Shape::Column) } = array.form else {
            return Err(self.array_of_objects());
        };
        let elements = Elements { space, ty, first: array.parts[0], length: array.parts[1], scope: array.scope };
        if shape == Shape::Flat {
            return Ok((elements, index));
        }
        let row = self.build.binary(BinaryOp::Mul, index, array.parts[2]);
        Ok((elements, self.build.binary(BinaryOp::Add, row, array.parts[3])))
    }

    pub(super) fn array_get(&mut self, array: Operand, index: Value, result: Type) -> Lowered<Operand> {
        self.for_each_case(&[array], &mut |translator, array| match array[0].form {
            Form::Null | Form::Unset => translator.fault_on_null(result),
            Form::Array { space, element, shape: Shape::Grid } => {
                let parts = [&array[0].parts[..], &[index]].concat();
                Ok(array[0].inner(Form::Array { space, element, shape: Shape::Column }, &parts))
            }
            _ => {
                let (elements, index) = translator.locate(&array[0], index)?;
                translator.read_element(elements, index, result)
            }
        })
    }

    pub(super) fn array_set(
        &mut self,
        frame: &mut Frame,
        array: Value,
        index: Value,
        value: Value,
    ) -> Lowered<Operand> {
        let (target, index, ty) = (frame.operand(array), self.value(frame, index)?, frame.type_of(Some(value)));
        let value = frame.operand(value);
        if frame.source.listed.contains(&array) && matches!(target.form.cases(), [Form::List(_), ..]) {
            frame.operands.insert(array, self.append(target, index, value)?);
            return Ok(Operand::erased());
        }
        self.for_each_case(&[target], &mut |translator, target| match target[0].form {
            Form::Null | Form::Unset => translator.fault_on_null(Type::Void),
            _ => {
                let (elements, index) = translator.locate(&target[0], index)?;
                translator.write_element(elements, index, &value, ty)
            }
        })
    }

    /// Zeroed private memory, unless an initialiser is about to give every element.
    pub(super) fn new_array(&mut self, ty: Type, length: Value, is_listed: bool) -> Lowered<Operand> {
        let element = match self.lowering.element_type(ty) {
            Some(Type::Scalar { scalar }) => scalar,
            _ if is_listed => return Ok(Operand::new(Form::List([].into()), &[])),
            _ => return Err(self.array_of_objects()),
        };
        let count = match self.constant_of(length).and_then(Const::as_integer).map(u32::try_from) {
            Some(Ok(count)) if count <= limits::MAX_PRIVATE_ARRAY => count,
            Some(Ok(_)) => {
                return Err(self.too_large("make an array of", limits::MAX_PRIVATE_ARRAY as usize, "elements"));
            }
            Some(Err(_)) => return Err(self.refuse("make an array of negative length")),
            None => {
                let help = "use a literal or a `static final int`, or pass in a buffer";
                return Err(self.refuse_with_help("make an array whose length is not a constant", help));
            }
        };
        let first = self.allocate_private(element.into(), count.max(1));
        if !is_listed {
            let range = [self.constant(0), self.constant(count as i32), self.constant(1)];
            self.build.count("element", range, |build, index| {
                let zero = build.constant(Const::zero(element));
                build.store(first, index, zero);
            });
        }
        let form = Form::Array { space: Space::Private, element: element.into(), shape: Shape::Flat };
        Ok(Operand { scope: self.scopes.len(), ..Operand::new(form, &[first, length]) })
    }

    /// `createLocal()` or `createPrivate()`, at the call `site` in `method`.
    pub(super) fn create(
        &mut self,
        method: FuncId,
        site: Option<Value>,
        space: Space,
        layout: LayoutId,
    ) -> Lowered<Operand> {
        if self.lowering.java.layouts[layout].size_members().next().is_some() {
            let help = "give each array in its schema a fixed length";
            return Err(self.refuse_with_help("hold a type with `arrayLen` in local or private memory", help));
        }
        let pointee = Pointee::Struct { layout: self.lowering.layout(layout) };
        let (pointer, scope) = match space {
            Space::Local => {
                (self.shared_memory(Shared::Local { method, site, pointee }, Type::Ptr { space, pointee }), 0)
            }
            _ => (self.allocate_private(pointee, 1), self.scopes.len()),
        };
        Ok(Operand { scope, ..Operand::new(Form::reference(space, pointee), &[pointer]) })
    }

    fn allocate_private(&mut self, pointee: Pointee, count: u32) -> Value {
        self.allocate(self.allocation(pointee, count), pointee)
    }

    /// Private memory into which a variable copies an element.
    pub(super) fn allocate_copy(&mut self, pointee: Pointee) -> Value {
        let copy = self.allocate(GpuOp::Alloc { count: 1, align: pointee.align(&self.lowering.gpu.layouts) }, pointee);
        self.copies.push(copy);
        copy
    }

    fn allocate(&mut self, op: GpuOp, pointee: Pointee) -> Value {
        let ty = Type::Ptr { space: Space::Private, pointee };
        if !self.guesses.hoists_private {
            return self.build.value(op, ty);
        }
        swap(&mut self.build.insts, &mut self.prologue);
        let pointer = self.build.value(op, ty);
        swap(&mut self.build.insts, &mut self.prologue);
        pointer
    }

    /// A private copy of an element of local or private memory, in `storage` if given. Anything else stays as it is.
    pub(super) fn copy_element(&mut self, element: &Operand, storage: Option<Value>) -> Lowered<Operand> {
        let Form::Reference { space: space @ (Space::Local | Space::Private), pointee, nullable } = element.form else {
            return Ok(element.clone());
        };
        let to = storage.unwrap_or_else(|| self.allocate_copy(pointee));
        let scope = self.scopes.len();
        let from = Operand::new(Form::reference(space, pointee), &element.parts);
        let mut copy = |translator: &mut Self, exists: bool| {
            if !exists {
                return Ok(Operand::new(Form::Null, &[]));
            }
            if let Pointee::Scalar { scalar } = pointee {
                let (value, index) = (translator.plain(from.clone(), scalar.into())?, translator.constant(0));
                translator.build.store(to, index, value);
            } else {
                translator.build.effect(GpuOp::Copy { to, from: from.parts[0] });
            }
            Ok(Operand { is_element: true, scope, ..Operand::new(Form::reference(Space::Private, pointee), &[to]) })
        };
        if !nullable {
            return copy(self, true);
        }
        let exists = self.compare_references(CompareOp::Ne, [element.clone(), Operand::new(Form::Null, &[])])?;
        self.branch(exists.parts[0], None, &mut copy)
    }
}
