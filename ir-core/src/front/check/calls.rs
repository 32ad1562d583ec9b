//! Method calls: finding the candidates, and completing the call once one is chosen.

use alloc::boxed::Box;
use alloc::vec;

use super::creation::Creation;
use super::expressions::require_value;
use super::inference::Inference;
use super::lambdas::Function;
use super::overloads::Choice;
use super::variables::Receiver;
use super::*;
use crate::syntax::ast::ExprKind as Syntax;

/// An argument, checked as far as it can be before its parameter is known.
pub(super) enum Argument<'a> {
    Typed(Expr),
    /// A generic call, whose type may depend on the parameter's.
    Generic(Box<Invocation<'a>>),
    Function(Function<'a>),
    /// A conditional or a switch that chooses between lambdas.
    Choice(&'a ast::Expr),
}

/// A call whose method is chosen, and whose type arguments are still open.
pub(super) struct Invocation<'a> {
    pub callee: Callee,
    pub choice: Choice,
    pub arguments: Vec<Argument<'a>>,
    pub inference: Inference,
    pub span: Span,
}

pub(super) enum Callee {
    Method { receiver: Option<Expr>, is_exact: bool },
    Constructor(Creation),
}

impl Checker<'_> {
    /// A method call or a `new`.
    pub(super) fn invocation(&mut self, expr: &ast::Expr, target: Option<&Type>) -> Checked<Expr> {
        let invocation = self.begin_invocation(expr)?;
        self.complete(invocation, target)
    }

    fn begin_invocation<'a>(&mut self, expr: &'a ast::Expr) -> Checked<Box<Invocation<'a>>> {
        match &expr.kind {
            Syntax::New(new) => self.begin_new(new, expr.span),
            Syntax::Call(call) => self.begin_call(call, expr.span),
            _ => invalid(expr.span, "expected a call"),
        }
    }

    fn begin_call<'a>(&mut self, call: &'a ast::Call, span: Span) -> Checked<Box<Invocation<'a>>> {
        let target = call.target.as_ref().map(|target| self.receiver(target)).transpose();
        let arguments = self.arguments(&call.arguments);
        let (target, arguments) = (target?, arguments?);
        // A fault in a chain of calls that spans lines belongs to the line of the method's name.
        let span = if call.name.span.line == span.line { span } else { call.name.span.to(span) };
        let mut invocation = match target {
            Some(target) => self.begin_member_call(target, &call.name, arguments, span)?,
            None => self.begin_unqualified_call(&call.name, arguments, span)?,
        };
        if self.program[invocation.choice.method].annotation("Described").is_some() {
            return self.begin_described(call, self.program[invocation.choice.method].class, span);
        }
        if let Callee::Method { is_exact, .. } = &mut invocation.callee {
            *is_exact = call.target.as_ref().is_some_and(|target| matches!(target.kind, Syntax::Super(_)));
        }
        self.check_arguments_to_wildcards(&invocation, call)?;
        let explicit: Vec<Type> = call.type_arguments.iter().map(|argument| self.resolve(argument)).collect();
        invocation.inference.fix_all(explicit);
        Ok(invocation)
    }

    /// A device schema is made from its text, or from its fault, both worked out now.
    fn begin_described<'a>(&mut self, call: &ast::Call, class: ClassId, span: Span) -> Checked<Box<Invocation<'a>>> {
        let (name, text) = match self.program.schema_text(self.scope.class, call) {
            Ok(text) => ("withText", text),
            Err(fault) => ("withFault", fault.message),
        };
        let arguments = vec![Argument::Typed(self.text(&text, span))];
        self.begin_member_call(
            Receiver::Type(Type::raw(class)),
            &ast::Ident { name: name.into(), span },
            arguments,
            span,
        )
    }

    pub(super) fn begin_member_call<'a>(
        &mut self,
        target: Receiver,
        name: &ast::Ident,
        arguments: Vec<Argument<'a>>,
        span: Span,
    ) -> Checked<Box<Invocation<'a>>> {
        let ty = target.ty().clone();
        let candidates = self.member_candidates(&ty, name)?;
        let receiver = if let Receiver::Value(value) = target { Some(value) } else { None };
        let mut invocation = self.choose(&candidates, &ty, name, arguments, span)?;
        if receiver.is_none() && !self.program[invocation.choice.method].is_static {
            return invalid(name.span, format!("the method `{}` is not static, so it needs an object", name.name));
        }
        let method = &self.program[invocation.choice.method];
        let owner = &self.program[method.class];
        if receiver.is_some() && method.is_static && owner.is_interface() && !self.program.is_bundled(method.class) {
            let error = Diagnostic::error(name.span, "a static method of an interface cannot be called on an object");
            return Err(error.with_help(format!("write `{}.{}(..)`", owner.name, name.name)).into());
        }
        invocation.callee = Callee::Method { receiver, is_exact: false };
        Ok(invocation)
    }

    pub(super) fn member_candidates(&mut self, ty: &Type, name: &ast::Ident) -> Checked<Overloads> {
        if let Type::Unknown(unknown) = ty {
            return Err(self.unknown(unknown, name.span));
        }
        let classes = self.program.classes_of(ty);
        let candidates: Overloads =
            classes.into_iter().flat_map(|it| self.program.methods_named(it, &name.name)).collect();
        if candidates.is_empty() { Err(self.missing_member(ty, name, MemberKind::Method)) } else { Ok(candidates) }
    }

    fn begin_unqualified_call<'a>(
        &mut self,
        name: &ast::Ident,
        arguments: Vec<Argument<'a>>,
        span: Span,
    ) -> Checked<Box<Invocation<'a>>> {
        let (class, candidates) = self.program.methods_in_scope(self.scope.class, &name.name);
        if candidates.is_empty() {
            return Err(self.missing_name(&name.name, MemberKind::Method, name.span));
        }
        let ty = self.program.this_type(class);
        let mut invocation = self.choose(&candidates, &ty, name, arguments, span)?;
        if !self.program[invocation.choice.method].is_static {
            let message = format!("static code cannot call the instance method `{}`", name.name);
            let error = || Diagnostic::error(name.span, message).with_help("make it `static`, or call it on an object");
            let receiver = self.this(class, span).map_err(|_| error())?;
            invocation.callee = Callee::Method { receiver: Some(receiver), is_exact: false };
        }
        Ok(invocation)
    }

    pub(super) fn arguments<'a>(&mut self, arguments: &'a [ast::Expr]) -> Checked<Vec<Argument<'a>>> {
        // All are checked even if one fails, so that a broken kernel is still seen to use its ids.
        let mut checked = Vec::with_capacity(arguments.len());
        for argument in arguments {
            checked.push(self.argument(argument));
        }
        checked.into_iter().collect()
    }

    fn argument<'a>(&mut self, expr: &'a ast::Expr) -> Checked<Argument<'a>> {
        match &expr.kind {
            Syntax::Lambda(_) | Syntax::MethodRef { .. } => self.function(expr).map(Argument::Function),
            Syntax::Call(_) | Syntax::New(_) => {
                let invocation = self.deeper(1, expr.span, |checker| checker.begin_invocation(expr))?;
                if invocation.inference.is_open(&invocation.choice.result) {
                    return Ok(Argument::Generic(invocation));
                }
                self.complete(invocation, None).and_then(require_value).map(Argument::Typed)
            }
            _ if lambdas::needs_target(expr) => Ok(Argument::Choice(expr)),
            _ => self.value(expr).map(Argument::Typed),
        }
    }

    pub(super) fn complete(&mut self, invocation: Box<Invocation>, target: Option<&Type>) -> Checked<Expr> {
        let Invocation { callee, choice, arguments, mut inference, span } = *invocation;
        let values = self.infer(&mut inference, &choice, arguments, target)?;
        let solution = inference.solve(self.program);
        let arguments = self.pass(values, &choice, &inference, &solution, span)?;
        let result = solution.apply(&choice.result);
        match callee {
            Callee::Method { receiver, is_exact } => {
                self.finish_call(Call { method: choice.method, receiver, arguments, is_exact }, result, span)
            }
            Callee::Constructor(creation) => self.finish_creation(creation, choice.method, arguments, result, span),
        }
    }

    /// Converts the arguments to their parameters' types, and gathers those of a variadic call into an array.
    fn pass(
        &mut self,
        values: Vec<Expr>,
        choice: &Choice,
        inference: &Inference,
        solution: &crate::front::types::Substitution,
        span: Span,
    ) -> Checked<Vec<Expr>> {
        let declared = self.program.signature(choice.method);
        let mut arguments = Vec::with_capacity(values.len());
        for (position, value) in values.into_iter().enumerate() {
            let (formal, declared) = (choice.parameter(position), choice.parameter_of(&declared.parameters, position));
            let ty = self.program.writable(solution.apply(formal), declared);
            // The arms of a conditional or a switch were inferred before the parameter was known.
            if !inference.is_open(formal) && !matches!(value.kind, ExprKind::Conditional(_) | ExprKind::Sequence(..)) {
                self.check_type_arguments(&value, &ty)?;
            }
            let value = self.coerce(value, &ty)?;
            arguments.push(self.coerce(value, declared)?);
        }
        if let (true, Some((array, fixed))) = (choice.is_spread, choice.parameters.split_last()) {
            let ty = self.program.erasure(&solution.apply(array));
            let ty = if self.program.is_subtype(&ty, &declared.parameters[fixed.len()]) { ty } else { array.clone() };
            let elements = arguments.split_off(fixed.len());
            arguments.push(ExprKind::ArrayOf(elements).typed(ty, span));
        }
        Ok(arguments)
    }

    fn finish_call(&mut self, mut call: Call, result: Type, span: Span) -> Checked<Expr> {
        let method = &self.program[call.method];
        let (class, name) = (method.class, method.name.clone());
        if call.is_exact && method.is_abstract {
            return invalid(span, format!("the method `{name}` is abstract here, so `super` cannot call it"));
        }
        let dropped = call.receiver.take_if(|_| method.is_static);
        let array =
            call.receiver.as_ref().map(|it| it.ty.clone()).filter(|it| it.element().is_some() && &*name == "clone");
        self.note_exceptions_of(call.method, call.receiver.as_ref().map(|receiver| &receiver.ty), span);
        call.receiver = call.receiver.map(|receiver| self.coerce(receiver, &Type::raw(class))).transpose()?;
        self.frame.body.calls.push(call.method);
        let declared = self.program.signature(call.method).result.clone();
        let ty = array.unwrap_or_else(|| self.program.readable(result, &declared));
        let value = self.unerase(ExprKind::Call(Box::new(call)).typed(declared, span), ty);
        Ok(match dropped.filter(|it| !matches!(it.kind, ExprKind::Read(Place::Local(_)))) {
            Some(receiver) => value.after(vec![receiver.statement()]),
            None => value,
        })
    }

    /// A call that the language implies, such as `Integer.valueOf` in boxing.
    pub(super) fn call_static(&mut self, class: &Type, name: &str, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        self.call_implied(Receiver::Type(class.clone()), name, arguments, span)
    }

    pub(super) fn call_on(&mut self, receiver: Expr, name: &str, arguments: Vec<Expr>) -> Checked<Expr> {
        let span = receiver.span;
        self.call_implied(Receiver::Value(receiver), name, arguments, span)
    }

    fn call_implied(&mut self, target: Receiver, name: &str, values: Vec<Expr>, span: Span) -> Checked<Expr> {
        let arguments = values.into_iter().map(Argument::Typed).collect();
        let invocation = self.begin_member_call(target, &ast::Ident { name: name.into(), span }, arguments, span)?;
        self.complete(invocation, None)
    }
}

impl Program {
    /// The methods that an unqualified name means in `class`, and the enclosing class that has them.
    pub(in crate::front) fn methods_in_scope(&mut self, class: ClassId, name: &str) -> (ClassId, Overloads) {
        for enclosing in self.enclosing_classes(class) {
            let methods = self.methods_named(enclosing, name);
            if !methods.is_empty() {
                return (enclosing, methods);
            }
        }
        let mut methods = Overloads::new();
        let (by_name, on_demand) = self.static_imports(self[class].span.file, name);
        for sources in [&by_name[..], &on_demand] {
            let named = methods.len();
            for source in sources.iter().filter_map(Type::class) {
                for method in self.methods_named(source, name) {
                    let is_shadowed = methods[..named].iter().any(|&it| self.same_parameters(source, it, method));
                    if self[method].is_static && !is_shadowed && !methods.contains(&method) {
                        methods.push(method);
                    }
                }
            }
        }
        (class, methods)
    }
}
