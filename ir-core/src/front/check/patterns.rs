//! `instanceof` and patterns, which become boolean expressions that bind variables.

use alloc::boxed::Box;
use alloc::vec;

use super::*;
use crate::front::types::Substitution;
use crate::ir::UnaryOp;
use crate::syntax::ast::{PatternKind, TypeDeclKind};

impl Checker<'_> {
    pub(super) fn instance_of(&mut self, operand: &ast::Expr, pattern: &ast::Pattern, span: Span) -> Checked<Expr> {
        let value = self.value(operand).and_then(|value| match value.ty.is_reference() {
            true => Ok(value),
            false => invalid(span, format!("`instanceof` needs a reference, not `{}`", self.show(&value.ty))),
        });
        let value = self.contain(value, &Type::failed(), operand.span);
        self.matches(value, pattern, false)
    }

    /// Brings into scope the variables that `test` has bound when it has the value `when`.
    pub(super) fn introduce(&mut self, test: &Expr, when: bool) {
        match (&test.kind, when) {
            (ExprKind::Bind(local, _), true) => self.bring_into_scope(*local),
            (ExprKind::AndThen(left, right), true) | (ExprKind::OrElse(left, right), false) => {
                self.introduce(left, when);
                self.introduce(right, when);
            }
            (ExprKind::Unary(UnaryOp::Not, operand), _) => self.introduce(operand, !when),
            (ExprKind::Sequence(_, last), _) => self.introduce(last, when),
            _ => {}
        }
    }

    /// The test that `value` matches. With `takes_null`, a pattern that covers the value's type matches null too.
    pub(super) fn matches(&mut self, value: Expr, pattern: &ast::Pattern, takes_null: bool) -> Checked<Expr> {
        let (span, from) = (pattern.span, value.ty.clone());
        let written = pattern.ty();
        let ty = if matches!(written.kind, ast::TypeKind::Inferred) { from.clone() } else { self.resolve(written) };
        if ty != from && !self.program.is_castable(&from, &ty) {
            return invalid(span, format!("a `{}` can never be a `{}`", self.show(&from), self.show(&ty)));
        }
        if let Err(failure) = self.check_testable(&value, &ty, written.span) {
            self.record(failure);
        }
        let mut before = Vec::new();
        let subject = self.hold(value, &mut before);
        let mut tests = Vec::new();
        if !(takes_null && self.covers(pattern, &ty, &from)) {
            let test = ExprKind::InstanceOf(Box::new(self.read_local(subject, span)), ty.clone());
            let test = self.require_present(&ty, written.span).map(|()| test.typed(Type::BOOLEAN, span));
            tests.push(self.contain(test, &Type::BOOLEAN, span));
        }
        let value = self.read_local(subject, span);
        let value = if ty == from { value } else { value.wrap(ExprKind::Cast, ty.clone()) };
        match &pattern.kind {
            PatternKind::Type { name: None, .. } => {}
            PatternKind::Type { name: Some(name), .. } => {
                let local = Local::new(name.name.clone(), ty, name.span, self.frame.owner).add_to(self.program);
                self.frame.body.bindings.push(local);
                tests.push(ExprKind::Bind(local, Box::new(value)).typed(Type::BOOLEAN, span));
            }
            PatternKind::Record { components, .. } => {
                tests.push(self.components_match(value, &from, components, span)?)
            }
        }
        Ok(Expr::all(tests, span).after(before))
    }

    /// Whether every value of type `from` matches a pattern of type `ty`.
    pub(super) fn covers(&mut self, pattern: &ast::Pattern, ty: &Type, from: &Type) -> bool {
        matches!(pattern.kind, PatternKind::Type { .. }) && self.program.is_subtype(from, ty)
    }

    fn components_match(
        &mut self,
        mut record: Expr,
        from: &Type,
        patterns: &[ast::Pattern],
        span: Span,
    ) -> Checked<Expr> {
        self.require_present(&record.ty, span)?;
        let decl = record.ty.class().and_then(|class| self.program[class].decl.clone());
        let Some(decl) =
            decl.filter(|decl| decl.kind == TypeDeclKind::Record && decl.components.len() == patterns.len())
        else {
            return invalid(
                span,
                format!("`{}` is not a record of {} components", self.show(&record.ty), patterns.len()),
            );
        };
        record.ty = self.with_arguments_from(record.ty, from);
        let mut before = Vec::new();
        let record = self.hold(record, &mut before);
        let mut tests = vec![];
        for (component, pattern) in decl.components.iter().zip(patterns) {
            let object = self.read_local(record, pattern.span);
            let value = self.call_on(object, &component.name.name, Vec::new())?;
            tests.push(self.matches(value, pattern, true)?);
        }
        Ok(Expr::all(tests, span).after(before))
    }

    /// `Some` in a record pattern is `Some<String>` when the value is an `Option<String>`.
    fn with_arguments_from(&mut self, ty: Type, from: &Type) -> Type {
        let (Type::Class(class, None), Some(ancestor)) = (&ty, from.class()) else { return ty };
        let generic = self.program.this_type(*class);
        let Some(seen) = self.program.as_super(&generic, ancestor) else { return ty };
        let mut substitution = Substitution::default();
        for &variable in self.program[*class].type_parameters.iter() {
            let position = seen.arguments().iter().position(|argument| *argument == Type::Variable(variable));
            substitution.bind(variable, position.and_then(|at| from.arguments().get(at)).cloned().unwrap_or(Type::Any));
        }
        substitution.apply(&generic)
    }
}
