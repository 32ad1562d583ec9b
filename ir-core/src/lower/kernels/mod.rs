//! Kernels, from the java stage to the gpu stage.
//!
//! Each Java value is translated to an [`Operand`](form::Operand): what is known of it at compile time, and the device
//! values that carry the rest. A context has none, a struct reference has a pointer, and an array has a pointer and a
//! length. A method is translated once for each combination of forms that it is called with.

mod access;
mod arrays;
mod builtins;
mod calls;
mod choices;
mod form;
mod instance;
mod made_arrays;
mod memory;
mod printing;
mod refusal;
mod snapshots;
mod source;
mod statics;
mod storage;
mod translator;
mod variables;

use crate::diagnostic::Diagnostic;
use crate::ir::{
    Const, CoreOp, FuncId, Function, GlobalId, Kernel, KernelId, Layout, LayoutId, Module, Op, Pointee, Stage, Table,
    Type,
};
use crate::limits;
use crate::verify::verify;
use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

type Lowered<T> = Result<T, Box<Diagnostic>>;

/// A gpu module with the `chosen` kernels, in order, and only what they need. A kernel with an error is left out.
///
/// `java` must not have been [structured](super::structure), since a variable can make a copy where a value does not.
pub fn kernels(java: &Module, chosen: &[KernelId]) -> (Module, Vec<Diagnostic>) {
    kernels_for_host(java, chosen, &|_| None)
}

/// The value of a `static final` primitive, if a running program has initialised its class.
pub(crate) type HostStatics<'a> = &'a dyn Fn(GlobalId) -> Option<Const>;

/// [`kernels`] at a dispatch.
pub(crate) fn kernels_for_host(java: &Module, chosen: &[KernelId], host: HostStatics) -> (Module, Vec<Diagnostic>) {
    let (gpu, diagnostics) = translate_all(java, chosen, host);
    // Only now is it known whether the op of a builtin, in IR that was read from text, suits its operands.
    match verify(&gpu) {
        Ok(_) => (gpu, diagnostics),
        Err(error) => (Lowering::new(java, host).gpu, [error].into()),
    }
}

/// [`kernels`] for a module that comes straight from the front end, and so gives one that needs no verifying.
pub(crate) fn trusted_kernels(java: &Module, chosen: &[KernelId]) -> (Module, Vec<Diagnostic>) {
    translate_all(java, chosen, &|_| None)
}

fn translate_all(java: &Module, chosen: &[KernelId], host: HostStatics) -> (Module, Vec<Diagnostic>) {
    let mut lowering = Lowering::new(java, host);
    let (mut good, mut errors) = (Vec::new(), Vec::new());
    for &id in chosen {
        match lowering.kernel(&java.kernels[id]) {
            Ok(()) => good.push(id),
            Err(error) => errors.push(error.with_note(format!("in the kernel `{}`", java.kernels[id].name))),
        }
    }
    if errors.is_empty() {
        return lowering.finish();
    }
    // Starting again leaves out the layouts that only the bad kernels needed.
    let (module, warnings) = translate_all(java, &good, host);
    errors.extend(warnings);
    (module, errors)
}

/// What the translations of all functions share.
struct Lowering<'m> {
    java: &'m Module,
    host: HostStatics<'m>,
    gpu: Module,
    sources: Table<FuncId, Option<Rc<source::Source>>>,
    instances: HashMap<instance::Signature, instance::Outcome>,
    /// For the functions of `gpu`, as far as it has been needed: where each first writes through each of its parameters.
    writes: Table<FuncId, access::Writes>,
    /// For each layout of `java`, its copy in `gpu`.
    layouts: Table<LayoutId, Option<LayoutId>>,
    /// The layouts of `gpu`, which can be held while it changes.
    shared_layouts: Table<LayoutId, Rc<Layout>>,
    /// Whether an attempt at a function has been given up.
    has_abandoned: bool,
    statics: statics::Statics,
    /// The methods being translated, the kernel first.
    active: Vec<FuncId>,
    /// The regions and calls being translated.
    depth: usize,
    /// How many more instructions the current kernel may take.
    budget: usize,
    warnings: Vec<Diagnostic>,
}

impl<'m> Lowering<'m> {
    fn new(java: &'m Module, host: HostStatics<'m>) -> Self {
        let sources = java.sources.iter().filter(|source| !source.is_library).cloned().collect();
        Self {
            java,
            host,
            gpu: Module { stage: Stage::Gpu, float: java.float, sources, ..Module::default() },
            sources: Table::default(),
            instances: HashMap::new(),
            writes: Table::default(),
            layouts: java.layouts.side(None),
            shared_layouts: Table::default(),
            has_abandoned: false,
            statics: statics::Statics::default(),
            active: Vec::new(),
            depth: 0,
            budget: 0,
            warnings: Vec::new(),
        }
    }

    fn kernel(&mut self, kernel: &Kernel) -> Lowered<()> {
        (self.budget, self.depth) = (limits::MAX_KERNEL_INSTRUCTIONS, 0);
        self.active.clear();
        let instance = self.kernel_instance(kernel.function)?;
        let lowered = Kernel::new(kernel.name.clone(), instance.function, kernel.kind);
        self.gpu.kernels.push(Kernel { has_barrier: instance.effects.has_barrier, ..lowered });
        Ok(())
    }

    /// The gpu module's copy of a layout.
    fn layout(&mut self, id: LayoutId) -> LayoutId {
        if let Some(known) = self.layouts[id] {
            return known;
        }
        let mut layout = self.java.layouts[id].clone();
        for member in &mut layout.members {
            if let Pointee::Struct { layout } = &mut member.ty {
                *layout = self.layout(*layout);
            }
        }
        self.shared_layouts.push(layout.clone().into());
        *self.layouts[id].insert(self.gpu.layouts.push(layout))
    }

    /// What a Java value is in device code, if it is a plain value or nothing.
    fn device_type(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Object { class } => self.java.classes[class].device_type,
            _ => Some(ty),
        }
    }

    fn element_type(&self, array: Type) -> Option<Type> {
        if let Type::Object { class } = array { self.java.classes[class].element } else { None }
    }

    fn finish(mut self) -> (Module, Vec<Diagnostic>) {
        if self.has_abandoned {
            remove_uncalled(&mut self.gpu);
        }
        let mut seen = HashSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
        (self.gpu, self.warnings)
    }
}

/// Abandoned attempts leave functions behind. A function comes after those that it calls.
fn remove_uncalled(module: &mut Module) {
    let mut called = module.functions.side(false);
    module.kernels.values().for_each(|kernel| called[kernel.function] = true);
    for (id, function) in module.functions.iter().rev() {
        if called[id] {
            function.walk(&mut |inst| {
                if let Op::Core(CoreOp::Call { callee, .. }) = inst.op {
                    called[callee] = true;
                }
            });
        }
    }
    let (mut kept, mut renumbered) = (Table::<FuncId, Function>::default(), module.functions.side(FuncId(0)));
    for id in module.functions.ids().filter(|&id| called[id]) {
        let mut function = core::mem::take(&mut module.functions[id]);
        function.walk_mut(&mut |inst| {
            if let Op::Core(CoreOp::Call { callee, .. }) = &mut inst.op {
                *callee = renumbered[*callee];
            }
        });
        renumbered[id] = kept.push(function);
    }
    module.kernels.values_mut().for_each(|kernel| kernel.function = renumbered[kernel.function]);
    module.functions = kept;
}
