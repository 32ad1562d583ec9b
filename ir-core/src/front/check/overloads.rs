//! Choosing among overloads. Type arguments play no part, and a lambda counts only by its shape.

use alloc::boxed::Box;
use alloc::string::String;

use super::calls::{Argument, Callee, Invocation};
use super::expressions::require_value;
use super::inference::Inference;
use super::*;
use crate::front::types::Substitution;

/// A method, as seen through its receiver's type.
pub(super) struct Choice {
    pub method: MethodId,
    pub parameters: Rc<[Type]>,
    pub result: Type,
    /// Whether the last parameter takes any number of arguments.
    pub is_spread: bool,
}

impl Choice {
    pub(super) fn parameter(&self, position: usize) -> &Type {
        self.parameter_of(&self.parameters, position)
    }

    pub(super) fn parameter_of<'t>(&self, parameters: &'t [Type], position: usize) -> &'t Type {
        match parameters.last().and_then(Type::element) {
            Some(element) if self.is_spread && position + 1 >= parameters.len() => element,
            _ => &parameters[position],
        }
    }
}

/// Java tries these in turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Strict,
    Boxing,
    Spread,
}

impl Checker<'_> {
    /// Chooses a method or a constructor. The callee of the result is left for the caller to fill in.
    pub(super) fn choose<'a>(
        &mut self,
        candidates: &[MethodId],
        receiver: &Type,
        name: &ast::Ident,
        mut arguments: Vec<Argument<'a>>,
        span: Span,
    ) -> Checked<Box<Invocation<'a>>> {
        let count = arguments.len();
        let fitting: Overloads = candidates.iter().copied().filter(|&it| self.program.takes(it, count)).collect();
        if fitting.len() > 1 || fitting.iter().any(|&only| self.program.signature(only).variadic) {
            arguments = self.settle_bare_results(arguments)?;
        }
        let Some((method, is_spread)) = self.most_specific(&fitting, receiver, &arguments, name)? else {
            return Err(self.no_match(candidates, &fitting, receiver, name, &arguments));
        };
        let (inference, substitution) = Inference::begin(self.program, method, receiver);
        let signature = self.program.signature(method);
        let parameters = match substitution.is_empty() {
            true => signature.parameters.clone(),
            false => signature.parameters.iter().map(|ty| substitution.apply_or_erase(self.program, ty)).collect(),
        };
        let result = if self.program[method].is_constructor {
            inference.created(receiver)
        } else {
            substitution.apply_or_erase(self.program, &signature.result)
        };
        let (choice, callee) =
            (Choice { method, parameters, result, is_spread }, Callee::Method { receiver: None, is_exact: false });
        Ok(Box::new(Invocation { callee, choice, arguments, inference, span }))
    }

    /// An argument whose type is a bare type variable says nothing about overloads, or spreading, until it is inferred on its own.
    fn settle_bare_results<'a>(&mut self, arguments: Vec<Argument<'a>>) -> Checked<Vec<Argument<'a>>> {
        let settle = |argument| match argument {
            Argument::Generic(call) if call.choice.result.class().is_none() => {
                self.complete(call, None).and_then(require_value).map(Argument::Typed)
            }
            argument => Ok(argument),
        };
        arguments.into_iter().map(settle).collect()
    }

    pub(super) fn most_specific(
        &mut self,
        candidates: &[MethodId],
        receiver: &Type,
        arguments: &[Argument],
        name: &ast::Ident,
    ) -> Checked<Option<(MethodId, bool)>> {
        for phase in [Phase::Strict, Phase::Boxing, Phase::Spread] {
            let mut applicable = Vec::new();
            for &method in candidates {
                let Some(choice) = self.view(method, receiver, phase == Phase::Spread, arguments.len()) else {
                    continue;
                };
                let boxing = phase != Phase::Strict;
                let accepts = |(position, argument)| self.accepts(choice.parameter(position), argument, boxing);
                if arguments.iter().enumerate().all(accepts) && self.program.can_call(self.scope.class, method) {
                    applicable.push(choice);
                }
            }
            let best = applicable
                .iter()
                .find(|a| applicable.iter().all(|b| a.method == b.method || self.is_as_specific(a, b, arguments)));
            match (best, &applicable[..]) {
                (Some(best), _) => return Ok(Some((best.method, best.is_spread))),
                (None, [first, second, ..]) => {
                    let [first, second] = [first, second].map(|choice| self.program.show_method(choice.method));
                    let error = Diagnostic::error(name.span, format!("the call of `{}` is ambiguous", name.name));
                    return Err(error.with_note(format!("both `{first}` and `{second}` fit")).into());
                }
                (None, _) => {}
            }
        }
        Ok(None)
    }

    /// A candidate's parameters for a call with `count` arguments, if it can take them in that way.
    fn view(&mut self, method: MethodId, receiver: &Type, is_spread: bool, count: usize) -> Option<Choice> {
        let signature = self.program.signature(method);
        let arity = signature.parameters.len();
        if !(if is_spread { signature.variadic && count + 1 >= arity } else { count == arity }) {
            return None;
        }
        let substitution = Substitution::for_member(self.program, receiver, self.program[method].class);
        let parameters = match substitution.is_empty() {
            true => signature.parameters.clone(),
            false => signature.parameters.iter().map(|ty| self.program.writable(substitution.apply(ty), ty)).collect(),
        };
        Some(Choice { method, parameters, result: Type::Void, is_spread })
    }

    fn accepts(&mut self, parameter: &Type, argument: &Argument, boxing: bool) -> bool {
        match argument {
            Argument::Typed(value) => self.converts(&value.ty, parameter, boxing),
            Argument::Generic(call) if call.choice.result.class().is_none() => parameter.is_reference() || boxing,
            Argument::Generic(call) => self.converts(&call.choice.result, parameter, boxing),
            Argument::Function(function) => self.may_implement(function, parameter),
            Argument::Choice(_) => parameter.is_reference(),
        }
    }

    fn is_as_specific(&mut self, a: &Choice, b: &Choice, arguments: &[Argument]) -> bool {
        let count =
            if a.is_spread { arguments.len().max(a.parameters.len()).max(b.parameters.len()) } else { arguments.len() };
        (0..count).all(|position| {
            let (first, second) = (a.parameter(position), b.parameter(position));
            self.converts(first, second, false)
                || match arguments.get(position) {
                    Some(Argument::Function(function)) if !self.converts(second, first, false) => {
                        self.suits_better(function, first, second)
                    }
                    _ => false,
                }
        })
    }

    fn no_match(
        &mut self,
        candidates: &[MethodId],
        fitting: &[MethodId],
        receiver: &Type,
        name: &ast::Ident,
        arguments: &[Argument],
    ) -> Failure {
        if let Some(unknown) = self.unknown_in_call(fitting, arguments) {
            return self.unknown(&unknown, name.span);
        }
        let error = match fitting {
            [only] => match self.explain_mismatch(*only, receiver, name, arguments) {
                Some(failure) if failure.kind != FailureKind::Invalid => return failure,
                explained => explained.map(|failure| *failure.diagnostic),
            },
            _ => None,
        };
        let mut error = error.unwrap_or_else(|| {
            let given: Vec<String> = arguments.iter().map(|argument| self.describe(argument)).collect();
            Diagnostic::error(name.span, format!("no `{}` takes ({})", name.name, given.join(", ")))
        });
        let shown = if fitting.is_empty() { candidates } else { fitting };
        let listed: Vec<String> =
            shown.iter().take(8).map(|&it| format!("`{}`", self.program.show_method(it))).collect();
        error =
            error.with_note(format!("there {} {}", if listed.len() == 1 { "is" } else { "are" }, listed.join(", ")));
        let inherits_unknown = receiver.class().is_some_and(|class| self.program.supertypes(class).unknown.is_some());
        if inherits_unknown || shown.iter().any(|&method| self.may_have_unseen_overloads(method, fitting.len())) {
            return Failure::unsupported(error.with_note("the class may have other overloads, which are not here"));
        }
        error.into()
    }

    /// The library has all of HAT and of `Math`, but only part of the JDK. Where the one method with the right number
    /// of parameters takes a collection's element, the argument is surely wrong.
    fn may_have_unseen_overloads(&mut self, method: MethodId, fitting: usize) -> bool {
        let takes_element = !self.program[method].is_static
            && self.program.signature(method).parameters.iter().any(|it| matches!(it, Type::Variable(_)));
        let class = &*self.program[self.program[method].class].qualified;
        class.starts_with("java.") && class != known::MATH && !(fitting == 1 && takes_element)
    }

    fn unknown_in_call(&mut self, fitting: &[MethodId], arguments: &[Argument]) -> Option<Name> {
        let in_arguments = arguments.iter().find_map(|argument| match argument {
            Argument::Typed(value) => self.program.doubt(&value.ty, &Type::Null),
            _ => None,
        });
        in_arguments.or_else(|| {
            fitting.iter().find_map(|&it| self.program.signature(it).parameters.iter().find_map(Type::unknown).cloned())
        })
    }

    fn explain_mismatch(
        &mut self,
        method: MethodId,
        receiver: &Type,
        name: &ast::Ident,
        arguments: &[Argument],
    ) -> Option<Failure> {
        let (class, access) = (self.program[method].class, self.program[method].access);
        if !self.program.can_call(self.scope.class, method) {
            let message = format!("`{}` of `{}` is {access}", name.name, self.program[class].name);
            return Some(Diagnostic::error(name.span, message).into());
        }
        let is_spread = self.program.signature(method).variadic;
        let choice = self.view(method, receiver, is_spread, arguments.len())?;
        let position = (0..arguments.len()).find(|&at| !self.accepts(choice.parameter(at), &arguments[at], true))?;
        let Argument::Typed(value) = &arguments[position] else { return None };
        Some(self.mismatch(value, choice.parameter(position)))
    }

    fn describe(&self, argument: &Argument) -> String {
        match argument {
            Argument::Typed(value) => self.show(&value.ty),
            Argument::Generic(call) => self.show(&call.choice.result),
            Argument::Function(_) | Argument::Choice(_) => "a lambda".into(),
        }
    }
}

impl Program {
    /// Whether a method can take `count` arguments. It resolves no type that the method declares.
    pub(in crate::front) fn takes(&mut self, method: MethodId, count: usize) -> bool {
        let (arity, variadic) = match self[method].decl().filter(|decl| !decl.parameters.is_empty()) {
            Some(decl) => (decl.parameters.len(), decl.parameters.iter().any(|parameter| parameter.variadic)),
            None => (self.signature(method).parameters.len(), self.signature(method).variadic),
        };
        count == arity || variadic && count + 1 >= arity
    }
}
