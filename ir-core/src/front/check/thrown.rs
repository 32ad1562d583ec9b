//! Checked exceptions: each that a body can throw must be caught or declared. What cannot be known is let through.

use super::*;

impl Program {
    /// The types in a method's `throws` clause.
    pub(super) fn declared_exceptions(&mut self, method: MethodId) -> Vec<Type> {
        let Some(decl) = self[method].decl().filter(|decl| !decl.throws.is_empty()).cloned() else { return Vec::new() };
        let scope = Scope::of_method(self, method);
        decl.throws.iter().map(|written| self.resolve_type(&scope, written)).collect()
    }

    /// Whether `thrown` is surely a checked exception that none of `handlers` takes.
    pub(super) fn escapes(&mut self, thrown: &Type, handlers: &[Type]) -> bool {
        let Some(class) = thrown.class() else { return false };
        self.supertypes(class).unknown.is_none()
            && self.inherits(class, known::THROWABLE)
            && !self.inherits(class, known::RUNTIME_EXCEPTION)
            && !self.inherits(class, known::ERROR)
            && handlers.iter().all(|handler| handler.class().is_some() && !self.is_subtype(thrown, handler))
    }

    pub(super) fn require_exception(&mut self, ty: &Type, span: Span) {
        let throwable = self.known(known::THROWABLE);
        if !self.is_subtype(ty, &throwable) && self.doubt(ty, &throwable).is_none() {
            self.diagnostics.push(Diagnostic::error(span, format!("`{}` is not an exception", self.show(ty))));
        }
    }
}

impl Checker<'_> {
    /// With a `receiver` whose class may override the method unseen, nothing need be handled.
    pub(super) fn note_exceptions_of(&mut self, callee: MethodId, receiver: Option<&Type>, span: Span) {
        if self.program.is_bundled(self.scope.class) {
            return;
        }
        let (owner, declared) = (self.program[callee].class, self.program.declared_exceptions(callee));
        // The library may leave out a `throws` clause.
        self.frame.throwable.extend(self.program.is_bundled(owner).then_some(Type::Any));
        self.frame.throwable.extend_from_slice(&declared);
        if !declared.is_empty() && receiver.is_none_or(|receiver| !self.may_have_unseen_override(receiver, owner)) {
            self.frame.thrown.extend(declared.into_iter().map(|ty| (ty, span)));
        }
    }

    /// Whether `caught` is a checked exception that none of the frame's `throwable`s from `first` on can be.
    pub(super) fn is_never_thrown(&mut self, caught: &Type, first: usize) -> bool {
        let program = &mut *self.program;
        let may_be = |program: &mut Program, thrown: &Type| {
            thrown.class().is_none()
                || program.unknown_ancestor(thrown).is_some()
                || program.is_subtype(thrown, caught)
                || program.is_subtype(caught, thrown)
        };
        program.escapes(caught, &[])
            && !program.is_bundled(self.scope.class)
            && ![known::EXCEPTION, known::THROWABLE].iter().any(|wide| program.is_known(caught, wide))
            && !self.frame.throwable[first..].iter().any(|thrown| may_be(program, thrown))
    }

    /// Whether `receiver` could override a method of `owner` where Milliner cannot see it, and so throw less.
    fn may_have_unseen_override(&mut self, receiver: &Type, owner: ClassId) -> bool {
        let inherits_in_library = |class| class != owner && self.program.is_partly_bundled(class);
        receiver.class().is_none_or(inherits_in_library) || self.program.unknown_ancestor(receiver).is_some()
    }

    /// Forgets what `handlers` take of all that has been thrown since `mark`.
    pub(super) fn handle_exceptions(&mut self, mark: usize, handlers: &[Type]) {
        let mut thrown = self.frame.thrown.split_off(mark);
        thrown.retain(|(ty, _)| self.program.escapes(ty, handlers));
        self.frame.thrown.extend(thrown);
    }

    /// Reports what the body throws and `method`, which it implements, does not declare.
    pub(super) fn report_unhandled(&mut self, method: MethodId) {
        if self.frame.thrown.is_empty() || self.program.is_bundled(self.scope.class) {
            return;
        }
        let declared = self.program.declared_exceptions(method);
        self.handle_exceptions(0, &declared);
        let may_declare = self.frame.owner == self.scope.class && self.program[method].decl().is_some();
        for (ty, span) in core::mem::take(&mut self.frame.thrown) {
            let name = self.show(&ty);
            let mut help = format!("catch it with `try {{ .. }} catch ({name} e) {{ .. }}`");
            if may_declare {
                help += &format!(", or add `throws {name}` to `{}`", self.program[method].name);
            }
            self.report(
                Diagnostic::error(span, format!("the checked exception `{name}` is not handled")).with_help(help),
            );
        }
    }
}
