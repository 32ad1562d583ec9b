//! Checks a whole class: its members against each other and its supertypes, and every body.

use hashbrown::HashMap;

use super::*;
use crate::front::symbols::FieldId;
use crate::front::types::Substitution;
use crate::sort;
use crate::syntax::ast::TypeDeclKind;

impl Program {
    pub(in crate::front) fn check_class(&mut self, class: ClassId) {
        if core::mem::replace(&mut self[class].is_checked, true) {
            return;
        }
        let members = self.members(class);
        self.supertypes(class);
        for &field in &members.fields {
            self.field_type(field);
            self.field_constant(field);
        }
        let initializers = members.static_initializer.iter().chain(&members.instance_initializer);
        for &method in initializers.chain(&members.constructors).chain(&members.methods) {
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
            self.check_distinct(&members.constructors);
            self.check_distinct(&members.methods);
            members.methods.iter().for_each(|&method| self.check_method(class, method));
            self.check_implemented(class);
            self.check_static_finals(class, &members.fields);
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
        let may_lack_body = decl.modifiers.has(Modifier::Abstract)
            || decl.modifiers.has(Modifier::Native)
            || self[class].is_interface() && self[method].is_abstract;
        if decl.body.is_none() && !may_lack_body {
            self.diagnostics.push(Diagnostic::error(span, format!("the method `{name}` needs a body")));
        }
        let mut overrides = false;
        for ancestor in self.lineage(class).into_iter().skip(1) {
            for inherited in self.declared_methods(ancestor, name) {
                let is_inherited =
                    !self[inherited].is_private && !(self[inherited].is_static && self[ancestor].is_interface());
                if is_inherited && self.same_parameters(class, method, inherited) {
                    overrides = true;
                    self.check_override(class, method, inherited);
                }
            }
        }
        let is_sure = !self.is_partly_bundled(class) && self.supertypes(class).unknown.is_none();
        let is_accessor = self[class].kind() == TypeDeclKind::Record && self.field_named(class, name).is_some();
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
        } else {
            return;
        };
        let (name, owner) = (&self[method].name, &self[self[inherited].class].name);
        let message = format!("`{name}` cannot override the method of `{owner}`: {problem}");
        self.diagnostics.push(Diagnostic::error(self[method].span, message));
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
