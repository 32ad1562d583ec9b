//! Type checking: from a method's syntax tree to its [typed](super::typed) body.
//!
//! Every expression is visited once, so the time is linear. A failure costs only its own statement.

mod advice;
mod arrays;
mod calls;
mod constants;
mod constructors;
mod conversions;
mod creation;
mod declarations;
mod exceptions;
mod expressions;
mod flow;
mod generics;
mod implied;
mod inference;
mod lambda_overloads;
mod lambdas;
mod loops;
mod method_references;
mod missing;
mod modifiers;
mod operators;
mod overloads;
mod patterns;
mod statements;
mod switches;
mod thrown;
mod variables;

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::Program;
use super::failure::{Checked, Failure, FailureKind, invalid};
use super::symbols::{ClassId, Local, LocalId, MemberKind, MethodId, MethodOrigin, Overloads, Scope, known};
use super::typed::*;
use super::types::Type;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::line_breaks;
use crate::span::Span;
use crate::syntax::ast::{self, Modifier, Name, Primitive};

pub(super) struct Checker<'p> {
    program: &'p mut Program,
    scope: Scope,
    /// What the open blocks have added to `scope`, so that closing one can take it out again.
    declared: Vec<Declared>,
    /// The variables of earlier cases of a switch, which a later case may still assign and use.
    passed_over: HashSet<LocalId>,
    /// The parameters of `catch` clauses. Throwing one again adds nothing to what its `try` could throw.
    caught: HashSet<LocalId>,
    /// Whether the code is an argument of `this(..)` or `super(..)`, and so has no object yet.
    is_before_construction: bool,
    /// Whether the code is being checked only to learn its type, and will be checked again.
    is_trial: bool,
    frame: Frame,
}

enum Declared {
    Variable(Name),
    Class(Name),
}

/// The state of one method's or lambda's body.
struct Frame {
    /// The class, or the lambda, whose code this is.
    owner: ClassId,
    result: Type,
    /// The types of the values returned, for inference.
    returned: Vec<Type>,
    /// The exceptions that nothing has caught so far, and where each arises.
    thrown: Vec<(Type, Span)>,
    /// All that the code may throw, caught or not. `?` stands for what cannot be known.
    throwable: Vec<Type>,
    targets: Vec<statements::Target>,
    /// Whether the statement just checked can complete normally.
    is_alive: bool,
    body: Body,
}

impl Frame {
    fn new(owner: ClassId, result: Type) -> Frame {
        Frame {
            owner,
            result,
            returned: Vec::new(),
            thrown: Vec::new(),
            throwable: Vec::new(),
            targets: Vec::new(),
            is_alive: true,
            body: Body::default(),
        }
    }
}

impl Program {
    /// The checked body of a method; `None` if it is abstract or native.
    pub(super) fn body(&mut self, method: MethodId) -> Option<Rc<Body>> {
        if self[method].body.is_some() || self[method].decl().is_some_and(|decl| decl.body.is_none()) {
            return self[method].body.clone();
        }
        let scope = Scope::of_method(self, method);
        let result = self.signature(method).result.clone();
        let body = Checker::new(self, scope, result).method(method);
        Some(self[method].body.insert(Rc::new(body)).clone())
    }
}

impl<'p> Checker<'p> {
    fn new(program: &'p mut Program, scope: Scope, result: Type) -> Self {
        Checker {
            program,
            frame: Frame::new(scope.class, result),
            scope,
            declared: Vec::new(),
            passed_over: HashSet::new(),
            caught: HashSet::new(),
            is_before_construction: false,
            is_trial: false,
        }
    }

    fn method(mut self, method: MethodId) -> Body {
        let (signature, written) = (self.program.signature(method), self.program.written_parameters(method));
        for (position, ty) in signature.parameters.iter().enumerate() {
            let parameter = match written.get(position) {
                Some(parameter) => self.declare(&parameter.name, ty.clone(), &parameter.modifiers),
                None => self.temporary(ty.clone(), self.program[method].span),
            };
            self.program[parameter].has_written_type = true;
            self.frame.body.parameters.push(parameter);
        }
        let span = self.program[method].span;
        let statements = match self.program[method].origin.clone() {
            _ if self.program[method].is_constructor => self.constructor_body(method),
            MethodOrigin::Declared(decl) => decl.body.iter().map(|body| self.callable_block(body)).collect(),
            MethodOrigin::Initializer => self.initializers(),
            origin => alloc::vec![self.attempt(span, |checker| checker.implied_body(&origin, span))],
        };
        // An instance initialiser may throw what every constructor declares.
        if self.scope.is_static || self.program[method].decl().is_some() {
            self.report_unhandled(method);
        }
        self.finish_body(statements)
    }

    /// The block of a method or a lambda, which must return what its frame says.
    fn callable_block(&mut self, block: &ast::Block) -> Stmt {
        let checked = self.block(block);
        if self.frame.is_alive && self.frame.result != Type::Void && !self.frame.body.has_failures {
            let message = format!("this code can end without returning a `{}`", self.program.show(&self.frame.result));
            let error = Diagnostic::error(self.program.closing_brace(block.span), "missing return statement");
            self.report(error.with_note(message));
        }
        checked
    }

    fn finish_body(&mut self, statements: Vec<Stmt>) -> Body {
        let body = Body { statements, ..core::mem::take(&mut self.frame.body) };
        if !self.program.is_bundled(self.scope.class) {
            flow::check(self.program, &body, self.scope.method.filter(|_| self.frame.owner == self.scope.class));
        }
        body
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.program.diagnostics.push(diagnostic);
    }

    /// Records a failure, which the typed code then carries in place of what failed.
    fn record(&mut self, failure: Failure) -> Failure {
        self.frame.body.has_failures = true;
        self.frame.throwable.push(Type::Any);
        match failure.kind {
            FailureKind::Invalid => self.report((*failure.diagnostic).clone()),
            FailureKind::Unsupported => {
                let warning = Diagnostic { severity: Severity::Warning, ..(*failure.diagnostic).clone() };
                self.report(warning.with_note("this is an error only if a kernel needs it or host code reaches it"));
            }
            FailureKind::Reported => {}
        }
        failure
    }

    fn attempt(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Checked<Stmt>) -> Stmt {
        check(self).unwrap_or_else(|failure| StmtKind::Failed(self.record(failure)).at(span))
    }

    /// Keeps a failure to one expression, which may never be evaluated.
    fn contain(&mut self, checked: Checked<Expr>, ty: &Type, span: Span) -> Expr {
        checked.unwrap_or_else(|failure| ExprKind::Failed(self.record(failure)).typed(ty.clone(), span))
    }

    /// Runs `check` in a block of its own.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.declared.len();
        let result = check(self);
        self.close_scope(mark);
        result
    }

    fn close_scope(&mut self, mark: usize) {
        for declared in self.declared.drain(mark..) {
            match declared {
                Declared::Variable(name) => _ = self.scope.variables.remove(&name),
                Declared::Class(name) => _ = self.scope.classes.remove(&name),
            }
        }
    }

    fn declare(&mut self, name: &ast::Ident, ty: Type, modifiers: &ast::Modifiers) -> LocalId {
        let local = Local::new(name.name.clone(), ty, name.span, self.frame.owner).add_to(self.program);
        self.program[local].is_final = modifiers.has(Modifier::Final);
        self.bring_into_scope(local);
        local
    }

    fn bring_into_scope(&mut self, local: LocalId) {
        let Local { name, span, .. } = &self.program[local];
        let name = ast::Ident { name: name.clone(), span: *span };
        if matches!(&*name.name, "" | "_") {
            return;
        }
        match self.scope.variables.insert(name.name.clone(), local) {
            Some(first) => self.program.report_duplicate("variable", &name, self.program[first].span),
            None => self.declared.push(Declared::Variable(name.name)),
        }
    }

    fn temporary(&mut self, ty: Type, span: Span) -> LocalId {
        Local::new(Name::default(), ty, span, self.frame.owner).add_to(self.program)
    }

    /// Evaluates `value` once, into a temporary that `statements` declare.
    fn hold(&mut self, value: Expr, statements: &mut Vec<Stmt>) -> LocalId {
        let span = value.span;
        let local = self.temporary(value.ty.clone(), span);
        statements.push(StmtKind::Declare(local, Some(value)).at(span));
        local
    }

    fn new_label(&mut self, name: Option<Name>) -> Label {
        self.frame.body.labels.push(name);
        Label(self.frame.body.labels.len() - 1)
    }

    fn resolve(&mut self, ty: &ast::Type) -> Type {
        self.program.resolve_type(&self.scope, ty)
    }

    /// A type that running code needs to be there.
    fn resolve_present(&mut self, ty: &ast::Type) -> Checked<Type> {
        let resolved = self.resolve(ty);
        self.require_present(&resolved, ty.span)?;
        Ok(resolved)
    }

    fn require_present(&mut self, ty: &Type, span: Span) -> Checked<()> {
        ty.unknown().map_or(Ok(()), |name| Err(self.unknown(name, span)))
    }

    fn unknown(&mut self, name: &Name, span: Span) -> Failure {
        // A `var` whose initialiser failed has a type with no name.
        if name.is_empty() { Failure::reported(span) } else { self.program.unknown_type(self.scope.class, name, span) }
    }

    fn known_class(&mut self, qualified: &str, span: Span) -> Checked<ClassId> {
        self.program.top_level_class(qualified).ok_or_else(|| self.unknown(&qualified.into(), span))
    }

    fn show(&self, ty: &Type) -> alloc::string::String {
        self.program.show(ty)
    }

    fn text(&mut self, text: &str, span: Span) -> Expr {
        let ty = self.program.known(known::STRING);
        ExprKind::Constant(Constant::Text(text.encode_utf16().collect())).typed(ty, span)
    }
}

impl Program {
    fn closing_brace(&self, block: Span) -> Span {
        let lines = self.sources.text(block).map_or(0, line_breaks);
        Span { line: block.line + lines, start: block.end.saturating_sub(1).max(block.start), ..block }
    }
}
