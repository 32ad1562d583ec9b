//! The front end: from Java source to a module of the java stage.
//!
//! `symbols` and `types` describe declarations, `check` turns a body into `typed` code, and `build` turns
//! that into IR. All of it happens on demand, so a kernel costs only what it reaches.

mod build;
mod check;
mod entries;
mod failure;
mod kernels;
mod scan;
mod schema;
mod symbols;
mod typed;
mod types;

use crate::limits::MAX_DIAGNOSTICS;
use crate::sort;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::ir::{FuncId, KernelKind, Module};
use crate::source::Sources;
use crate::span::{FileId, Span};
use crate::syntax::ast;
use symbols::{ClassId, MethodId, Symbols};

pub use entries::HostEntry;
pub use kernels::KernelEntry;

/// The user's files, and as much of the library as they have needed so far.
pub struct Program {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    symbols: Symbols,
    schemas: schema::Schemas,
    /// In the order written, with member classes but without local ones.
    user_classes: Vec<ClassId>,
    /// The kernel of each dispatch lambda that has been checked.
    dispatches: HashMap<Span, (MethodId, KernelKind)>,
    /// Each file that reads a field, with the other user file that declares it. A constant leaves no other trace.
    field_uses: HashSet<(FileId, FileId)>,
    /// How deep the stack is in things that other things have asked for.
    dependency_depth: u32,
}

/// A host module, with a function for each entry that was asked for.
pub struct HostProgram {
    pub module: Module,
    /// Each is static and takes nothing, or for `main` the `String[]` of arguments.
    pub entries: Vec<FuncId>,
}

impl Program {
    /// Parses the user's files. Nothing is checked until it is needed.
    pub fn new(sources: Sources) -> Program {
        let files: Vec<FileId> = sources.iter().filter(|(_, source)| !source.bundled).map(|(file, _)| file).collect();
        let mut program = Program {
            sources,
            diagnostics: Vec::new(),
            symbols: Symbols::default(),
            schemas: schema::Schemas::default(),
            user_classes: Vec::new(),
            dispatches: HashMap::new(),
            field_uses: HashSet::new(),
            dependency_depth: 0,
        };
        files.into_iter().for_each(|file| program.enter_file(file));
        program.user_classes = program.symbols.classes.ids().collect();
        program
    }

    /// The user's files, then the library's that have been read.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn into_sources(self) -> Sources {
        self.sources
    }

    /// What has been found so far, in the order of the source.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        in_order(self.diagnostics.clone())
    }

    /// Checks all of the user's code. What Milliner does not support is a warning here.
    pub fn check(&mut self) {
        for class in self.user_classes.clone() {
            self.check_class(class);
            if let Err(fault) = self.layout_of(class) {
                self.diagnostics.push(fault);
            }
        }
    }

    /// Checks every class of the library, which otherwise is read only as far as a program needs it.
    pub fn check_library(&mut self) {
        for bundled in crate::library::CLASSES {
            if let Some(class) = self.top_level_class(bundled.name) {
                self.check_class(class);
                self.methods(class).into_iter().for_each(|method| _ = self.declared_builtin(method));
                self.members(class).fields.iter().for_each(|&field| _ = self.field_builtin(field));
            }
        }
    }

    /// The kernels and what they reach, or else everything that is wrong with them.
    pub fn kernel_module(&mut self, kernels: &[KernelEntry]) -> Result<Module, Vec<Diagnostic>> {
        build::kernel_module(self, kernels).map_err(in_order)
    }

    /// The entries, their kernels and all that they reach, or else the errors in the files that they reach.
    pub fn host_module(&mut self, entries: &[HostEntry]) -> Result<HostProgram, Vec<Diagnostic>> {
        let host = build::host_program(self, entries);
        let files: HashSet<FileId> = host.module.sources.iter().map(|source| source.file).collect();
        for class in self.user_classes.clone() {
            if files.contains(&self[class].span.file) {
                self.check_class(class);
            }
        }
        let errors = self.diagnostics.iter().filter(|it| it.is_error() && files.contains(&it.span.file));
        let errors: Vec<Diagnostic> = errors.cloned().collect();
        if errors.is_empty() { Ok(host) } else { Err(in_order(errors)) }
    }

    fn classes_in_file(&self, file: FileId) -> Vec<ClassId> {
        self.user_classes.iter().copied().filter(|&class| self[class].span.file == file).collect()
    }
}

fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    sort::by_key(&mut diagnostics, |diagnostic| (diagnostic.span, diagnostic.severity));
    diagnostics.dedup_by(|a, b| a.span == b.span && a.message == b.message);
    // A class that is not here may be named all over a file, and one warning says it all.
    let mut warned = HashSet::new();
    diagnostics.retain(|it| it.is_error() || warned.insert((it.span.file, it.message.clone())));
    let mut counts = [0; 2];
    diagnostics.retain_mut(|diagnostic| {
        let count = &mut counts[usize::from(diagnostic.is_error())];
        *count += 1;
        if *count == MAX_DIAGNOSTICS {
            diagnostic.notes.push(format!("only the first {MAX_DIAGNOSTICS} of this kind are shown"));
        }
        *count <= MAX_DIAGNOSTICS
    });
    diagnostics
}

/// The text in `@A("text")`.
fn annotation_text(annotation: &ast::Annotation) -> Option<String> {
    match annotation.argument("value")? {
        ast::AnnotationValue::Expr(ast::Expr { kind: ast::ExprKind::Literal(ast::Literal::String(text)), .. }) => {
            Some(String::from_utf16_lossy(text))
        }
        _ => None,
    }
}
