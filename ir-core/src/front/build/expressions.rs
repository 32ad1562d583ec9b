//! Expressions.

use alloc::vec;

use super::places::Location;
use super::*;

impl FunctionBuilder<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        self.evaluate(expr).unwrap_or_else(|| self.placeholder(&expr.ty))
    }

    /// `None` for a `void` expression.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Option<Value> {
        let span = expr.span;
        self.ir.loc = span.into();
        match &expr.kind {
            ExprKind::Constant(Constant::Scalar(value)) => Some(self.ir.constant(*value)),
            ExprKind::Constant(Constant::Text(text)) => self.produce(JavaOp::String { text: text.to_vec() }, &expr.ty),
            ExprKind::Null => Some(self.placeholder(&expr.ty)),
            ExprKind::ClassLiteral(ty) => self.class_literal(ty, expr),
            ExprKind::Read(place) => {
                let location = self.locate(place);
                self.ir.loc = span.into();
                Some(self.read(&location))
            }
            ExprKind::Assign(place, value) => Some(self.assign(place, value, span)),
            ExprKind::Update { place, value, is_postfix } => Some(self.update(place, value, *is_postfix, span)),
            ExprKind::Current => self.current.last().copied(),
            ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand)
            | ExprKind::Cast(operand)
            | ExprKind::Unerase(operand)
            | ExprKind::InstanceOf(operand, _)
            | ExprKind::Bind(_, operand)
            | ExprKind::ArrayLength(operand) => {
                let value = self.value(operand);
                self.ir.loc = span.into();
                self.apply(expr, operand, value)
            }
            ExprKind::Chain(first, steps) => Some(self.chain(first, steps)),
            ExprKind::Concat(parts) => self.concat(parts, expr),
            ExprKind::AndThen(..) | ExprKind::OrElse(..) | ExprKind::Conditional(_) => self.choose(expr),
            ExprKind::Call(call) => self.call(call, span),
            ExprKind::New(new) => Some(self.new_object(new, span)),
            ExprKind::NewArray(lengths) => {
                let (lengths, ty) = (self.values(lengths), self.present_type(&expr.ty, span));
                self.ir.loc = span.into();
                self.new_array(ty, &lengths)
            }
            ExprKind::ArrayOf(elements) => self.array_of(elements, expr),
            ExprKind::Sequence(statements, last) => {
                self.statements(statements);
                self.evaluate(last)
            }
            ExprKind::Dispatch { kernel, kind, arguments } => {
                self.dispatch(*kernel, *kind, arguments, span);
                None
            }
            ExprKind::Failed(failure) => {
                self.fail(failure, span);
                None
            }
        }
    }

    /// An operation on one operand, which has been evaluated.
    fn apply(&mut self, expr: &Expr, operand: &Expr, value: Value) -> Option<Value> {
        match &expr.kind {
            ExprKind::Unary(op, _) => Some(self.ir.unary(*op, value)),
            ExprKind::Convert(_) => self.produce(JavaOp::Convert { value }, &expr.ty),
            ExprKind::ArrayLength(_) => self.produce(JavaOp::ArrayLength { array: value }, &expr.ty),
            ExprKind::InstanceOf(_, ty) => {
                let class = self.module.class(ty);
                self.produce(JavaOp::InstanceOf { value, class }, &expr.ty)
            }
            ExprKind::Bind(local, _) => {
                self.store(&Location::Local(*local), value);
                Some(self.ir.constant(true))
            }
            _ if operand.ty == Type::Null => None,
            _ => Some(self.cast(value, &operand.ty, &expr.ty)),
        }
    }

    pub(super) fn cast(&mut self, value: Value, from: &Type, to: &Type) -> Value {
        if !self.module.needs_cast(from, to) {
            return value;
        }
        let ty = self.module.ty(to);
        self.ir.value(JavaOp::Cast { value }, ty)
    }

    fn class_literal(&mut self, ty: &Type, expr: &Expr) -> Option<Value> {
        if let Some(Err(fault)) = ty.class().map(|class| self.module.program.layout_of(class)) {
            self.fail(&fault.into(), expr.span);
        }
        let class = self.module.class(ty);
        self.produce(JavaOp::ClassLiteral { class }, &expr.ty)
    }

    fn assign(&mut self, place: &Place, value: &Expr, span: Span) -> Value {
        let (location, value) = (self.locate(place), self.value(value));
        self.ir.loc = span.into();
        self.store(&location, value);
        value
    }

    fn update(&mut self, place: &Place, value: &Expr, is_postfix: bool, span: Span) -> Value {
        let location = self.locate(place);
        self.ir.loc = span.into();
        let old = self.read(&location);
        self.current.push(old);
        let new = self.value(value);
        self.current.pop();
        self.ir.loc = span.into();
        self.store(&location, new);
        if is_postfix { old } else { new }
    }

    fn chain(&mut self, first: &Expr, steps: &[Step]) -> Value {
        let mut left = self.value(first);
        for step in steps {
            left = step.left.map_or(left, |ty| self.ir.convert(left, scalar(ty)));
            let (right, span) = (self.value(&step.right), step.right.span);
            // A division that faults in an expression of several lines is reported on its own.
            self.ir.loc = if span.line == first.span.line { first.span.to(span) } else { span }.into();
            left = match step.operator {
                Operator::Binary(op) => self.ir.binary(op, left, right),
                Operator::Compare(op) => self.ir.compare(op, left, right),
            };
        }
        left
    }

    fn concat(&mut self, parts: &[Expr], expr: &Expr) -> Option<Value> {
        let concat = self.module.program.declared_methods(expr.ty.class()?, "concat").pop()?;
        let callee = self.module.function(Callee::Method(concat));
        let mut text = self.value(parts.first()?);
        for part in &parts[1..] {
            let args = vec![text, self.value(part)];
            self.ir.loc = expr.span.into();
            text = self.produce(JavaOp::Invoke { callee, args, checks_receiver: true }, &expr.ty)?;
        }
        Some(text)
    }

    fn choose(&mut self, expr: &Expr) -> Option<Value> {
        let op = match &expr.kind {
            ExprKind::AndThen(left, right) => JavaOp::AndThen { lhs: self.value(left), rhs: self.yielding(right) },
            ExprKind::OrElse(left, right) => JavaOp::OrElse { lhs: self.value(left), rhs: self.yielding(right) },
            ExprKind::Conditional(parts) => {
                let [test, then, otherwise] = &**parts;
                JavaOp::Conditional {
                    test: self.value(test),
                    then: self.yielding(then),
                    otherwise: self.yielding(otherwise),
                }
            }
            _ => return None,
        };
        self.ir.loc = expr.span.into();
        self.produce(op, &expr.ty)
    }

    fn new_array(&mut self, ty: ir::Type, lengths: &[Value]) -> Option<Value> {
        let (&length, inner) = lengths.split_first()?;
        let array = self.ir.value(JavaOp::NewArray { length }, ty);
        if !inner.is_empty() {
            let (start, step, index) =
                (self.ir.constant(0), self.ir.constant(1), self.ir.function.new_value(ir::Type::INT));
            let body = self.region(|builder| {
                if let Some(value) = builder.new_array(builder.element_type(ty), inner) {
                    builder.ir.effect(JavaOp::ArraySet { array, index, value });
                }
            });
            let (label, index, compare) = (self.ir.function.new_label(), ir::Def(index), ir::CompareOp::Lt);
            self.ir.effect(CoreOp::For {
                label,
                index,
                start,
                compare,
                end: length,
                step,
                plain: false,
                unroll: false,
                body,
            });
        }
        Some(array)
    }

    fn array_of(&mut self, elements: &[Expr], expr: &Expr) -> Option<Value> {
        let (length, ty) = (self.ir.constant(elements.len() as i32), self.present_type(&expr.ty, expr.span));
        let array = self.new_array(ty, &[length])?;
        for (position, element) in (0..).zip(elements) {
            let (value, index) = (self.value(element), self.ir.constant(position));
            self.ir.effect(JavaOp::ArraySet { array, index, value });
        }
        Some(array)
    }
}
