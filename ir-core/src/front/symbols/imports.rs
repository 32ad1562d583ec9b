//! What a file sees from outside: its imports, its package, and what needs no import.

use alloc::format;
use alloc::string::String;

use super::names::{join, qualify};
use super::*;
use crate::diagnostic::Diagnostic;
use crate::front::failure::Failure;
use crate::library;
use crate::syntax::ast::ImportKind;

/// What `import module java.base` brings, and so what a compact source file sees.
const BASE_PACKAGES: [&str; 15] = [
    "java.util",
    "java.util.function",
    "java.util.stream",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.util.random",
    "java.util.regex",
    "java.util.zip",
    "java.time",
    "java.nio",
    "java.nio.charset",
    "java.nio.file",
    "java.io",
    "java.lang.invoke",
    "java.math",
];

/// What bare methods see besides: packages, the member types of some classes, and the static members of others.
const HAT_PACKAGES: [&str; 7] =
    ["hat", "hat.buffer", "hat.types", "hat.device", "hat.backend", "optkl.ifacemapper", "jdk.incubator.code"];
const HAT_OUTER_CLASSES: [&str; 2] = ["hat.NDRange", "hat.Accelerator"];
const HAT_STATIC_CLASSES: [&str; 2] = ["hat.KernelContext", "hat.TileContext"];

type Path = Vec<ast::Ident>;

#[derive(Default)]
pub(in crate::front) struct Imports {
    pub package: Name,
    /// Whether the file holds bare methods, which see the HAT API without imports.
    is_bare: bool,
    has_base_module: bool,
    types: HashMap<Name, Path>,
    /// The classes from which static imports name a member.
    members: HashMap<Name, Vec<Path>>,
    /// With whether each is static.
    on_demand: Vec<(Path, bool)>,
}

impl Imports {
    /// Takes the imports out of `unit`.
    pub(super) fn of(unit: &mut ast::CompilationUnit) -> Imports {
        let is_bare = unit.types.iter().any(|decl| decl.kind == TypeDeclKind::Implicit);
        let mut imports = Imports { package: join(&unit.package).into(), is_bare, ..Imports::default() };
        let mut seen = hashbrown::HashSet::new();
        for ast::Import { kind, mut path, .. } in core::mem::take(&mut unit.imports) {
            let Some(last) = path.last().map(|last| last.name.clone()) else { continue };
            match kind {
                ImportKind::Single => _ = imports.types.insert(last, path),
                ImportKind::Module => imports.has_base_module = true,
                _ if !seen.insert((join(&path), kind as u8)) => {}
                ImportKind::Static => {
                    path.pop();
                    imports.members.entry(last).or_default().push(path);
                }
                ImportKind::OnDemand => imports.on_demand.push((path, false)),
                ImportKind::StaticOnDemand => imports.on_demand.push((path, true)),
            }
        }
        imports
    }
}

impl Program {
    pub(super) fn imported_type(&mut self, file: FileId, name: &Name) -> Option<ClassId> {
        if let Some(&found) = self.symbols.files[file].resolved.get(name) {
            return Some(found);
        }
        let found = self.search_imports(&self.imports(file), name)?;
        self.symbols.files[file].resolved.insert(name.clone(), found);
        Some(found)
    }

    fn search_imports(&mut self, imports: &Imports, name: &Name) -> Option<ClassId> {
        if let Some(path) = imports.types.get(name) {
            return self.import_target(path).into_type().class();
        }
        let inside = |program: &mut Program, path: &Path| {
            let target = program.import_target(path);
            program.select_type(target, name).into_type().class()
        };
        let hat = HAT_PACKAGES.iter().filter(|_| imports.is_bare);
        let base = BASE_PACKAGES.iter().filter(|_| imports.is_bare || imports.has_base_module);
        let mut implied = ["java.lang"].iter().chain(hat).chain(base);
        let named = imports.members.get(name).into_iter().flatten().find_map(|path| inside(self, path));
        named
            .or_else(|| self.top_level_class(&qualify(&imports.package, name)))
            .or_else(|| imports.on_demand.iter().find_map(|(path, _)| inside(self, path)))
            .or_else(|| implied.find_map(|package| self.top_level_class(&qualify(package, name))))
            .or_else(|| {
                HAT_OUTER_CLASSES.iter().filter(|_| imports.is_bare).find_map(|outer| {
                    let outer = self.top_level_class(outer)?;
                    self.member_type(outer, name)
                })
            })
    }

    fn import_target(&mut self, path: &[ast::Ident]) -> Qualifier {
        path.iter().fold(Qualifier::Package(Name::default()), |qualifier, part| self.select_type(qualifier, &part.name))
    }

    fn imports(&self, file: FileId) -> Rc<Imports> {
        self.symbols.files[file].imports.clone()
    }

    /// The types from which a file's static imports may bring a member: those that name it, and then those on demand.
    pub(in crate::front) fn static_imports(&mut self, file: FileId, name: &str) -> (Vec<Type>, Rc<[Type]>) {
        let imports = self.imports(file);
        let named = imports.members.get(name).into_iter().flatten();
        let named = named.map(|path| self.import_target(path).into_type()).collect();
        if let Some(on_demand) = &self.symbols.files[file].static_sources {
            return (named, on_demand.clone());
        }
        let paths = imports.on_demand.iter().filter(|(_, is_static)| *is_static);
        let mut on_demand: Vec<Type> = paths.map(|(path, _)| self.import_target(path).into_type()).collect();
        if imports.is_bare {
            on_demand.extend(HAT_STATIC_CLASSES.map(|class| self.known(class)));
        }
        (named, self.symbols.files[file].static_sources.insert(on_demand.into()).clone())
    }

    /// The qualified name under which a file imports a type.
    pub(in crate::front) fn imported_name(&self, file: FileId, simple: &str) -> Option<String> {
        self.imports(file).types.get(simple).map(|path| join(path))
    }

    /// Why code that needs the unknown type `name` cannot run.
    pub(in crate::front) fn unknown_type(&mut self, class: ClassId, name: &Name, span: Span) -> Failure {
        let qualified = self.imported_name(span.file, name).unwrap_or_else(|| String::from(&**name));
        let error = Diagnostic::error(span, format!("cannot find the type `{qualified}`"));
        let mut packages = HAT_PACKAGES.iter().chain(&BASE_PACKAGES);
        if let Some(bundled) = packages.find_map(|package| library::find(&qualify(package, name))) {
            return Failure::unsupported(error.with_help(format!("add `import {};`", bundled.name)));
        }
        let note = "it is neither among the given sources nor in the part of the JDK and HAT that Milliner has";
        let error = error.with_note(note);
        if qualified.contains('.') || !self.may_suggest() {
            return Failure::unsupported(error);
        }
        let mut candidates: Vec<Name> = self.imports(span.file).types.keys().cloned().collect();
        candidates.extend(self.user_classes.iter().map(|&class| self[class].name.clone()));
        for enclosing in self.enclosing_classes(class) {
            candidates.extend(self[enclosing].nested.keys().cloned());
        }
        candidates.extend(["String", "Math", "System", "int", "long", "float", "double", "boolean"].map(Name::from));
        Failure::unsupported(did_you_mean(error, name, candidates))
    }
}
