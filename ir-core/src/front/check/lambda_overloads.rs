//! What a lambda or a method reference says about which overload is meant, before its body is checked.

use super::lambdas::{Function, FunctionType};
use super::*;
use crate::front::scan;
use crate::syntax::ast::{ExprKind as Syntax, LambdaBody, StmtKind as Form, TypeKind};

impl Checker<'_> {
    /// Whether the function has the right shape for a parameter.
    pub(super) fn may_implement(&mut self, function: &Function, parameter: &Type) -> bool {
        let Some(wanted) = self.program.function_type(parameter) else { return matches!(parameter, Type::Variable(_)) };
        match function {
            Function::Reference(reference) => self.reference_fits(reference, wanted.parameters.len()),
            Function::Lambda(lambda, _) => {
                lambda.parameters.len() == wanted.parameters.len() && suits(&lambda.body, wanted.result == Type::Void)
            }
        }
    }

    /// Whether the interface `first` is as good as `second`, when both have the right shape.
    pub(super) fn suits_better(&mut self, function: &Function, first: &Type, second: &Type) -> bool {
        let (Some(first), Some(second)) = (self.program.function_type(first), self.program.function_type(second))
        else {
            return false;
        };
        if let Function::Lambda(lambda, _) = function {
            let takes = [&first, &second].map(|wanted| self.takes_written_parameters(lambda, wanted));
            if takes[0] != takes[1] {
                return takes[0];
            }
        }
        // The one that keeps the function's value wins.
        match (function, first.result == Type::Void, second.result == Type::Void) {
            (Function::Lambda(lambda, _), false, false) if first.result != second.result => {
                let value = self.trial_result(lambda, &first);
                value.is_none_or(|value| self.returns_better(&value, &first.result, &second.result))
            }
            (_, is_void, other) if is_void == other => true,
            (Function::Reference(reference), is_void, _) => is_void == self.reference_is_void(reference),
            (Function::Lambda(lambda, _), is_void, _) => is_void == self.calls_void_method(lambda, &first),
        }
    }

    fn takes_written_parameters(&mut self, lambda: &ast::Lambda, wanted: &FunctionType) -> bool {
        let types = self.lambda_parameter_types(wanted);
        lambda.parameters.iter().zip(types).all(|(parameter, ty)| {
            matches!(parameter.ty.kind, TypeKind::Inferred) || {
                let written = self.resolve(&parameter.ty);
                self.program.is_castable(&ty, &written)
            }
        })
    }

    /// Whether `first` is as good a result type as `second` for a `value`: with less boxing, or else narrower.
    fn returns_better(&mut self, value: &Type, first: &Type, second: &Type) -> bool {
        let fits = [first, second].map(|result| [true, false].map(|boxing| self.converts(value, result, boxing)));
        if fits[0] == fits[1] {
            self.converts(first, second, false) || !self.converts(second, first, false)
        } else {
            fits[0] > fits[1]
        }
    }

    /// The type of the last value that a lambda returns, if that needs none of its other statements.
    fn trial_result(&mut self, lambda: &ast::Lambda, wanted: &FunctionType) -> Option<Type> {
        let value = match &lambda.body {
            LambdaBody::Expr(value) => value,
            LambdaBody::Block(block) => match &block.statements.last()?.kind {
                Form::Return(value) => value.as_ref()?,
                _ => return None,
            },
        };
        self.trial(lambda, wanted, value).map(|value| value.ty().clone())
    }

    /// Whether a lambda is one call of a `void` method, as in `time(() -> run(n))`.
    fn calls_void_method(&mut self, lambda: &ast::Lambda, wanted: &FunctionType) -> bool {
        let LambdaBody::Expr(ast::Expr { kind: Syntax::Call(call), .. }) = &lambda.body else { return false };
        let mut methods = match &call.target {
            None => self.program.methods_in_scope(self.scope.class, &call.name.name).1,
            Some(target) => {
                let target = self.trial(lambda, wanted, target);
                target.and_then(|target| self.member_candidates(target.ty(), &call.name).ok()).unwrap_or_default()
            }
        };
        methods.retain(|&mut method| self.program.takes(method, call.arguments.len()));
        !methods.is_empty() && methods.into_iter().all(|method| self.program.signature(method).result == Type::Void)
    }

    /// Checks a part of a lambda, only to learn its type. Lambdas in there get no trial of their own, which keeps the
    /// time from doubling with each level.
    fn trial(&mut self, lambda: &ast::Lambda, wanted: &FunctionType, part: &ast::Expr) -> Option<variables::Receiver> {
        if core::mem::replace(&mut self.is_trial, true) {
            return None;
        }
        let (frame, reported) = (Frame::new(self.frame.owner, Type::Void), self.program.diagnostics.len());
        let outer = core::mem::replace(&mut self.frame, frame);
        let checked = self.scoped(|checker| {
            for (parameter, ty) in lambda.parameters.iter().zip(checker.lambda_parameter_types(wanted)) {
                let ty =
                    if matches!(parameter.ty.kind, TypeKind::Inferred) { ty } else { checker.resolve(&parameter.ty) };
                checker.declare(&parameter.name, ty, &parameter.modifiers);
            }
            checker.receiver(part)
        });
        (self.frame, self.is_trial) = (outer, false);
        self.program.diagnostics.truncate(reported);
        checked.ok()
    }
}

/// Whether a lambda's body suits a `void` method, or else one with a result.
fn suits(body: &LambdaBody, is_void: bool) -> bool {
    let block = match body {
        LambdaBody::Expr(expr) => return !is_void || expr.has_effect(),
        LambdaBody::Block(block) => block,
    };
    let mut returns_value = None;
    scan::statements(&block.statements, &mut |statement| {
        if let Form::Return(value) = &statement.kind {
            returns_value = Some(value.is_some());
        }
    });
    returns_value.map_or_else(|| is_void || never_ends(&block.statements), |has_value| has_value != is_void)
}

/// Whether the last of `statements` plainly throws or loops for ever.
fn never_ends(statements: &[ast::Stmt]) -> bool {
    let Some(last) = statements.last() else { return false };
    let is_true = |test: &ast::Expr| matches!(test.kind, Syntax::Literal(ast::Literal::Boolean(true)));
    let is_unbroken = || {
        let mut breaks = false;
        scan::statements(core::slice::from_ref(last), &mut |inner| breaks |= matches!(inner.kind, Form::Break(_)));
        !breaks
    };
    match &last.kind {
        Form::Throw(_) => true,
        Form::Block(block) | Form::Synchronized { body: block, .. } => never_ends(&block.statements),
        Form::If { then, otherwise: Some(otherwise), .. } => {
            [then, otherwise].into_iter().all(|branch| never_ends(core::slice::from_ref(branch)))
        }
        Form::While { condition, .. } | Form::DoWhile { condition, .. } => is_true(condition) && is_unbroken(),
        Form::For { condition, .. } => condition.as_deref().is_none_or(is_true) && is_unbroken(),
        Form::Try(attempt) => {
            never_ends(&attempt.body.statements) && attempt.catches.iter().all(|it| never_ends(&it.body.statements))
        }
        _ => false,
    }
}
