//! The types in declarations: supertypes, bounds, fields and methods.

use crate::sort;
use alloc::{format, vec};

use super::*;
use crate::diagnostic::Diagnostic;
use crate::front::types::Substitution;
use crate::limits::{MAX_DEPENDENCY_DEPTH, MAX_SUPERTYPES};
use crate::syntax::ast::{MethodKind, Primitive};

impl Program {
    pub(crate) fn supertypes(&mut self, class: ClassId) -> Rc<Supertypes> {
        match &self[class].supertypes {
            Lazy::Done(supertypes) => return supertypes.clone(),
            // A class's own `extends` clause may name its member types, or a class that it encloses.
            Lazy::Running => return Rc::default(),
            Lazy::Pending => {}
        }
        self[class].supertypes = Lazy::Running;
        self.dependency_depth += 1;
        let direct = if self.dependency_depth > MAX_DEPENDENCY_DEPTH {
            let message = format!("classes inherit from each other more than {MAX_DEPENDENCY_DEPTH} deep");
            self.diagnostics.push(Diagnostic::error(self[class].span, message));
            Vec::new()
        } else {
            self.declared_supertypes(class)
        };
        let supertypes = self.set_supertypes(class, direct);
        self.dependency_depth -= 1;
        supertypes
    }

    fn declared_supertypes(&mut self, class: ClassId) -> Vec<Type> {
        let Some(decl) = self[class].decl.clone() else { return Vec::new() };
        let mut direct = Vec::new();
        match decl.kind {
            TypeDeclKind::Enum => {
                let base = self.known(known::ENUM).class();
                direct.extend(base.map(|base| Type::generic(base, vec![Type::raw(class)])));
            }
            TypeDeclKind::Record => direct.push(self.known(known::RECORD)),
            _ => {}
        }
        let interfaces = decl.interfaces.iter().map(|written| (written, true));
        for (written, wants_interface) in decl.superclass.iter().map(|written| (written, false)).chain(interfaces) {
            let ty = self.resolve_type(&Scope::of(class), written);
            let problem = match ty.class().map(|parent| &self[parent]) {
                None if matches!(ty, Type::Unknown(_)) => None,
                None => Some("is not a class or an interface"),
                Some(parent) if wants_interface && !parent.is_interface() => Some("is not an interface"),
                Some(parent) if !wants_interface && parent.is_interface() => Some("is an interface: use `implements`"),
                Some(_) if ty.class().is_some_and(|parent| self.is_final(parent)) => Some("is final"),
                Some(parent) if [known::ENUM, known::RECORD].contains(&&*parent.qualified) => {
                    Some("only Java itself may extend")
                }
                Some(_) if direct.iter().any(|earlier| earlier.class() == ty.class()) => Some("is listed twice"),
                Some(_) => None,
            };
            match problem {
                Some(problem) => {
                    let message = format!("cannot inherit from `{}`, which {problem}", self.show(&ty));
                    self.diagnostics.push(Diagnostic::error(written.span, message));
                }
                None => direct.push(ty),
            }
        }
        direct
    }

    /// Completes a class's supertypes from its direct ones, of which a superclass is the first.
    pub(in crate::front) fn set_supertypes(&mut self, class: ClassId, mut direct: Vec<Type>) -> Rc<Supertypes> {
        let names_superclass = direct.first().and_then(Type::class).is_some_and(|first| !self[first].is_interface());
        if !names_superclass && !self.is_class(class, known::OBJECT) {
            direct.insert(0, self.known(known::OBJECT));
        }
        let mut result = Supertypes::default();
        for ty in direct {
            let Type::Class(parent, _) = ty else {
                result.unknown = Some(self.show(&ty).into());
                continue;
            };
            let inherited = self.supertypes(parent);
            if matches!(self[parent].supertypes, Lazy::Running) && self.names_as_supertype(parent, class, 0) {
                let message = format!("`{}` inherits from itself", self[class].name);
                self.diagnostics.push(Diagnostic::error(self[class].span, message));
                continue;
            }
            if inherited.all.iter().any(|ancestor| ancestor.class() == Some(class)) {
                continue;
            }
            if result.all.len() + inherited.all.len() > MAX_SUPERTYPES {
                let message = format!("`{}` has more than {MAX_SUPERTYPES} supertypes", self[class].name);
                self.diagnostics.push(Diagnostic::error(self[class].span, message));
                continue;
            }
            if self[parent].is_interface() {
                result.interfaces.push(parent);
            } else {
                result.superclass = Some(parent);
            }
            result.unknown = result.unknown.or(inherited.unknown.clone());
            let substitution = Substitution::of(self, &ty);
            let ancestors: Vec<Type> = inherited.all.iter().map(|it| substitution.apply_or_erase(self, it)).collect();
            for ancestor in [ty].into_iter().chain(ancestors) {
                if result.all.iter().all(|seen| seen.class() != ancestor.class()) {
                    result.all.push(ancestor);
                }
            }
        }
        sort::by_key(&mut result.all, |ty| ty.class().is_some_and(|ancestor| self[ancestor].is_interface()));
        let result = Rc::new(result);
        self[class].supertypes = Lazy::Done(result.clone());
        result
    }

    /// Whether `extends` clauses lead from `class` to a class named as `target` is. It tells a cycle from a class
    /// that is merely being completed.
    fn names_as_supertype(&mut self, class: ClassId, target: ClassId, depth: u32) -> bool {
        let Some(decl) = self[class].decl.clone().filter(|_| depth < MAX_DEPENDENCY_DEPTH) else { return false };
        class == target
            || decl.superclass.iter().chain(&decl.interfaces).any(|written| {
                let parent = self.resolve_type(&Scope::of(class), written).class();
                let running = parent.filter(|&parent| matches!(self[parent].supertypes, Lazy::Running));
                running.is_some_and(|parent| self.names_as_supertype(parent, target, depth + 1))
            })
    }

    pub(in crate::front) fn is_final(&self, class: ClassId) -> bool {
        self[class].has(ast::Modifier::Final) || matches!(self[class].kind(), TypeDeclKind::Record | TypeDeclKind::Enum)
    }

    /// Empty for a variable that only `Object` bounds.
    pub(in crate::front) fn bounds(&mut self, variable: TypeVariableId) -> Rc<[Type]> {
        if let Lazy::Done(bounds) = &self[variable].bounds {
            return bounds.clone();
        }
        let Some((class, method, position)) = self[variable].declared else { return Rc::default() };
        let (class_decl, method_decl) = (self[class].decl.clone(), method.and_then(|it| self[it].decl().cloned()));
        let parameters = method_decl.as_ref().map(|it| &it.type_parameters);
        let Some(parameters) = parameters.or(class_decl.as_ref().map(|it| &it.type_parameters)) else {
            return Rc::default();
        };
        self[variable].bounds = Lazy::Running;
        self.dependency_depth += 1;
        let (scope, mut bounds) = (method.map_or(Scope::of(class), |it| Scope::of_method(self, it)), Vec::new());
        for written in &parameters[position].bounds {
            let bound = self.resolve_type(&scope, written);
            if let Type::Variable(next) = bound
                && (matches!(self[next].bounds, Lazy::Running) || self.bound_depth(next) > MAX_DEPENDENCY_DEPTH)
            {
                self.diagnostics.push(Diagnostic::error(written.span, "this bound depends on itself"));
                continue;
            }
            bounds.push(bound);
        }
        self.dependency_depth -= 1;
        let bounds: Rc<[Type]> = bounds.into();
        self[variable].bounds = Lazy::Done(bounds.clone());
        bounds
    }

    /// The length of the chain `A extends B, B extends C` from a variable.
    fn bound_depth(&mut self, variable: TypeVariableId) -> u32 {
        if self.dependency_depth > MAX_DEPENDENCY_DEPTH {
            return self.dependency_depth;
        }
        match self.bounds(variable).first() {
            Some(&Type::Variable(next)) => self.bound_depth(next) + 1,
            _ => 0,
        }
    }

    pub(crate) fn field_type(&mut self, field: FieldId) -> Type {
        if let Some(ty) = &self[field].ty {
            return ty.clone();
        }
        let class = self[field].class;
        let ty = match (self[field].origin.clone(), self[class].decl.clone()) {
            (FieldOrigin::Declared(variable), _) => self.resolve_type(&Scope::of_field(self, field), &variable.ty),
            (FieldOrigin::Component(position), Some(decl)) => {
                self.resolve_type(&Scope::of(class), &decl.components[position].ty)
            }
            _ => Type::raw(class),
        };
        self[field].ty.insert(ty).clone()
    }

    pub(crate) fn signature(&mut self, method: MethodId) -> Rc<Signature> {
        if let Some(signature) = &self[method].signature {
            return signature.clone();
        }
        let class = self[method].class;
        let scope = Scope::of_method(self, method);
        let written = self.written_parameters(method);
        let mut parameters: Vec<Type> = written.iter().map(|it| self.resolve_type(&scope, &it.ty)).collect();
        let result = match self[method].origin.clone() {
            MethodOrigin::Declared(decl) => self.resolve_type(&scope, &decl.result),
            MethodOrigin::Expression | MethodOrigin::Initializer | MethodOrigin::DefaultConstructor => Type::Void,
            MethodOrigin::RecordAccessor(field) => self.field_type(field),
            MethodOrigin::RecordToString => self.known(known::STRING),
            MethodOrigin::RecordHashCode => Type::Primitive(Primitive::Int),
            MethodOrigin::RecordEquals => {
                parameters.push(self.known(known::OBJECT));
                Type::Primitive(Primitive::Boolean)
            }
            MethodOrigin::EnumValues => Type::raw(class).array(),
            MethodOrigin::EnumValueOf => {
                parameters.push(self.known(known::STRING));
                Type::raw(class)
            }
        };
        let variadic = written.last().is_some_and(|last| last.variadic);
        self[method].signature.insert(Rc::new(Signature { parameters: parameters.into(), variadic, result })).clone()
    }

    /// A method's parameters as the source has them: for a record's canonical constructor, in the record's header.
    pub(in crate::front) fn written_parameters(&self, method: MethodId) -> WrittenParameters {
        match &self[method].origin {
            MethodOrigin::Declared(decl) if decl.kind != MethodKind::CompactConstructor => {
                WrittenParameters::Method(decl.clone())
            }
            MethodOrigin::Declared(_) | MethodOrigin::DefaultConstructor => {
                WrittenParameters::Components(self[self[method].class].decl.clone())
            }
            _ => WrittenParameters::Components(None),
        }
    }
}

pub(in crate::front) enum WrittenParameters {
    Method(Rc<ast::MethodDecl>),
    Components(Option<Rc<ast::TypeDecl>>),
}

impl core::ops::Deref for WrittenParameters {
    type Target = [ast::Parameter];

    fn deref(&self) -> &[ast::Parameter] {
        match self {
            WrittenParameters::Method(method) => &method.parameters,
            WrittenParameters::Components(record) => record.as_ref().map_or(&[], |record| &record.components),
        }
    }
}
