//! Method references, each checked as the lambda that it abbreviates.

use alloc::vec;

use super::calls::Argument;
use super::lambdas::{FunctionType, Implemented};
use super::variables::Receiver;
use super::*;

pub(super) struct Reference<'a> {
    target: Receiver,
    name: &'a ast::Ident,
    is_super: bool,
    /// The methods or constructors of that name.
    candidates: Overloads,
    pub span: Span,
}

impl Reference<'_> {
    fn constructs(&self) -> Option<&Type> {
        self.target.as_type().filter(|_| &*self.name.name == "new")
    }
}

impl Checker<'_> {
    pub(super) fn reference<'a>(
        &mut self,
        target: &ast::Expr,
        name: &'a ast::Ident,
        span: Span,
    ) -> Checked<Reference<'a>> {
        let is_super = matches!(target.kind, ast::ExprKind::Super(_));
        let mut reference =
            Reference { target: self.receiver(target)?, name, is_super, candidates: Overloads::new(), span };
        reference.candidates = match reference.constructs() {
            Some(ty) => ty.class().map(|class| self.program.constructors(class).into()).unwrap_or_default(),
            None => self.member_candidates(reference.target.ty(), name)?,
        };
        Ok(reference)
    }

    pub(super) fn reference_fits(&mut self, reference: &Reference, arity: usize) -> bool {
        if reference.constructs().is_some_and(|ty| ty.element().is_some()) {
            return arity == 1;
        }
        reference.candidates.iter().any(|&method| {
            let receivers = usize::from(self.takes_receiver(reference, method));
            arity >= receivers && self.program.takes(method, arity - receivers)
        })
    }

    pub(super) fn reference_is_void(&mut self, reference: &Reference) -> bool {
        let is_void = |&method: &MethodId| self.program.signature(method).result == Type::Void;
        reference.constructs().is_none() && reference.candidates.iter().all(is_void)
    }

    /// Whether the function's first parameter is the method's receiver, as in `String::length`.
    fn takes_receiver(&self, reference: &Reference, method: MethodId) -> bool {
        reference.target.as_type().is_some() && !self.program[method].is_static && !self.program[method].is_constructor
    }

    pub(super) fn implement_reference(
        &mut self,
        mut reference: Reference,
        wanted: &FunctionType,
    ) -> Checked<Implemented> {
        let (types, span) = (self.reference_parameter_types(&reference, wanted), reference.span);
        let (mut before, mut receiver) = (Vec::new(), None);
        match core::mem::replace(&mut reference.target, Receiver::Type(Type::Null)) {
            Receiver::Value(value) => {
                let value = self.require_non_null(value)?;
                receiver = Some(self.hold(value, &mut before));
            }
            target => reference.target = target,
        }
        let mut implemented = self.closure(wanted, types, span, |checker, types| {
            checker.frame.body.parameters = types.iter().map(|ty| checker.temporary(ty.clone(), span)).collect();
            checker.attempt(span, |checker| {
                let result = checker.frame.result.clone();
                let value =
                    checker.referenced_call(&reference, receiver, Some(&result).filter(|it| **it != Type::Void))?;
                if result == Type::Void {
                    return Ok(value.statement());
                }
                let value = checker.returned(expressions::require_value(value)?)?;
                Ok(StmtKind::Return(Some(value)).at(span))
            })
        });
        implemented.value = implemented.value.after(before);
        Ok(implemented)
    }

    /// Where inference has left a parameter open, the only method that fits decides it.
    fn reference_parameter_types(&mut self, reference: &Reference, wanted: &FunctionType) -> Vec<Type> {
        let mut types = self.lambda_parameter_types(wanted);
        let [method] = reference.candidates[..] else { return types };
        let receiver = reference.target.as_type().filter(|_| self.takes_receiver(reference, method));
        let signature = self.program.signature(method);
        for ((ty, open), exact) in
            types.iter_mut().zip(&wanted.parameters).zip(receiver.into_iter().chain(signature.parameters.iter()))
        {
            if *open == Type::Any && !matches!(exact, Type::Variable(_)) {
                *ty = self.program.boxed(exact);
            }
        }
        types
    }

    fn referenced_call(
        &mut self,
        reference: &Reference,
        bound: Option<LocalId>,
        target: Option<&Type>,
    ) -> Checked<Expr> {
        let (name, span) = (reference.name, reference.span);
        let parameters = self.frame.body.parameters.clone();
        let mut values: Vec<Expr> = parameters.into_iter().map(|parameter| self.read_local(parameter, span)).collect();
        let typed = |values: Vec<Expr>| values.into_iter().map(Argument::Typed).collect::<Vec<_>>();
        let invocation = match (bound, &reference.target) {
            (Some(bound), _) => {
                let receiver = self.read_local(bound, span);
                let mut invocation = self.begin_member_call(Receiver::Value(receiver), name, typed(values), span)?;
                if let calls::Callee::Method { is_exact, .. } = &mut invocation.callee {
                    *is_exact = reference.is_super;
                }
                invocation
            }
            (None, Receiver::Type(array @ Type::Array(_))) if reference.constructs().is_some() && values.len() == 1 => {
                let length = self.coerce(values.remove(0), &Type::INT)?;
                return Ok(ExprKind::NewArray(vec![length]).typed(array.clone(), span));
            }
            (None, Receiver::Type(ty)) if reference.constructs().is_some() => {
                let ty = if ty.arguments().is_empty() { self.diamond(ty) } else { ty.clone() };
                self.begin_creation(ty, None, None, typed(values), span)?
            }
            (None, Receiver::Type(ty)) => {
                let mut arguments = typed(values);
                let statics: Vec<_> =
                    reference.candidates.iter().copied().filter(|&it| self.program[it].is_static).collect();
                let is_static = statics.len() == reference.candidates.len()
                    || self.most_specific(&statics, ty, &arguments, name)?.is_some();
                let receiver = match (!is_static && !arguments.is_empty()).then(|| arguments.remove(0)) {
                    Some(Argument::Typed(first)) => {
                        Receiver::Value(self.boxed(first).and_then(|first| self.coerce(first, ty))?)
                    }
                    _ => Receiver::Type(ty.clone()),
                };
                self.begin_member_call(receiver, name, arguments, span)?
            }
            (None, Receiver::Value(_)) => return Err(Failure::reported(span)),
        };
        self.complete(invocation, target)
    }

    pub(super) fn require_non_null(&mut self, value: Expr) -> Checked<Expr> {
        let (objects, span) = (self.program.known(known::OBJECTS), value.span);
        self.call_static(&objects, "requireNonNull", vec![value], span)
    }
}
