//! Unary, binary and assignment operators.

use alloc::boxed::Box;
use alloc::vec;

use super::conversions::convert;
use super::*;
use crate::front::types::promote;
use crate::ir::{self, CompareOp, Const, eval};
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// The operand types that an operator takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Domain {
    Numbers,
    Shift,
    /// Integers or booleans.
    Bits,
    Equality,
}

fn describe(op: BinaryOp) -> (&'static str, Operator, Domain) {
    use Operator::{Binary, Compare};
    match op {
        BinaryOp::Mul => ("*", Binary(ir::BinaryOp::Mul), Domain::Numbers),
        BinaryOp::Div => ("/", Binary(ir::BinaryOp::Div), Domain::Numbers),
        BinaryOp::Rem => ("%", Binary(ir::BinaryOp::Rem), Domain::Numbers),
        BinaryOp::Add => ("+", Binary(ir::BinaryOp::Add), Domain::Numbers),
        BinaryOp::Sub => ("-", Binary(ir::BinaryOp::Sub), Domain::Numbers),
        BinaryOp::Shl => ("<<", Binary(ir::BinaryOp::Shl), Domain::Shift),
        BinaryOp::Shr => (">>", Binary(ir::BinaryOp::Shr), Domain::Shift),
        BinaryOp::UnsignedShr => (">>>", Binary(ir::BinaryOp::UShr), Domain::Shift),
        BinaryOp::Lt => ("<", Compare(CompareOp::Lt), Domain::Numbers),
        BinaryOp::Le => ("<=", Compare(CompareOp::Le), Domain::Numbers),
        BinaryOp::Gt => (">", Compare(CompareOp::Gt), Domain::Numbers),
        BinaryOp::Ge => (">=", Compare(CompareOp::Ge), Domain::Numbers),
        BinaryOp::Eq => ("==", Compare(CompareOp::Eq), Domain::Equality),
        BinaryOp::Ne => ("!=", Compare(CompareOp::Ne), Domain::Equality),
        BinaryOp::BitAnd | BinaryOp::And => ("&", Binary(ir::BinaryOp::And), Domain::Bits),
        BinaryOp::BitXor => ("^", Binary(ir::BinaryOp::Xor), Domain::Bits),
        BinaryOp::BitOr | BinaryOp::Or => ("|", Binary(ir::BinaryOp::Or), Domain::Bits),
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Checked<Expr> {
        let (symbol, operation) = match op {
            UnaryOp::Plus => ("+", None),
            UnaryOp::Negate => ("-", Some(ir::UnaryOp::Neg)),
            UnaryOp::Complement => ("~", Some(ir::UnaryOp::Not)),
            UnaryOp::Not => ("!", Some(ir::UnaryOp::Not)),
            UnaryOp::PreIncrement => return self.increment(BinaryOp::Add, operand, false, span),
            UnaryOp::PreDecrement => return self.increment(BinaryOp::Sub, operand, false, span),
            UnaryOp::PostIncrement => return self.increment(BinaryOp::Add, operand, true, span),
            UnaryOp::PostDecrement => return self.increment(BinaryOp::Sub, operand, true, span),
        };
        let value = self.value(operand).and_then(|value| self.unbox(value))?;
        let ty = match (op, value.ty.primitive()) {
            (UnaryOp::Not, Some(Primitive::Boolean)) => Primitive::Boolean,
            (UnaryOp::Complement, Some(ty)) if scalar(ty).is_integer() => promote(ty, ty),
            (UnaryOp::Plus | UnaryOp::Negate, Some(ty)) if ty != Primitive::Boolean => promote(ty, ty),
            _ => return invalid(span, format!("cannot apply `{symbol}` to `{}`", self.show(&value.ty))),
        };
        let value = convert(value, ty);
        Ok(match (operation, value.scalar_constant()) {
            (None, _) => value,
            (Some(op), Some(it)) => {
                Expr::scalar(Const::from_bits(it.ty(), eval::unary(op, it.ty(), it.bits())), ty, span)
            }
            (Some(op), None) => ExprKind::Unary(op, Box::new(value)).typed(Type::Primitive(ty), span),
        })
    }

    pub(super) fn binary_chain(&mut self, first: &ast::Expr, rest: &[(BinaryOp, ast::Expr)]) -> Checked<Expr> {
        if let Some((op @ (BinaryOp::And | BinaryOp::Or), _)) = rest.first() {
            return Ok(self.scoped(|checker| checker.short_circuit(*op == BinaryOp::And, first, rest)));
        }
        let mut left = self.value(first);
        for (op, operand) in rest {
            let right = self.value(operand);
            left = left.and_then(|left| self.binary(*op, left, right?));
        }
        left
    }

    fn short_circuit(&mut self, is_and: bool, first: &ast::Expr, rest: &[(BinaryOp, ast::Expr)]) -> Expr {
        let mut left = self.condition(first);
        self.introduce(&left, is_and);
        for (_, operand) in rest {
            let right = self.condition(operand);
            self.introduce(&right, is_and);
            let span = left.span.to(right.span);
            left = if left.constant().is_some() && right.constant().is_some() {
                Expr { span, ..if left.is(is_and) { right } else { left } }
            } else {
                let join = if is_and { ExprKind::AndThen } else { ExprKind::OrElse };
                join(Box::new(left), Box::new(right)).typed(Type::BOOLEAN, span)
            };
        }
        left
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Checked<Expr> {
        let (symbol, operator, domain) = describe(op);
        if op == BinaryOp::Add && [&left, &right].iter().any(|side| self.program.is_known(&side.ty, known::STRING)) {
            return self.concatenate(left, right);
        }
        if domain == Domain::Equality && left.ty.is_reference() && right.ty.is_reference() {
            return self.compare_references(op, left, right);
        }
        let (left, right) = (self.unbox(left)?, self.unbox(right)?);
        let Some((left_type, right_type)) = operand_types(domain, &left.ty, &right.ty) else {
            let message =
                format!("cannot apply `{symbol}` to `{}` and `{}`", self.show(&left.ty), self.show(&right.ty));
            let error = Diagnostic::error(left.span.to(right.span), message);
            let error = [&left, &right]
                .into_iter()
                .fold(error, |error, operand| error.with_label(operand.span, format!("`{}`", self.show(&operand.ty))));
            return Err(error.or_help(self.advice_on_operator(symbol, &left.ty, &right.ty)).into());
        };
        let (right, span) = (convert(right, right_type), left.span);
        let result = if matches!(operator, Operator::Compare(_)) { Primitive::Boolean } else { left_type };
        let left = if left.constant().is_some() { convert(left, left_type) } else { left };
        let constants = left.scalar_constant().zip(right.scalar_constant());
        Ok(match constants.and_then(|(left, right)| constants::fold(operator, left, right)) {
            Some(folded) => Expr::scalar(folded, result, span.to(right.span)),
            None => chain(left, Step { operator, left: Some(left_type), right }, result),
        })
    }

    fn compare_references(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Checked<Expr> {
        let span = left.span.to(right.span);
        if !self.program.is_castable(&left.ty, &right.ty) {
            return invalid(span, format!("cannot compare `{}` with `{}`", self.show(&left.ty), self.show(&right.ty)));
        }
        if let Some((left, right)) = left.constant().zip(right.constant()) {
            return Ok(Expr::boolean((left == right) == (op == BinaryOp::Eq), span));
        }
        let like = |value: Expr, other: Type| if value.ty == Type::Null { Expr { ty: other, ..value } } else { value };
        let types = (left.ty.clone(), right.ty.clone());
        let (left, right) = (like(left.still_erased(), types.1), like(right.still_erased(), types.0));
        Ok(chain(left, Step { operator: describe(op).1, left: None, right }, Primitive::Boolean))
    }

    pub(super) fn concatenate(&mut self, left: Expr, right: Expr) -> Checked<Expr> {
        let (left, right) = (self.stringify(left)?, self.stringify(right)?);
        let (ty, span) = (self.program.known(known::STRING), left.span.to(right.span));
        let kind = match (left.kind, &right.kind) {
            (ExprKind::Constant(Constant::Text(start)), ExprKind::Constant(Constant::Text(end))) => {
                if start.len() + end.len() > crate::limits::MAX_CONSTANT_TEXT {
                    return invalid(span, "this constant string is too long");
                }
                ExprKind::Constant(Constant::Text([&start[..], &end[..]].concat().into()))
            }
            (ExprKind::Concat(mut parts), _) => {
                parts.push(right);
                ExprKind::Concat(parts)
            }
            (kind, _) => ExprKind::Concat(vec![kind.typed(left.ty, left.span), right]),
        };
        Ok(kind.typed(ty, span))
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let variable = self.assignable(target, op.is_none())?;
        if let Some(op) = op {
            let operand = self.value(value)?;
            // Unlike a primitive, a box takes no narrowing cast.
            if let (true, Some(own), Some(other)) =
                (variable.ty.is_reference(), self.program.unboxed(&variable.ty), self.program.unboxed(&operand.ty))
                && let Some((result, _)) = operand_types(describe(op).2, &Type::Primitive(own), &Type::Primitive(other))
                && result != own
            {
                return invalid(
                    span,
                    format!("expected `{}`, found `{}`", self.show(&variable.ty), known::keyword(result)),
                );
            }
            return self.update(variable, op, operand, false, span);
        }
        self.check_store_to_wildcard(&variable, value)?;
        let ty = self.program.writable(variable.ty, &variable.declared);
        let value = self.expect(value, &ty)?;
        Ok(ExprKind::Assign(variable.place, Box::new(value)).typed(ty, span))
    }

    fn increment(&mut self, op: BinaryOp, operand: &ast::Expr, is_postfix: bool, span: Span) -> Checked<Expr> {
        let variable = self.assignable(operand, false)?;
        if self.program.is_known(&variable.ty, known::STRING) {
            return invalid(span, "cannot increment or decrement a `String`");
        }
        self.update(variable, op, Expr::int(1, span), is_postfix, span)
    }

    pub(super) fn update(
        &mut self,
        variable: variables::Variable,
        op: BinaryOp,
        operand: Expr,
        is_postfix: bool,
        span: Span,
    ) -> Checked<Expr> {
        let ty = self.program.readable(variable.ty, &variable.declared);
        let current = self.unerase(ExprKind::Current.typed(variable.declared.clone(), span), ty.clone());
        let result = self.binary(op, current, operand)?;
        let value = match self.program.unboxed(&ty) {
            Some(primitive) => self.cast(result, Type::Primitive(primitive), span)?,
            None => result,
        };
        let value = Box::new(self.coerce(value, &ty)?);
        Ok(self
            .unerase(ExprKind::Update { place: variable.place, value, is_postfix }.typed(variable.declared, span), ty))
    }
}

/// What the two operands are converted to, if the operator takes them.
fn operand_types(domain: Domain, left: &Type, right: &Type) -> Option<(Primitive, Primitive)> {
    let (left, right) = (left.primitive()?, right.primitive()?);
    let are_integers = scalar(left).is_integer() && scalar(right).is_integer();
    match (domain, left == Primitive::Boolean, right == Primitive::Boolean) {
        (Domain::Bits | Domain::Equality, true, true) => Some((left, right)),
        (_, true, _) | (_, _, true) => None,
        (Domain::Shift | Domain::Bits, ..) if !are_integers => None,
        (Domain::Shift, ..) => Some((promote(left, left), Primitive::Int)),
        _ => Some((promote(left, right), promote(left, right))),
    }
}

fn chain(left: Expr, step: Step, result: Primitive) -> Expr {
    let span = left.span.to(step.right.span);
    let kind = match left.kind {
        ExprKind::Chain(first, mut steps) => {
            steps.push(step);
            ExprKind::Chain(first, steps)
        }
        _ => ExprKind::Chain(Box::new(left), vec![step]),
    };
    kind.typed(Type::Primitive(result), span)
}
