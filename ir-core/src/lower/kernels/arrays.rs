//! Java arrays in a kernel: views of a buffer's elements, and those that the kernel makes.

use super::Lowered;
use super::form::{Form, Operand, Parts, Shape};
use super::memory::Elements;
use super::translator::{Frame, Translator};
use crate::ir::{BinaryOp, Const, Function, GpuOp, Layout, MathOp, Space, Type, Value};
use crate::limits;

impl Translator<'_, '_> {
    pub(super) fn view(
        &mut self,
        method: &Function,
        buffer: Value,
        layout: &Layout,
        elements: Elements,
    ) -> Lowered<Operand> {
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
                Form::List(ref members) => translator.constant(members.len() as i32),
                Form::Array { shape: Shape::Flat | Shape::Matrix, .. } => match translator.constant_of(parts[1]) {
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
            Form::Array { space, element, shape: Shape::Matrix } => {
                let (base, rows, columns) = (array[0].parts[0], array[0].parts[1], array[0].parts[2]);
                let row = translator.checked_index(index, rows, 1);
                let index = translator.build.binary(BinaryOp::Mul, row, columns);
                let first = translator.build.value(GpuOp::Offset { base, index }, translator.build.type_of(base));
                Ok(array[0].inner(Form::Array { space, element, shape: Shape::Flat }, &[first, columns]))
            }
            Form::List(ref forms) => translator.list_member(&array[0].split(forms, 0), index, result),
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
        if frame.source.made.is_listed(array) && matches!(target.form.cases(), [Form::List(_), ..]) {
            frame.set(array, self.append(target, index, value)?);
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

    /// `list` with `value` after its last member, which is where an initialiser sets `index`.
    fn append(&mut self, list: Operand, index: Value, mut value: Operand) -> Lowered<Operand> {
        self.need_reference(&mut value);
        self.spend(list.parts.len())?;
        let index = self.constant_of(index).and_then(Const::as_integer);
        self.for_each_case(&[list, value], &mut |translator, pair| match &pair[0].form {
            Form::List(forms) if index == Some(forms.len() as i64) && !matches!(pair[1].form, Form::List(_)) => {
                let forms = forms.iter().chain([&pair[1].form]).cloned().collect();
                let longer = Operand::new(Form::List(forms), &[&pair[0].parts[..], &pair[1].parts].concat());
                Ok(Operand { scope: pair[0].scope.max(pair[1].scope), ..longer })
            }
            _ => Err(translator.array_of_objects()),
        })
    }

    fn list_member(&mut self, members: &[Operand], index: Value, ty: Type) -> Lowered<Operand> {
        let length = self.constant(members.len() as i32);
        let index = self.checked_index(index, length, 1);
        match self.constant_of(index).and_then(|index| members.get(index.bits() as usize)) {
            Some(member) => Ok(member.clone()),
            None if members.is_empty() => self.nothing(ty),
            None => self.cases_from(0, index, members.len(), &mut |_, position| Ok(members[position].clone())),
        }
    }

    /// Zeroed private memory, unless an initialiser is about to give every element.
    pub(super) fn new_array(&mut self, frame: &Frame, array: Option<Value>, length: Value) -> Lowered<Operand> {
        let is_listed = array.is_some_and(|array| frame.source.made.is_listed(array));
        let columns = array.and_then(|array| frame.source.made.columns(array));
        let outer = self.lowering.element_type(frame.type_of(array));
        let (element, shape) = match (outer, outer.and_then(|row| self.lowering.element_type(row)), columns) {
            (Some(Type::Scalar { scalar }), _, None) => (scalar, Shape::Flat),
            (_, Some(Type::Scalar { scalar }), Some(_)) => (scalar, Shape::Matrix),
            _ if is_listed => return Ok(Operand::new(Form::List([].into()), &[])),
            _ => return Err(self.array_of_objects()),
        };
        let lengths = [length].into_iter().chain(columns).map(|length| self.value(frame, length));
        let lengths = lengths.collect::<Lowered<Parts>>()?;
        let count = self.element_count(&lengths)?;
        let first = self.allocate_private(element.into(), count.max(1));
        if !is_listed {
            let range = [self.constant(0), self.constant(count as i32), self.constant(1)];
            self.build.count("element", range, |build, index| {
                let zero = build.constant(Const::zero(element));
                build.store(first, index, zero);
            });
        }
        let form = Form::Array { space: Space::Private, element: element.into(), shape };
        Ok(Operand { scope: self.scopes.len(), ..Operand::new(form, &[&[first], &lengths[..]].concat()) })
    }

    fn element_count(&self, lengths: &[Value]) -> Lowered<u32> {
        let mut count = 1u32;
        for &length in lengths {
            let Some(length) = self.constant_of(length).and_then(Const::as_integer) else {
                let help = "use a literal or a `static final int`, or pass in a buffer";
                return Err(self.refuse_with_help("make an array whose length is not a constant", help));
            };
            count =
                count.saturating_mul(length.try_into().map_err(|_| self.refuse("make an array of negative length"))?);
        }
        if count > limits::MAX_PRIVATE_ARRAY {
            return Err(self.too_large("make an array of", limits::MAX_PRIVATE_ARRAY as usize, "elements"));
        }
        Ok(count)
    }
}
