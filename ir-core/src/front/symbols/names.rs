//! What a type's name means: scopes, member types and packages.

use alloc::format;
use alloc::string::String;

use super::*;
use crate::diagnostic::Diagnostic;
use crate::front::types::Variance;

/// The names that code sees, up to the boundary of its class.
#[derive(Clone)]
pub(crate) struct Scope {
    pub class: ClassId,
    pub method: Option<MethodId>,
    pub is_static: bool,
    pub variables: HashMap<Name, LocalId>,
    pub classes: HashMap<Name, ClassId>,
}

impl Scope {
    /// The scope of a class's header, and of its instance members.
    pub(crate) fn of(class: ClassId) -> Scope {
        Scope { class, method: None, is_static: false, variables: HashMap::new(), classes: HashMap::new() }
    }

    pub(crate) fn of_method(program: &Program, method: MethodId) -> Scope {
        Scope { method: Some(method), is_static: program[method].is_static, ..Scope::of(program[method].class) }
    }

    pub(crate) fn of_field(program: &Program, field: FieldId) -> Scope {
        Scope { is_static: program[field].is_static, ..Scope::of(program[field].class) }
    }
}

/// The start of a dotted name.
pub(crate) enum Qualifier {
    Package(Name),
    Type(Type),
}

impl Qualifier {
    /// Where a type must stand, what is no type is an unknown one.
    pub(in crate::front) fn into_type(self) -> Type {
        match self {
            Qualifier::Type(ty) => ty,
            Qualifier::Package(name) => Type::Unknown(name),
        }
    }
}

pub(super) fn join(path: &[ast::Ident]) -> String {
    path.iter().map(|part| &*part.name).collect::<Vec<_>>().join(".")
}

pub(super) fn qualify(prefix: &str, name: &Name) -> Name {
    if prefix.is_empty() { name.clone() } else { [prefix, ".", name].concat().into() }
}

impl Program {
    /// Lends a block's scope to a class that it declares; [`Self::take_scope`] gets it back.
    pub(in crate::front) fn lend_scope(&mut self, class: ClassId, scope: Scope) {
        self[class].block = Some(scope);
    }

    pub(in crate::front) fn take_scope(&mut self, class: ClassId) -> Option<Scope> {
        self[class].block.take()
    }

    pub(in crate::front) fn enclosing_scope(&self, class: ClassId) -> Option<&Scope> {
        self[class].block.as_ref()
    }

    /// A name that is not found gives an unknown type, which is an error only where it is needed.
    pub(crate) fn resolve_type(&mut self, scope: &Scope, ty: &ast::Type) -> Type {
        match &ty.kind {
            ast::TypeKind::Void => Type::Void,
            ast::TypeKind::Primitive(primitive) => Type::Primitive(*primitive),
            ast::TypeKind::Named(segments) => self.resolve_named(scope, segments, ty.span),
            ast::TypeKind::Array(element) => self.resolve_type(scope, element).array(),
            ast::TypeKind::Wildcard { upper: Some(bound), .. } => {
                Type::wildcard(Variance::Extends, self.resolve_type(scope, bound))
            }
            ast::TypeKind::Wildcard { lower: Some(bound), .. } => {
                Type::wildcard(Variance::Super, self.resolve_type(scope, bound))
            }
            ast::TypeKind::Wildcard { .. } => Type::Any,
            ast::TypeKind::Intersection(parts) => {
                let parts = parts.iter().map(|part| self.resolve_type(scope, part)).collect();
                self.intersection(parts)
            }
            ast::TypeKind::Inferred => {
                self.diagnostics.push(Diagnostic::error(ty.span, "`var` is not allowed here"));
                Type::Unknown("var".into())
            }
        }
    }

    fn resolve_named(&mut self, scope: &Scope, segments: &[ast::TypeSegment], span: Span) -> Type {
        let Some((first, rest)) = segments.split_first() else { return Type::failed() };
        if &*first.name.name == "var" && rest.is_empty() {
            self.diagnostics.push(Diagnostic::error(span, "`var` is not allowed here"));
            return Type::failed();
        }
        let start = self.start_qualifier(scope, &first.name.name);
        let ty = rest.iter().fold(start, |qualifier, part| self.select_type(qualifier, &part.name.name)).into_type();
        if let Type::Variable(variable) = ty
            && self.is_beyond_static(scope, variable)
        {
            let message = format!("static code cannot use the type variable `{}`", first.name.name);
            self.diagnostics.push(Diagnostic::error(span, message).with_help("declare a type parameter of its own"));
        }
        let Some(class) = ty.class() else { return ty };
        let Some(own) = self.type_arguments(scope, class, rest.last().unwrap_or(first), span) else { return ty };
        let outer = match self[class].outer.filter(|_| own.len() < self[class].type_parameters.len()) {
            None => return Type::generic(class, own),
            Some(_) if !rest.is_empty() => Some(self.resolve_named(scope, &segments[..rest.len()], span)),
            Some(outer) => {
                let enclosing = self.enclosing_classes(scope.class).into_iter().find(|&it| self.is_subclass(it, outer));
                enclosing.map(|enclosing| self.this_type(enclosing))
            }
        };
        outer.map_or(ty, |outer| self.inner_type(class, own, &outer))
    }

    /// Whether a static member or class lies between `scope` and the declaration of `variable`.
    fn is_beyond_static(&self, scope: &Scope, variable: TypeVariableId) -> bool {
        let Some((owner, method, _)) = self[variable].declared else { return false };
        let (mut scope, mut enclosing, mut is_static) = (Some(scope), Some(scope.class), false);
        while let Some(class) = enclosing {
            if method.is_some() && scope.is_some_and(|scope| scope.method == method) {
                return is_static;
            }
            is_static |= scope.is_some_and(|scope| scope.is_static);
            if method.is_none() && class == owner {
                return is_static;
            }
            is_static |= self[class].nesting == Nesting::Static;
            (scope, enclosing) = (self[class].block.as_ref(), self[class].outer);
        }
        false
    }

    /// `None` if the type is raw.
    fn type_arguments(
        &mut self,
        scope: &Scope,
        class: ClassId,
        segment: &ast::TypeSegment,
        span: Span,
    ) -> Option<Vec<Type>> {
        let written = segment.arguments.as_deref().unwrap_or_default();
        let expected = self[class].own_type_parameters();
        let arguments: Vec<Type> = written.iter().map(|argument| self.resolve_type(scope, argument)).collect();
        // Some of HAT's classes have had type parameters in one generation only.
        let is_exact = !self.is_bundled(class) || self.is_from_jdk(class);
        if arguments.len() != expected && !arguments.is_empty() && is_exact {
            let message = format!("`{}` takes {expected} type arguments, not {}", self[class].name, written.len());
            self.diagnostics.push(Diagnostic::error(span, message));
        }
        if let Some(position) = arguments.iter().position(|argument| argument.primitive().is_some()) {
            let boxed = self.boxed(&arguments[position]);
            let error = Diagnostic::error(written[position].span, "a type argument cannot be a primitive type");
            self.diagnostics.push(error.with_help(format!("write `{}`", self.show(&boxed))));
            return None;
        }
        if !self.is_bundled(class) {
            let pairs = self[class].type_parameters.clone();
            let pairs =
                pairs.iter().zip(&arguments).zip(written).filter(|((_, argument), _)| argument.class().is_some());
            let pairs = pairs.map(|((&parameter, argument), written)| (parameter, argument.clone(), written.span));
            self.symbols.written_arguments.extend(pairs);
        }
        Some(arguments).filter(|arguments| arguments.len() == expected)
    }

    /// An inner class with its own type arguments, as a member of `outer`.
    pub(in crate::front) fn inner_type(&mut self, class: ClassId, mut arguments: Vec<Type>, outer: &Type) -> Type {
        let outer = self[class].outer.and_then(|declaring| self.as_super(outer, declaring));
        arguments.extend(outer.iter().flat_map(Type::arguments).cloned());
        if arguments.len() == self[class].type_parameters.len() {
            Type::generic(class, arguments)
        } else {
            Type::raw(class)
        }
    }

    /// The class, with its type parameters as its arguments.
    pub(in crate::front) fn this_type(&self, class: ClassId) -> Type {
        self[self[class].this].ty.clone()
    }

    pub(in crate::front) fn start_qualifier(&mut self, scope: &Scope, name: &Name) -> Qualifier {
        self.find_type(scope, name).map_or_else(|| Qualifier::Package(name.clone()), Qualifier::Type)
    }

    pub(in crate::front) fn select_type(&mut self, qualifier: Qualifier, name: &Name) -> Qualifier {
        match qualifier {
            Qualifier::Package(package) => {
                let qualified = qualify(&package, name);
                match self.top_level_class(&qualified) {
                    Some(class) => Qualifier::Type(Type::raw(class)),
                    None => Qualifier::Package(qualified),
                }
            }
            Qualifier::Type(outer) => Qualifier::Type(match outer.class().and_then(|it| self.member_type(it, name)) {
                Some(class) => Type::raw(class),
                None => Type::Unknown(qualify(&self.show(&outer), name)),
            }),
        }
    }

    fn find_type(&mut self, scope: &Scope, name: &Name) -> Option<Type> {
        if let Some(found) = self.find_in_block(scope, name) {
            return Some(found);
        }
        let mut enclosing = Some(scope.class);
        while let Some(class) = enclosing {
            let found = self.find_variable(&self[class].type_parameters, name);
            let found = found.or_else(|| self.member_type(class, name).map(Type::raw));
            if let Some(found) = found.or_else(|| self.find_in_block(self[class].block.as_ref()?, name)) {
                return Some(found);
            }
            enclosing = self[class].outer;
        }
        self.imported_type(self[scope.class].span.file, name).map(Type::raw)
    }

    fn find_in_block(&self, scope: &Scope, name: &Name) -> Option<Type> {
        let local = scope.classes.get(name).copied().map(Type::raw);
        local.or_else(|| self.find_variable(&self[scope.method?].type_parameters, name))
    }

    fn find_variable(&self, variables: &[TypeVariableId], name: &Name) -> Option<Type> {
        variables.iter().copied().find(|&variable| self[variable].name == *name).map(Type::Variable)
    }

    pub(in crate::front) fn member_type(&mut self, class: ClassId, name: &str) -> Option<ClassId> {
        if let Some(&nested) = self[class].nested.get(name) {
            return Some(nested);
        }
        let inherited = self.supertypes(class).all.iter().filter_map(Type::class).find_map(|ancestor| {
            self[ancestor].nested.get(name).copied().filter(|&nested| !self[nested].has(ast::Modifier::Private))
        });
        inherited.or_else(|| {
            self.is_bundled(class).then(|| self.renamed_class(&[&self[class].qualified, ".", name].concat()))?
        })
    }

    /// `class`, then the classes around it.
    pub(in crate::front) fn enclosing_classes(&self, class: ClassId) -> Vec<ClassId> {
        core::iter::successors(Some(class), |&class| self[class].outer).collect()
    }

    pub(crate) fn is_from_jdk(&self, class: ClassId) -> bool {
        self[class].qualified.starts_with("java.")
    }

    pub(crate) fn is_bundled(&self, class: ClassId) -> bool {
        self.sources.is_bundled(self[class].span.file)
    }
}
