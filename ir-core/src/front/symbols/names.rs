//! What a type's name means: scopes, member types, imports and packages.

use alloc::format;
use alloc::string::String;

use super::*;
use crate::diagnostic::Diagnostic;
use crate::front::failure::Failure;
use crate::front::types::Variance;
use crate::library;
use crate::syntax::ast::ImportKind;

/// What `import module java.base` brings, and so what a compact source file sees.
const BASE_PACKAGES: [&str; 9] = [
    "java.util",
    "java.util.function",
    "java.util.stream",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.io",
    "java.lang.invoke",
    "java.nio.file",
    "java.math",
];

/// What bare methods see besides: packages, and classes with their member types and static members.
const HAT_PACKAGES: [&str; 7] =
    ["hat", "hat.buffer", "hat.types", "hat.device", "hat.backend", "optkl.ifacemapper", "jdk.incubator.code"];
const HAT_CLASSES: [&str; 4] = ["hat.KernelContext", "hat.TileContext", "hat.NDRange", "hat.Accelerator"];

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
    /// The scope of a static member's declaration.
    pub(crate) fn of(class: ClassId) -> Scope {
        Scope { class, method: None, is_static: true, variables: HashMap::new(), classes: HashMap::new() }
    }
}

/// The start of a dotted name.
pub(crate) enum Qualifier {
    Package(Name),
    Type(Type),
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
        let Some((first, rest)) = segments.split_first() else { return Type::Unknown("".into()) };
        let start = self.start_qualifier(scope, &first.name.name);
        let ty = match rest.iter().fold(start, |qualifier, part| self.select_type(qualifier, &part.name.name)) {
            Qualifier::Type(ty) => ty,
            Qualifier::Package(name) => Type::Unknown(name),
        };
        let written = rest.last().unwrap_or(first).arguments.as_deref().unwrap_or_default();
        let Some(class) = ty.class().filter(|_| !written.is_empty()) else { return ty };
        let arguments: Vec<Type> = written.iter().map(|argument| self.resolve_type(scope, argument)).collect();
        let expected = self[class].type_parameters.len();
        if arguments.len() != expected {
            // The library may leave out type parameters that no program needs.
            if !self.is_bundled(class) {
                let message = format!("`{}` takes {expected} type arguments, not {}", self[class].name, written.len());
                self.diagnostics.push(Diagnostic::error(span, message));
            }
            return ty;
        }
        if let Some(position) = arguments.iter().position(|argument| argument.primitive().is_some()) {
            let boxed = self.boxed(&arguments[position]);
            let error = Diagnostic::error(written[position].span, "a type argument cannot be a primitive type");
            self.diagnostics.push(error.with_help(format!("write `{}`", self.show(&boxed))));
            return ty;
        }
        Type::generic(class, arguments)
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

    fn imported_type(&mut self, file: FileId, name: &Name) -> Option<ClassId> {
        let entry = self.symbols.files.get(&file)?;
        if let Some(&found) = entry.resolved.get(name) {
            return found;
        }
        let (imports, package, is_bare) = (entry.imports.clone(), entry.package.clone(), entry.is_bare);
        let found = self.search_imports(&imports, &package, is_bare, name);
        if found.is_some() {
            self.symbols.files.get_mut(&file)?.resolved.insert(name.clone(), found);
        }
        found
    }

    fn search_imports(
        &mut self,
        imports: &[ast::Import],
        package: &str,
        is_bare: bool,
        name: &Name,
    ) -> Option<ClassId> {
        for import in imports.iter().filter(|import| import.path.last().is_some_and(|last| last.name == *name)) {
            match (import.kind, self.import_target(&import.path)) {
                (ImportKind::Single | ImportKind::Static, Qualifier::Type(Type::Class(class, _))) => {
                    return Some(class);
                }
                (ImportKind::Single, _) => return None,
                _ => {}
            }
        }
        if let Some(class) = self.top_level_class(&qualify(package, name)) {
            return Some(class);
        }
        for import in imports.iter().filter(|it| matches!(it.kind, ImportKind::OnDemand | ImportKind::StaticOnDemand)) {
            let target = self.import_target(&import.path);
            if let Qualifier::Type(Type::Class(class, _)) = self.select_type(target, name) {
                return Some(class);
            }
        }
        let has_base = is_bare || imports.iter().any(|import| import.kind == ImportKind::Module);
        let base = BASE_PACKAGES.iter().filter(|_| has_base);
        let mut packages = ["java.lang"].iter().chain(HAT_PACKAGES.iter().filter(|_| is_bare)).chain(base);
        packages.find_map(|package| self.top_level_class(&qualify(package, name))).or_else(|| {
            HAT_CLASSES.iter().filter(|_| is_bare).find_map(|outer| {
                let outer = self.top_level_class(outer)?;
                self.member_type(outer, name)
            })
        })
    }

    fn import_target(&mut self, path: &[ast::Ident]) -> Qualifier {
        path.iter().fold(Qualifier::Package("".into()), |qualifier, part| self.select_type(qualifier, &part.name))
    }

    /// The types from which a file's static imports may bring a member: those that name it, or else those on demand.
    pub(in crate::front) fn static_imports(&mut self, file: FileId, name: &str, on_demand: bool) -> Vec<Type> {
        let Some(entry) = self.symbols.files.get(&file) else { return Vec::new() };
        let (imports, is_bare) = (entry.imports.clone(), entry.is_bare);
        let paths = imports.iter().filter_map(|import| match (import.kind, import.path.split_last()) {
            (ImportKind::Static, Some((last, path))) if !on_demand && &*last.name == name => Some(path),
            (ImportKind::StaticOnDemand, _) if on_demand => Some(&import.path[..]),
            _ => None,
        });
        let mut types: Vec<Type> = paths
            .map(|path| match self.import_target(path) {
                Qualifier::Type(ty) => ty,
                Qualifier::Package(name) => Type::Unknown(name),
            })
            .collect();
        if is_bare && on_demand {
            types.extend(HAT_CLASSES[..2].iter().filter_map(|class| self.top_level_class(class)).map(Type::raw));
        }
        types
    }

    /// Why code that needs the unknown type `name` cannot run.
    pub(in crate::front) fn unknown_type(&mut self, class: ClassId, name: &Name, span: Span) -> Failure {
        let imports = self.symbols.files.get(&span.file).map(|file| file.imports.clone()).unwrap_or_default();
        let import = imports.iter().find(|import| import.path.last().is_some_and(|last| last.name == *name));
        let qualified = import.map_or_else(|| String::from(&**name), |import| join(&import.path));
        let error = Diagnostic::error(span, format!("cannot find the type `{qualified}`"));
        if qualified.contains('.') || !self.may_suggest() {
            let note = "it is neither among the given sources nor in the part of the JDK and HAT that Milliner has";
            return Failure::unsupported(error.with_note(note));
        }
        let mut packages = HAT_PACKAGES.iter().chain(&BASE_PACKAGES);
        if let Some(bundled) = packages.find_map(|package| library::find(&qualify(package, name))) {
            return Failure::unsupported(error.with_help(format!("add `import {};`", bundled.name)));
        }
        let mut candidates: Vec<Name> = imports.iter().filter_map(|it| Some(it.path.last()?.name.clone())).collect();
        candidates.extend(self.user_classes.iter().map(|&class| self[class].name.clone()));
        for enclosing in self.enclosing_classes(class) {
            candidates.extend(self[enclosing].nested.keys().cloned());
        }
        candidates.extend(["String", "Math", "System", "int", "long", "float", "double", "boolean"].map(Name::from));
        Failure::unsupported(did_you_mean(error, name, candidates))
    }

    /// `class`, then the classes around it.
    pub(in crate::front) fn enclosing_classes(&self, class: ClassId) -> Vec<ClassId> {
        core::iter::successors(Some(class), |&class| self[class].outer).collect()
    }

    pub(crate) fn is_bundled(&self, class: ClassId) -> bool {
        self.sources.is_bundled(self[class].span.file)
    }
}
