//! Names that are not found. Where the library or an unknown class might have had one, that is not yet an error.

use super::*;
use crate::front::symbols::did_you_mean;

impl Checker<'_> {
    /// The unknown supertype or static import that might have declared a name which was not found.
    fn unseen_source(&mut self, name: &str, span: Span) -> Option<Name> {
        let enclosing = self.program.enclosing_classes(self.scope.class);
        let partial = |class| {
            let supertypes = self.program.supertypes(class);
            let parent = supertypes.superclass.filter(|&parent| self.program.is_partly_bundled(parent));
            let parent = parent.filter(|&parent| !known::COMPLETE.contains(&&*self.program[parent].qualified));
            supertypes.unknown.clone().or(parent.map(|parent| self.program[parent].name.clone()))
        };
        enclosing.into_iter().find_map(partial).or_else(|| {
            let (named, on_demand) = self.program.static_imports(span.file, name);
            let in_library = named.iter().find(|ty| ty.class().is_some_and(|class| self.program.is_bundled(class)));
            let unknown = named.iter().chain(on_demand.iter()).find_map(Type::unknown);
            unknown.cloned().or(in_library.map(|ty| self.show(ty).into()))
        })
    }

    /// An unqualified name that is nowhere in sight.
    pub(super) fn missing_name(&mut self, name: &Name, kind: MemberKind, span: Span) -> Failure {
        let is_method = kind == MemberKind::Method;
        let what = if is_method { "method" } else { "variable" };
        let error = Diagnostic::error(span, format!("cannot find the {what} `{name}`"));
        let mut candidates: Vec<Name> = self.scope.variables.keys().filter(|_| !is_method).cloned().collect();
        let imported = self.program.static_imports(span.file, name).1;
        let enclosing = self.program.enclosing_classes(self.scope.class);
        if self.program.may_suggest() {
            for class in enclosing.into_iter().chain(imported.iter().filter_map(Type::class)) {
                candidates.extend(self.program.member_names(class, kind));
            }
        } else {
            candidates.clear();
        }
        let error = did_you_mean(error, name, candidates).or_help(advice::for_c_name(name));
        match self.unseen_source(name, span) {
            Some(source) => {
                Failure::unsupported(error.with_note(format!("it may be in `{source}`, which is not all here")))
            }
            None => self.program.suggest_static_import(error, name).into(),
        }
    }

    /// A dotted name that is no variable and no type. By Java's custom, a capital letter starts a class's name.
    pub(super) fn missing_qualifier(&mut self, path: &Name, ends_in_field: bool, span: Span) -> Failure {
        let parts: Vec<&str> = path.split('.').collect();
        let qualifiers = &parts[..parts.len() - usize::from(ends_in_field && parts.len() > 1)];
        match qualifiers.iter().position(|part| part.starts_with(char::is_uppercase)) {
            Some(last) => self.unknown(&parts[..=last].join(".").into(), span),
            None => self.missing_name(&parts[0].into(), MemberKind::Field, span),
        }
    }

    /// A member that the library lacks may well be in the JDK, so only a user's class is sure not to have it.
    pub(super) fn missing_member(&mut self, ty: &Type, name: &ast::Ident, kind: MemberKind) -> Failure {
        let is_method = kind == MemberKind::Method;
        let what = if is_method { "method" } else { "field" };
        let error = Diagnostic::error(name.span, format!("`{}` has no {what} `{}`", self.show(ty), name.name));
        let classes = self.program.classes_of(ty);
        let is_sure = self.program.unknown_ancestor(ty).is_none();
        if !is_method && is_sure && classes.iter().any(|&it| !self.program.methods_named(it, &name.name).is_empty()) {
            let error = error.with_help(format!("it is a method: write `{}()`", name.name));
            // HAT has turned some fields into methods, and the library may lack the older form.
            let is_hat = |&it: &ClassId| self.program.is_bundled(it) && !self.program.is_from_jdk(it);
            return if classes.first().is_some_and(is_hat) { Failure::unsupported(error) } else { error.into() };
        }
        let mut candidates: Vec<Name> = ty.element().iter().map(|_| "length".into()).collect();
        if self.program.may_suggest() {
            candidates.extend(classes.iter().flat_map(|&class| self.program.member_names(class, kind)));
        }
        let listed = classes.first().filter(|_| is_method && self.program.may_suggest());
        let error = did_you_mean(error, &name.name, candidates).or_help(listed.and_then(|&it| self.list_methods(it)));
        if let Some(unknown) = self.program.unknown_ancestor(ty) {
            return Failure::unsupported(error.with_note(format!("it may be in `{unknown}`, which is not here")));
        }
        if ty.class().is_some() && classes.iter().any(|&class| self.program.is_partly_bundled(class)) {
            return Failure::unsupported(error.with_note("Milliner has only part of the JDK and of HAT"));
        }
        error.into()
    }
}
