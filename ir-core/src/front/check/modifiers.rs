//! The rules on how a class and its members are declared, which need no body.

use super::*;
use crate::front::symbols::Access;
use crate::syntax::ast::{Member, MethodKind, TypeDeclKind};

/// Pairs of modifiers that exclude each other.
const CONFLICTS: [(Modifier, Modifier, &str); 5] = [
    (Modifier::Public, Modifier::Private, "`public` and `private`"),
    (Modifier::Public, Modifier::Protected, "`public` and `protected`"),
    (Modifier::Protected, Modifier::Private, "`protected` and `private`"),
    (Modifier::Abstract, Modifier::Final, "`abstract` and `final`"),
    (Modifier::Final, Modifier::Volatile, "`final` and `volatile`"),
];

/// The annotations that are known not to be repeatable.
const SINGLE_ANNOTATIONS: [&str; 6] =
    ["Override", "Deprecated", "SuppressWarnings", "FunctionalInterface", "Reflect", "HatTest"];

impl Program {
    pub(super) fn check_modifiers(&mut self, class: ClassId) {
        let Some(decl) = self[class].decl.clone() else { return };
        self.check_conflicts(&decl.modifiers, &decl.name);
        for member in &decl.members {
            let (modifiers, name, problem) = match member {
                Member::Field(field) => (&field.modifiers, &field.name, field_problem(decl.kind, field)),
                Member::Method(method) => (&method.modifiers, &method.name, method_problem(&decl, method)),
                _ => continue,
            };
            self.check_conflicts(modifiers, name);
            self.diagnostics
                .extend(problem.map(|problem| Diagnostic::error(name.span, format!("`{}` {problem}", name.name))));
        }
        self.check_sealed_parents(class, &decl);
        let namesake =
            |&outer: &ClassId| self[outer].name == decl.name.name && self[outer].kind() != TypeDeclKind::Implicit;
        if let Some(outer) = self.enclosing_classes(class).into_iter().skip(1).find(namesake)
            && !decl.name.name.is_empty()
        {
            self.report_duplicate("class", &decl.name, self[outer].span);
        }
        if !self[class].type_parameters.is_empty() && self.inherits(class, known::THROWABLE) {
            self.diagnostics.push(Diagnostic::error(self[class].span, "an exception cannot be generic"));
        }
        let is_sure = self.supertypes(class).unknown.is_none();
        if is_sure
            && decl.modifiers.annotation("FunctionalInterface").is_some()
            && self.functional_method(class).is_none()
        {
            let message =
                format!("`{}` is not a functional interface: it needs exactly one abstract method", decl.name.name);
            self.diagnostics.push(Diagnostic::error(decl.name.span, message));
        }
    }

    fn check_conflicts(&mut self, modifiers: &ast::Modifiers, name: &ast::Ident) {
        if let Some((.., both)) = CONFLICTS.iter().find(|(a, b, _)| modifiers.has(*a) && modifiers.has(*b)) {
            self.diagnostics.push(Diagnostic::error(name.span, format!("`{}` cannot be both {both}", name.name)));
        }
        for word in SINGLE_ANNOTATIONS {
            if let Some(second) = modifiers.annotations.iter().filter(|it| it.is_named(word)).nth(1) {
                self.diagnostics.push(Diagnostic::error(second.span, format!("`@{word}` cannot be repeated")));
            }
        }
    }

    /// A switch over a sealed type has no default, so it must be able to rely on the list of subtypes.
    fn check_sealed_parents(&mut self, class: ClassId, decl: &ast::TypeDecl) {
        let supertypes = self.supertypes(class);
        for &parent in supertypes.superclass.iter().chain(&supertypes.interfaces) {
            let Some(sealed) = self[parent].decl.clone().filter(|it| it.modifiers.has(Modifier::Sealed)) else {
                continue;
            };
            let mut permitted = sealed.permits.iter().map(|written| self.resolve_type(&Scope::of(parent), written));
            let is_listed = permitted.any(|ty| ty.class() == Some(class));
            let is_permitted = is_listed || sealed.permits.is_empty() && self[parent].span.file == decl.span.file;
            let is_marked = self.is_final(class)
                || [Modifier::Sealed, Modifier::NonSealed].iter().any(|&it| decl.modifiers.has(it));
            let message = match (is_permitted, is_marked) {
                (false, _) => format!("the sealed `{}` does not permit this class", sealed.name.name),
                (_, false) => {
                    format!("a subtype of the sealed `{}` must be `final`, `sealed` or `non-sealed`", sealed.name.name)
                }
                _ => continue,
            };
            self.diagnostics.push(Diagnostic::error(self[class].span, message));
        }
    }
}

fn field_problem(owner: TypeDeclKind, field: &ast::Variable) -> Option<&'static str> {
    match owner {
        TypeDeclKind::Record if !field.modifiers.has(Modifier::Static) => {
            Some("must be static, or one of the record's components")
        }
        TypeDeclKind::Interface if Access::of(&field.modifiers, true) != Access::Public => {
            Some("is a field of an interface, which is always public")
        }
        _ => None,
    }
}

fn method_problem(owner: &ast::TypeDecl, method: &ast::MethodDecl) -> Option<&'static str> {
    let (has, has_body) = (|modifier| method.modifiers.has(modifier), method.body.is_some());
    let is_interface = matches!(owner.kind, TypeDeclKind::Interface | TypeDeclKind::Annotation);
    let is_abstract = has(Modifier::Abstract)
        || is_interface && ![Modifier::Default, Modifier::Static, Modifier::Private].into_iter().any(has);
    let is_accessor =
        method.parameters.is_empty() && owner.components.iter().any(|it| it.name.name == method.name.name);
    Some(match () {
        () if !has_body && !is_abstract && !has(Modifier::Native) => "needs a body",
        () if has_body && is_abstract && is_interface => "has a body, so it must be `default`, `static` or `private`",
        () if has_body && is_abstract => "is abstract, so it cannot have a body",
        () if has(Modifier::Default) && !is_interface => "can be `default` only in an interface",
        () if is_accessor && !has(Modifier::Public) => "is a record's accessor, so it must be public",
        () if method.kind != MethodKind::Method && owner.kind == TypeDeclKind::Enum && has(Modifier::Public) => {
            "is an enum's constructor, which is always private"
        }
        () => return None,
    })
}
