//! Expressions: the dispatch over their forms, and those that need no file of their own.

use alloc::boxed::Box;
use alloc::vec;

use super::conversions::{convert, is_int_or_less};
use super::*;
use crate::front::types::promote;
use crate::ir::{Const, Scalar};
use crate::limits::MAX_DEPENDENCY_DEPTH;
use crate::syntax::ast::{ExprKind as Syntax, Literal};

impl Checker<'_> {
    pub(super) fn value(&mut self, expr: &ast::Expr) -> Checked<Expr> {
        self.value_for(expr, None)
    }

    /// An expression that must have a value. `target` guides inference and lambdas; nothing is converted to it.
    pub(super) fn value_for(&mut self, expr: &ast::Expr, target: Option<&Type>) -> Checked<Expr> {
        self.expression(expr, target).and_then(require_value)
    }

    pub(super) fn expression(&mut self, expr: &ast::Expr, target: Option<&Type>) -> Checked<Expr> {
        self.deeper(1, expr.span, |checker| checker.expression_form(expr, target))
    }

    /// Guards the stack. The parser bounds one tree, but a constant's initialiser is checked in the middle of another.
    pub(super) fn deeper<T>(
        &mut self,
        levels: u32,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.program.dependency_depth + levels > MAX_DEPENDENCY_DEPTH {
            return Err(too_deep(span));
        }
        self.program.dependency_depth += levels;
        let checked = check(self);
        self.program.dependency_depth -= levels;
        checked
    }

    fn expression_form(&mut self, expr: &ast::Expr, target: Option<&Type>) -> Checked<Expr> {
        let span = expr.span;
        match &expr.kind {
            Syntax::Literal(literal) => Ok(self.literal(literal, span)),
            Syntax::Name(_) | Syntax::Field { .. } | Syntax::Index { .. } => self.named_value(expr),
            Syntax::This(class) => self.this_expression(class.as_deref(), span),
            Syntax::Super(_) | Syntax::Type(_) => invalid(span, "expected a value"),
            Syntax::ClassLiteral(ty) => self.class_literal(ty, span),
            Syntax::Call(_) | Syntax::New(_) => self.invocation(expr, target),
            Syntax::NewArray { ty, lengths } => self.new_array(ty, lengths, span),
            Syntax::ArrayInit { ty, elements } => self.array_initializer(ty.as_deref(), elements, target, span),
            Syntax::Unary { op, operand } => self.unary(*op, operand, span),
            Syntax::Binary { first, rest } => self.binary_chain(first, rest),
            Syntax::Assign { op, target, value } => self.assignment(*op, target, value, span),
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], target, span)
            }
            Syntax::Cast { ty, operand } => self.cast_expression(ty, operand, span),
            Syntax::InstanceOf { operand, pattern } => self.instance_of(operand, pattern, span),
            Syntax::Lambda(_) | Syntax::MethodRef { .. } => self.function_expression(expr, target),
            Syntax::Switch(switch) => self.switch_expression(switch, target, span),
        }
    }

    fn literal(&mut self, literal: &Literal, span: Span) -> Expr {
        match literal {
            Literal::Null => Expr::null(span),
            Literal::Boolean(value) => Expr::boolean(*value, span),
            Literal::Int(value) => Expr::int(*value, span),
            Literal::Long(value) => Expr::scalar(*value, Primitive::Long, span),
            Literal::Float(value) => Expr::scalar(*value, Primitive::Float, span),
            Literal::Double(value) => Expr::scalar(*value, Primitive::Double, span),
            Literal::Char(value) => Expr::scalar(Const::integer(Scalar::Char, (*value).into()), Primitive::Char, span),
            Literal::String(text) => {
                ExprKind::Constant(Constant::Text(text.clone())).typed(self.program.known(known::STRING), span)
            }
        }
    }

    fn this_expression(&mut self, class: Option<&ast::Type>, span: Span) -> Checked<Expr> {
        let Some(written) = class else { return self.this(self.scope.class, span) };
        match self.resolve_present(written)?.class() {
            Some(class) => self.this(class, span),
            None => invalid(written.span, "expected an enclosing class"),
        }
    }

    fn class_literal(&mut self, written: &ast::Type, span: Span) -> Checked<Expr> {
        let ty = self.resolve_present(written)?;
        if matches!(ty, Type::Variable(_)) {
            return invalid(span, "a type variable has no class literal");
        }
        let class = self.known_class(known::CLASS, span)?;
        let argument = if ty == Type::Void { Type::Any } else { self.program.boxed(&ty) };
        Ok(ExprKind::ClassLiteral(ty).typed(Type::generic(class, vec![argument]), span))
    }

    fn cast_expression(&mut self, ty: &ast::Type, operand: &ast::Expr, span: Span) -> Checked<Expr> {
        let target = self.resolve(ty);
        let value = self.value_for(operand, Some(&target).filter(|_| lambdas::needs_target(operand)))?;
        self.cast(value, target, span)
    }

    /// A boolean. If it fails, the code that it guards is still checked.
    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Expr {
        let checked = self.expect(expr, &Type::BOOLEAN);
        self.contain(checked, &Type::BOOLEAN, expr.span)
    }

    fn conditional(
        &mut self,
        condition: &ast::Expr,
        arms: [&ast::Expr; 2],
        target: Option<&Type>,
        span: Span,
    ) -> Checked<Expr> {
        let test = self.condition(condition);
        let arms = [(arms[0], true), (arms[1], false)].map(|(arm, when)| {
            self.scoped(|checker| {
                checker.introduce(&test, when);
                checker.value_for(arm, target)
            })
        });
        let (ty, [then, otherwise]) = match arms {
            [Ok(then), Ok(otherwise)] => {
                let ty = self.common_type(&[&then, &otherwise], target, false);
                (ty.clone(), [self.arm(then, &ty)?, self.arm(otherwise, &ty)?])
            }
            [Err(failure), Err(_)] => return Err(failure),
            // The unknown arm might have widened the other.
            [Ok(sound), Err(failure)] | [Err(failure), Ok(sound)]
                if sound.ty.primitive().is_some() && target.is_none_or(Type::is_reference) =>
            {
                return Err(failure);
            }
            [Ok(then), Err(failure)] => (then.ty.clone(), self.with_failed_arm(then, failure)),
            [Err(failure), Ok(otherwise)] => {
                let [otherwise, then] = self.with_failed_arm(otherwise, failure);
                (otherwise.ty.clone(), [then, otherwise])
            }
        };
        if [&test, &then, &otherwise].iter().all(|part| part.constant().is_some()) {
            return Ok(Expr { span, ..if test.is(true) { then } else { otherwise } });
        }
        Ok(ExprKind::Conditional(Box::new([test, then, otherwise])).typed(ty, span))
    }

    fn with_failed_arm(&mut self, sound: Expr, failure: Failure) -> [Expr; 2] {
        let failed = self.contain(Err(failure), &sound.ty, sound.span);
        [sound, failed]
    }

    /// Converts an arm of a conditional or a switch to the type of the whole.
    pub(super) fn arm(&mut self, value: Expr, ty: &Type) -> Checked<Expr> {
        match self.narrowed_constant(&value, ty) {
            Some(narrow) => self.coerce(convert(value, narrow), ty),
            None => self.coerce(value, ty),
        }
    }

    /// The type of a conditional or a switch with these arms. A switch takes a target's type even for numbers.
    pub(super) fn common_type(&mut self, arms: &[&Expr], target: Option<&Type>, is_switch: bool) -> Type {
        let target = target.filter(|target| !matches!(target, Type::Any | Type::Wildcard(..)));
        if let Some(target) = target.filter(|_| is_switch) {
            return target.clone();
        }
        if let Some(first) = arms.first().filter(|first| arms.iter().all(|arm| arm.ty == first.ty)) {
            return first.ty.clone();
        }
        let primitives: Option<Vec<Primitive>> = arms.iter().map(|arm| self.program.unboxed(&arm.ty)).collect();
        if let Some(primitives) = primitives {
            let booleans = primitives.iter().filter(|&&it| it == Primitive::Boolean).count();
            if booleans == primitives.len() {
                return Type::BOOLEAN;
            } else if booleans == 0 {
                return Type::Primitive(self.numeric_choice(arms, &primitives));
            }
        }
        if let Some(target) = target.filter(|target| !target.any(&|part| *part == Type::Any)) {
            return target.clone();
        }
        arms.iter().fold(Type::Null, |common, arm| {
            let boxed = self.program.boxed(&arm.ty);
            self.program.least_upper_bound(&common, &boxed)
        })
    }

    /// A narrow type stays narrow if the other arms are `int` constants that fit it.
    fn numeric_choice(&mut self, arms: &[&Expr], primitives: &[Primitive]) -> Primitive {
        let narrow = [Primitive::Short, Primitive::Byte, Primitive::Char].into_iter().find(|&narrow| {
            primitives.contains(&narrow)
                && arms.iter().zip(primitives).all(|(arm, &primitive)| match primitive {
                    Primitive::Int => self.narrowed_constant(arm, &Type::Primitive(narrow)).is_some(),
                    _ => is_int_or_less(primitive) && crate::front::types::widens(primitive, narrow),
                })
        });
        narrow.unwrap_or_else(|| primitives.iter().copied().fold(Primitive::Int, promote))
    }
}

fn too_deep(span: Span) -> Failure {
    let message =
        format!("this code, with the constants that it uses, nests more than {MAX_DEPENDENCY_DEPTH} levels deep");
    Diagnostic::error(span, message).into()
}

pub(super) fn require_value(expr: Expr) -> Checked<Expr> {
    if expr.ty == Type::Void { invalid(expr.span, "this call returns `void`, so it has no value") } else { Ok(expr) }
}
