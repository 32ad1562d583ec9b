//! Checks a whole class: its members against each other and its supertypes, and every body.

use hashbrown::HashMap;

use super::*;
use crate::front::symbols::{Access, FieldId, FieldOrigin};
use crate::front::types::Substitution;
use crate::sort;

impl Program {
    pub(in crate::front) fn check_class(&mut self, class: ClassId) {
        if core::mem::replace(&mut self[class].is_checked, true) {
            return;
        }
        let (members, constructors, methods) = (self.members(class), self.constructors(class), self.methods(class));
        self.supertypes(class);
        for &field in &members.fields {
            self.field_type(field);
            self.field_constant(field);
        }
        let initializers = members.static_initializer.iter().chain(&members.instance_initializer);
        for &method in initializers.chain(&constructors).chain(&methods) {
            let variables = [self[method].type_parameters.clone(), self[class].type_parameters.clone()];
            variables.iter().flat_map(|it| it.iter()).for_each(|&variable| _ = self.bounds(variable));
            self.signature(method);
            // What Java writes for a record or an enum has no errors, and needs no names from the blocks around it.
            if matches!(
                self[method].origin,
                MethodOrigin::Declared(_) | MethodOrigin::Initializer | MethodOrigin::DefaultConstructor
            ) {
                self.body(method);
            }
        }
        if !self.is_bundled(class) {
            self.check_modifiers(class);
            self.check_distinct(&constructors);
            self.check_distinct(&methods);
            methods.iter().for_each(|&method| self.check_method(class, method));
            self.check_implemented(class);
            self.check_inherited_defaults(class);
            self.check_static_finals(class, &members.fields);
            self.check_bounds();
        }
        let mut nested: Vec<ClassId> = self[class].nested.values().copied().collect();
        sort::ascending(&mut nested);
        nested.into_iter().for_each(|nested| self.check_class(nested));
    }

    fn check_static_finals(&mut self, class: ClassId, fields: &[FieldId]) {
        if self[class].has_initializer_block(true) {
            return;
        }
        for &field in fields {
            if self[field].is_static && self[field].is_blank_final() {
                self.diagnostics.push(flow::leaves_final(&self[field].name, self[field].span));
            }
        }
    }

    fn check_distinct(&mut self, methods: &[MethodId]) {
        let mut seen = HashMap::new();
        for &method in methods {
            let erased: Vec<Type> = self.signature(method).parameters.iter().map(|it| self.erasure(it)).collect();
            if let Some(first) = seen.insert((self[method].name.clone(), erased), method) {
                let name = ast::Ident { name: self.show_method(method).into(), span: self[method].span };
                self.report_duplicate("method", &name, self[first].span);
            }
        }
    }

    fn check_method(&mut self, class: ClassId, method: MethodId) {
        let Some(decl) = self[method].decl().cloned() else { return };
        let (name, span) = (&decl.name.name, decl.name.span);
        for (ty, written) in self.declared_exceptions(method).iter().zip(&decl.throws) {
            self.require_exception(ty, written.span);
        }
        let mut overrides = false;
        for ancestor in self.lineage(class).into_iter().skip(1) {
            for inherited in self.declared_methods(ancestor, name) {
                let is_inherited = self.can_access(class, ancestor, self[inherited].access)
                    && self[inherited].access != Access::Private
                    && !(self[inherited].is_static && self[ancestor].is_interface());
                if is_inherited && self.same_parameters(class, method, inherited) {
                    overrides = true;
                    self.check_override(class, method, inherited);
                }
            }
        }
        let is_sure = !self.is_partly_bundled(class) && self.supertypes(class).unknown.is_none();
        let component =
            self.field_named(class, name).filter(|&it| matches!(self[it].origin, FieldOrigin::Component(_)));
        let is_accessor = component.is_some() && decl.parameters.is_empty();
        if let Some(ty) = component.filter(|_| is_accessor).map(|it| self.field_type(it))
            && ty != self.signature(method).result
        {
            self.diagnostics
                .push(Diagnostic::error(span, format!("the accessor `{name}` must return `{}`", self.show(&ty))));
        }
        if !overrides && is_sure && !is_accessor && decl.modifiers.annotation("Override").is_some() {
            self.diagnostics.push(Diagnostic::error(span, format!("`{name}` overrides no method of a supertype")));
        }
    }

    fn check_override(&mut self, class: ClassId, method: MethodId, inherited: MethodId) {
        let this = self.this_type(class);
        let (own, theirs) = (self.signature(method), self.signature(inherited));
        let wanted = Substitution::for_member(self, &this, self[inherited].class).apply(&theirs.result);
        let problem = if self[method].is_static != self[inherited].is_static {
            "only one of them is static".into()
        } else if !self.is_subtype(&own.result, &wanted) && self.doubt(&own.result, &wanted).is_none() {
            format!("it must return `{}`", self.show(&wanted))
        } else if self[method].access < self[inherited].access {
            format!("it must be {} too", self[inherited].access)
        } else if self[inherited].decl().is_some_and(|it| it.modifiers.has(Modifier::Final))
            && !self.is_partly_bundled(self[inherited].class)
        {
            "that is final".into()
        } else if let Some(extra) = self.undeclared_exception(method, inherited) {
            format!("that does not throw `{}`", self.show(&extra))
        } else {
            return;
        };
        let (name, owner) = (&self[method].name, &self[self[inherited].class].name);
        let message = format!("`{name}` cannot override the method of `{owner}`: {problem}");
        self.diagnostics.push(Diagnostic::error(self[method].span, message));
    }

    /// The library may leave out a `throws` clause, so only a user's method is held against its overriders.
    fn undeclared_exception(&mut self, method: MethodId, inherited: MethodId) -> Option<Type> {
        let (own, allowed) = (self.declared_exceptions(method), self.declared_exceptions(inherited));
        own.into_iter().find(|ty| !self.is_bundled(self[inherited].class) && self.escapes(ty, &allowed))
    }

    /// Two unrelated interfaces must not both give the class a body for one method.
    fn check_inherited_defaults(&mut self, class: ClassId) {
        let supertypes = self.supertypes(class);
        if supertypes.interfaces.len() < 2 || supertypes.unknown.is_some() {
            return;
        }
        for &interface in &supertypes.interfaces {
            if self.is_bundled(interface) {
                continue;
            }
            for method in self.methods(interface) {
                if !self[method].decl().is_some_and(|it| it.modifiers.has(Modifier::Default)) {
                    continue;
                }
                let other = self.implementation(class, method);
                let other = self[other].class;
                if self[other].is_interface() && !self.is_subclass(other, interface) {
                    let (name, first, second) = (self.show_method(method), &self[other].name, &self[interface].name);
                    let message = format!("this class inherits `{name}` from both `{first}` and `{second}`");
                    self.diagnostics.push(Diagnostic::error(self[class].span, message).with_help("override it here"));
                }
            }
        }
    }

    /// Bounds are compared late, since a type may be written while the supertypes in it are being completed.
    fn check_bounds(&mut self) {
        for (parameter, argument, span) in core::mem::take(&mut self.symbols.written_arguments) {
            for bound in self.bounds(parameter).iter().filter(|bound| bound.class().is_some()) {
                if !self.is_subtype(&argument, bound) && self.doubt(&argument, bound).is_none() {
                    let (name, argument, bound) = (&self[parameter].name, self.show(&argument), self.show(bound));
                    self.diagnostics.push(Diagnostic::error(
                        span,
                        format!("`{name}` must extend `{bound}`, and `{argument}` does not"),
                    ));
                }
            }
        }
    }

    fn check_implemented(&mut self, class: ClassId) {
        let has_constant_bodies = |decl: &Rc<ast::TypeDecl>| decl.constants.iter().any(|it| it.body.is_some());
        let may_be_abstract = self[class].is_interface()
            || self[class].has(Modifier::Abstract)
            || self[class].decl.as_ref().is_some_and(has_constant_bodies);
        if may_be_abstract || self.supertypes(class).unknown.is_some() {
            return;
        }
        if let Some(&missing) = self.abstract_methods(class).first() {
            let (method, owner) = (self.show_method(missing), &self[self[missing].class].name);
            let message = format!("this class does not implement the method `{method}` of `{owner}`");
            self.diagnostics.push(Diagnostic::error(self[class].span, message));
        }
    }
}
