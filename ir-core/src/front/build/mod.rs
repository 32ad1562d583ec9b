//! From typed code to IR. A module holds what its roots reach, and nothing else.

mod builtins;
mod calls;
mod classes;
mod expressions;
mod functions;
mod jumps;
mod places;
mod statements;

use crate::sort;
use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::failure::{Failure, FailureKind};
use super::symbols::{ClassId, FieldId, LocalId, MethodId, known};
use super::typed::*;
use super::types::Type;
use super::{HostEntry, HostProgram, KernelEntry, Program};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, CoreOp, FuncId, Hook, JavaOp, KernelKind, Module, Value};
use crate::span::Span;
use functions::FunctionBuilder;

const HOOKS: &str = "milliner.Hooks";

pub(super) fn kernel_module(program: &mut Program, kernels: &[KernelEntry]) -> Result<Module, Vec<Diagnostic>> {
    let mut builder = ModuleBuilder::new(program, false);
    for entry in kernels {
        if !builder.program[entry.method].is_static {
            let error = Diagnostic::error(entry.span, "a kernel must be static, since the device has no `this`");
            builder.failures.push(error.with_help("add `static`, and pass what it needs as arguments").into());
            continue;
        }
        match builder.kernel(entry.method, entry.kind) {
            Ok(kernel) => builder.module.kernels[kernel].name = entry.name.clone(),
            Err(failure) => builder.failures.push(failure),
        }
    }
    builder.build_pending();
    let errors = builder.errors();
    if !errors.is_empty() {
        return Err(errors);
    }
    // Lowering picks from these the part that gives a constant its value, so a failure elsewhere in them is harmless.
    while let Some(class) = builder.read_statics.pop() {
        builder.initializer(class);
        builder.build_pending();
    }
    Ok(builder.finish())
}

pub(super) fn host_program(program: &mut Program, entries: &[HostEntry]) -> HostProgram {
    let mut builder = ModuleBuilder::new(program, true);
    let entry = |&HostEntry { class, method, is_main, .. }| builder.function(Callee::Entry { class, method, is_main });
    let entries = entries.iter().map(entry).collect();
    let hooks = builder.program.top_level_class(HOOKS);
    for &hook in Hook::ALL {
        let method = hooks.and_then(|hooks| builder.program.declared_methods(hooks, hook.word()).pop());
        let target = method.map(|method| ir::HookTarget { hook, function: builder.function(Callee::Method(method)) });
        builder.module.hooks.extend(target);
    }
    builder.build_pending();
    let mut kernels: Vec<(MethodId, ir::KernelId)> = builder.kernels.iter().map(|(key, id)| (key.0, *id)).collect();
    sort::by_key(&mut kernels, |&(_, id)| id);
    let names = builder.program.kernel_names(&kernels.iter().map(|&(method, _)| method).collect::<Vec<_>>());
    builder.module.kernels.values_mut().zip(names).for_each(|(kernel, name)| kernel.name = name);
    HostProgram { module: builder.finish(), entries }
}

struct ModuleBuilder<'p> {
    program: &'p mut Program,
    module: Module,
    /// Without host code, classes are not initialised, builtins have no bodies and virtual calls have no targets.
    has_host: bool,
    functions: HashMap<Callee, FuncId>,
    pending: VecDeque<(Callee, FuncId)>,
    kernels: HashMap<(MethodId, bool), ir::KernelId>,
    classes: classes::Classes,
    /// The user's classes whose static fields kernels read.
    read_statics: Vec<ClassId>,
    failures: Vec<Failure>,
}

/// What a function is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    Method(MethodId),
    /// A method of a mapped interface, for receivers of one layout.
    Mapped(ClassId, MethodId),
    /// Casts what the first method's callers pass to what the function takes, which is the second's.
    Bridge(MethodId, MethodId, FuncId),
    /// Reads a field that has an `@Op`.
    Getter(FieldId),
    Initializer(ClassId),
    /// Starts a `main` or a test.
    Entry {
        class: ClassId,
        method: MethodId,
        is_main: bool,
    },
}

impl<'p> ModuleBuilder<'p> {
    fn new(program: &'p mut Program, has_host: bool) -> Self {
        ModuleBuilder {
            program,
            module: Module::default(),
            has_host,
            functions: HashMap::new(),
            pending: VecDeque::new(),
            kernels: HashMap::new(),
            classes: classes::Classes::default(),
            read_statics: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// The function's id. It is built later, so that the stack does not grow with the call graph.
    fn function(&mut self, callee: Callee) -> FuncId {
        *self.functions.entry(callee).or_insert_with(|| {
            let id = self.module.functions.push(ir::Function::default());
            self.pending.push_back((callee, id));
            id
        })
    }

    fn build_pending(&mut self) {
        loop {
            self.implement_selectors();
            let Some((callee, id)) = self.pending.pop_front() else { return };
            self.module.functions[id] = functions::build(self, callee);
        }
    }

    fn kernel(&mut self, method: MethodId, kind: KernelKind) -> Result<ir::KernelId, Failure> {
        if let Some(annotation) = self.program[method].annotation("Kernel") {
            let message = alloc::format!("the kernel `{}` is C text given by `@Kernel`", self.program[method].name);
            let help = "Milliner translates only Java: write the kernel's body in Java, and remove the annotation";
            return Err(Failure::unsupported(Diagnostic::error(annotation.span, message).with_help(help)));
        }
        let function = self.function(Callee::Method(method));
        let kernel = || self.module.kernels.push(ir::Kernel::new(Default::default(), function, kind));
        Ok(*self.kernels.entry((method, kind == KernelKind::Tiles)).or_insert_with(kernel))
    }

    /// What failed in the functions built so far, and every other error inside their methods.
    fn errors(&self) -> Vec<Diagnostic> {
        let declaration = |callee: &Callee| match *callee {
            Callee::Method(method) | Callee::Mapped(_, method) => self.program[method].decl().map(|decl| decl.span),
            _ => None,
        };
        let mut spans: Vec<Span> = self.functions.keys().filter_map(declaration).collect();
        sort::by_key(&mut spans, |span| (span.file, span.start));
        let is_inside = |diagnostic: &&Diagnostic| {
            let Span { file, start, .. } = diagnostic.span;
            let before = &spans[..spans.partition_point(|span| (span.file, span.start) <= (file, start))];
            diagnostic.is_error() && before.last().is_some_and(|span| span.file == file && start <= span.end)
        };
        let mut errors: Vec<Diagnostic> = self.program.diagnostics.iter().filter(is_inside).cloned().collect();
        for with_consequences in [false, true] {
            if errors.is_empty() || !with_consequences {
                let causes = self.failures.iter().filter(|it| with_consequences || it.kind != FailureKind::Reported);
                errors.extend(causes.map(|failure| (*failure.diagnostic).clone()));
            }
        }
        errors
    }

    fn finish(mut self) -> Module {
        let name = |(file, source): (_, &crate::source::Source)| ir::SourceName {
            file,
            name: source.name.clone(),
            is_library: source.bundled,
        };
        let mut used: HashSet<_> = self.module.functions.values().map(|function| function.span.file).collect();
        let mut known = 0;
        while core::mem::replace(&mut known, used.len()) < used.len() {
            for (user, home) in &self.program.field_uses {
                used.extend(used.contains(user).then_some(*home));
            }
        }
        self.module.sources = self.program.sources.iter().filter(|(file, _)| used.contains(file)).map(name).collect();
        self.module.layouts = self.program.schemas.layouts.clone();
        self.module
    }
}
