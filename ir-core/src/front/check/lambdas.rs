//! Lambdas. Each becomes a class with one method, and one of a `@Dispatch` interface launches a kernel.

use alloc::boxed::Box;
use alloc::vec;

use super::method_references::Reference;
use super::*;
use crate::front::symbols::Signature;
use crate::front::types::Substitution;
use crate::ir::KernelKind;
use crate::syntax::ast::{ExprKind as Syntax, LambdaBody};

pub(super) enum Function<'a> {
    Lambda(&'a ast::Lambda, Span),
    Reference(Box<Reference<'a>>),
}

/// What a functional interface asks of a lambda. A type that inference has left open is a wildcard.
pub(super) struct FunctionType {
    pub interface: ClassId,
    pub method: MethodId,
    pub parameters: Vec<Type>,
    pub result: Type,
}

pub(super) struct Implemented {
    pub value: Expr,
    pub parameters: Vec<Type>,
    pub returned: Vec<Type>,
}

/// Whether an expression has no type without a target.
pub(super) fn needs_target(expr: &ast::Expr) -> bool {
    match &expr.kind {
        Syntax::Lambda(_) | Syntax::MethodRef { .. } => true,
        Syntax::Conditional { then, otherwise, .. } => needs_target(then) || needs_target(otherwise),
        Syntax::Switch(switch) => {
            let mut last = switch.cases.iter().filter_map(|case| case.body.last());
            last.any(|last| matches!(&last.kind, ast::StmtKind::Yield(value) if needs_target(value)))
        }
        _ => false,
    }
}

impl Program {
    pub(super) fn function_type(&mut self, ty: &Type) -> Option<FunctionType> {
        let interface = self.classes_of(ty).into_iter().find(|&class| self.functional_method(class).is_some());
        let (interface, method) = interface.zip(self.functional_method(interface?))?;
        let bare = |argument: &Type| {
            if let Type::Wildcard(_, bound) = argument { (**bound).clone() } else { argument.clone() }
        };
        let ty = Type::generic(interface, self.as_super(ty, interface)?.arguments().iter().map(bare).collect());
        let (substitution, signature) =
            (Substitution::for_member(self, &ty, self[method].class), self.signature(method));
        let parameters = signature.parameters.iter().map(|it| substitution.apply_or_erase(self, it)).collect();
        Some(FunctionType {
            interface,
            method,
            parameters,
            result: substitution.apply_or_erase(self, &signature.result),
        })
    }

    /// What a lambda of this interface launches, if it is no ordinary function.
    pub(in crate::front) fn dispatch_kind(&self, interface: ClassId) -> Option<KernelKind> {
        let annotation = self[interface].annotation("Dispatch").filter(|_| self.is_bundled(interface))?;
        let is_tiles = crate::front::annotation_text(annotation).is_some_and(|text| text == "tiles");
        Some(if is_tiles { KernelKind::Tiles } else { KernelKind::Items })
    }
}

impl Checker<'_> {
    pub(super) fn function_expression(&mut self, expr: &ast::Expr, target: Option<&Type>) -> Checked<Expr> {
        let Some(target) = target else {
            let error = Diagnostic::error(expr.span, "a lambda or a method reference needs a target type");
            return Err(error.with_help("assign it to a variable whose type is a functional interface").into());
        };
        let function = self.function(expr)?;
        self.implement_type(function, target)
    }

    pub(super) fn function<'a>(&mut self, expr: &'a ast::Expr) -> Checked<Function<'a>> {
        match &expr.kind {
            Syntax::MethodRef { target, name } => {
                Ok(Function::Reference(Box::new(self.reference(target, name, expr.span)?)))
            }
            Syntax::Lambda(lambda) => Ok(Function::Lambda(lambda, expr.span)),
            _ => invalid(expr.span, "expected a lambda"),
        }
    }

    pub(super) fn implement_type(&mut self, function: Function, target: &Type) -> Checked<Expr> {
        let span = match &function {
            Function::Lambda(_, span) => *span,
            Function::Reference(reference) => reference.span,
        };
        match self.program.function_type(target) {
            Some(wanted) => Ok(Expr { ty: target.clone(), ..self.implement(function, wanted)?.value }),
            None => Err(match self.program.doubt(target, &Type::Null) {
                Some(unknown) => self.unknown(&unknown, span),
                None => {
                    Diagnostic::error(span, format!("`{}` is not a functional interface", self.show(target))).into()
                }
            }),
        }
    }

    pub(super) fn implement(&mut self, function: Function, wanted: FunctionType) -> Checked<Implemented> {
        match function {
            Function::Lambda(lambda, span) => self.lambda(lambda, &wanted, span),
            Function::Reference(reference) => self.implement_reference(*reference, &wanted),
        }
    }

    fn lambda(&mut self, lambda: &ast::Lambda, wanted: &FunctionType, span: Span) -> Checked<Implemented> {
        if lambda.parameters.len() != wanted.parameters.len() {
            let (interface, count) = (&self.program[wanted.interface].name, wanted.parameters.len());
            return invalid(
                span,
                format!("a lambda for `{interface}` takes {count} parameters, not {}", lambda.parameters.len()),
            );
        }
        let mut types = self.lambda_parameter_types(wanted);
        for (ty, parameter) in types.iter_mut().zip(&lambda.parameters) {
            if !matches!(parameter.ty.kind, ast::TypeKind::Inferred) {
                let written = self.resolve(&parameter.ty);
                if written != *ty && !self.program.is_castable(ty, &written) {
                    return invalid(parameter.ty.span, format!("this parameter is a `{}`", self.show(ty)));
                }
                *ty = written;
            }
        }
        Ok(self.closure(wanted, types, span, |checker, types| {
            for (parameter, ty) in lambda.parameters.iter().zip(types) {
                let parameter = checker.declare(&parameter.name, ty.clone(), &parameter.modifiers);
                checker.frame.body.parameters.push(parameter);
            }
            match &lambda.body {
                LambdaBody::Block(block) => checker.callable_block(block),
                LambdaBody::Expr(expr) if checker.frame.result == Type::Void => {
                    checker.attempt(expr.span, |checker| checker.expression_statement(expr))
                }
                LambdaBody::Expr(expr) => checker.return_statement(Some(expr), expr.span),
            }
        }))
    }

    pub(super) fn lambda_parameter_types(&mut self, wanted: &FunctionType) -> Vec<Type> {
        let declared = self.program.signature(wanted.method);
        let pairs = wanted.parameters.iter().zip(declared.parameters.iter());
        pairs.map(|(ty, declared)| self.program.writable(ty.clone(), declared)).collect()
    }

    /// Makes the class of a lambda, whose parameters and body `check` supplies.
    pub(super) fn closure(
        &mut self,
        wanted: &FunctionType,
        parameters: Vec<Type>,
        span: Span,
        check: impl FnOnce(&mut Self, &[Type]) -> Stmt,
    ) -> Implemented {
        let class = self.program.enter_lambda(span, self.scope.class, self.frame.owner);
        self.program.set_supertypes(class, vec![Type::raw(wanted.interface)]);
        let declared = self.program.signature(wanted.method).result.clone();
        let result = match &wanted.result {
            Type::Any if matches!(declared, Type::Variable(_)) => Type::Any,
            result => self.program.readable(result.clone(), &declared),
        };
        let outer = core::mem::replace(&mut self.frame, Frame::new(class, result));
        let statement = self.scoped(|checker| check(checker, &parameters));
        self.report_unhandled(wanted.method);
        let mut body = self.finish_body(vec![statement]);
        let Frame { mut returned, result, .. } = core::mem::replace(&mut self.frame, outer);
        if body.has_failures && returned.iter().all(|ty| *ty == Type::Null) {
            returned.push(Type::failed());
        }

        if let Some(kind) = self.program.dispatch_kind(wanted.interface) {
            body = self.dispatching(class, body, kind, span);
        }
        let signature = Signature { parameters: parameters[..].into(), variadic: false, result };
        let method = self.program.define_method(class, self.program[wanted.method].name.clone(), signature, body);
        self.program.list_method(method);
        let new = New { class, outer: None, constructor: None, arguments: Vec::new() };
        Implemented {
            value: ExprKind::New(Box::new(new)).typed(Type::raw(wanted.interface), span),
            parameters,
            returned,
        }
    }

    /// Turns a lambda's body into the launch of the one method that it calls, or else of the body itself.
    fn dispatching(&mut self, lambda: ClassId, mut body: Body, kind: KernelKind, span: Span) -> Body {
        // The host computes a launch's arguments, and it has no ids: `() -> k(GIX(), a)` is a kernel itself.
        let reads_ids = body.calls.iter().any(|&method| self.program.is_context(self.program[method].class))
            || body.fields.iter().any(|&field| self.program.is_context(self.program[field].class));
        let mut only = body.statements.first_mut();
        while let Some(Stmt { kind: StmtKind::Block(inner), .. }) = only {
            only = if let [only] = &mut inner[..] { Some(only) } else { None };
        }
        match only.map(|only| &mut only.kind) {
            Some(StmtKind::Failed(_)) => return body,
            Some(StmtKind::Expr(Expr { kind: expr, ty: Type::Void, .. })) => {
                if let ExprKind::Call(call) = expr
                    && !reads_ids
                    && self.program[call.method].is_static
                    && !self.program.is_bundled(self.program[call.method].class)
                {
                    let (kernel, arguments) = (call.method, core::mem::take(&mut call.arguments));
                    *expr = ExprKind::Dispatch { kernel, kind, arguments };
                    self.program.dispatches.insert(span, (kernel, kind));
                    return body;
                }
            }
            _ => {}
        }
        // A context is no argument of a kernel, and the body does not capture its own parameters.
        let (own, captured) = (body.parameters.clone(), self.program.captures(lambda));
        body.parameters.extend(captured.iter());
        let types = body.parameters.iter().map(|&local| self.program[local].ty.clone()).collect();
        let read = |&local: &LocalId| ExprKind::Read(Place::Local(local)).typed(self.program[local].ty.clone(), span);
        let arguments = body.parameters.iter().map(read).collect();
        let signature = Signature { parameters: types, variadic: false, result: Type::Void };
        let name = format!("lambda{}", span.line).into();
        let kernel = self.program.define_method(self.scope.class, name, signature, body);
        (self.program[kernel].is_static, self.program[kernel].span) = (true, span);
        self.program.dispatches.insert(span, (kernel, kind));
        let launch = ExprKind::Dispatch { kernel, kind, arguments }.typed(Type::Void, span);
        Body { parameters: own, statements: vec![launch.statement()], ..Body::default() }
    }
}
