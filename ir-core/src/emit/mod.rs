//! Prints an optimized module as CUDA C or OpenCL C.

mod expression;
mod function;
mod kernel;
pub mod manifest;
mod names;
mod prelude;
mod source_map;
mod statement;
mod target;
mod tensor;
mod types;

pub use source_map::{Mapping, SourceMap};

use crate::analysis::access::Accesses;
use crate::analysis::calls::Calls;
use crate::diagnostic::Diagnostic;
use crate::ir::{BinaryOp, FloatMode, FuncId, Function, Inst, JavaOp, MathOp, Module, Op, Table};
use crate::safety::ReportLayout;
use crate::verify::verify;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use ecow::EcoString;
use kernel::Entry;
use manifest::KernelManifest;
use names::Namer;
use prelude::Prelude;
use statement::Page;
use types::Types;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// For NVRTC, with no headers.
    Cuda,
    /// OpenCL C 1.2.
    OpenCl,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emitted {
    pub code: String,
    pub source_map: SourceMap,
    /// One for each of the module's kernels, in order.
    pub kernels: Vec<KernelManifest>,
    /// For each kernel, how to read its report buffer, if it takes one.
    pub reports: Vec<Option<ReportLayout>>,
}

/// What all the functions of one translation unit share.
struct Unit<'a> {
    module: &'a Module,
    target: Target,
    types: Types,
    accesses: Accesses,
    calls: Calls,
    /// Whether atomics need fences, because work-items could hand each other data in plain memory by them.
    atomics_order: bool,
    compiler_options: &'static [&'static str],
    /// The widest aligned access.
    vector_bytes: u64,
    /// False in general code that never relies on more than C's own alignment.
    shows_alignment: bool,
    is_for_opencl_on_cpu: bool,
    /// Whether an `int` is negated by the helper `int_neg`, which says why.
    hides_negation: bool,
    divides_in_double: bool,
    /// The C names of the functions that are called.
    functions: Table<FuncId, EcoString>,
}

/// The C for every kernel of `module`, and for what they call.
pub fn emit(module: &Module, target: Target) -> Result<Emitted, Diagnostic> {
    let module = &*verify(module)?;
    let prelude = Prelude::new();
    let mut namer = Namer::new(prelude.names());
    let symbols: Vec<_> =
        module.kernels.values().map(|kernel| namer.kernel(&module.functions[kernel.function].name)).collect();
    let accesses = Accesses::of(module);
    let calls = Calls::of(module);
    if let Some(kernel) = module.kernels.values().find(|kernel| calls.needs_inlining(module, kernel.function)) {
        let message =
            format!("`{}` is too large to check on a real device: its calls cannot all be inlined", kernel.name);
        let error = Diagnostic::error(module.functions[kernel.function].span, message);
        return Err(error.with_help("run it with `--device cpu`, or with `--unchecked` and no printing"));
    }
    let atomics_order = module
        .kernels
        .iter()
        .any(|(id, kernel)| calls.effects[kernel.function].tickets && accesses.rereads(module, id));
    let mut functions = module.functions.side(EcoString::new());
    for &id in &calls.called {
        functions[id] = namer.global(&module.functions[id].name);
    }
    let (vector_bytes, device) =
        (kernel::vector_bytes(module), module.kernels.values().find_map(|kernel| Some(kernel.facts.as_ref()?.device)));
    let types = Types::new(module, target, vector_bytes, &mut namer);
    let has_tile_ops = |function: &Function| {
        function.region().is_some_and(|body| body.any(&mut |inst| matches!(inst.op, Op::Tile(_))))
    };
    let shows_alignment = device.is_some() || vector_bytes > 1 || module.functions.values().any(has_tile_ops);
    let is_for_opencl_on_cpu = target == Target::OpenCl && device.is_some_and(|device| !device.is_gpu);
    let divides_in_double = target == Target::OpenCl
        && module.float != FloatMode::Fast
        && device.is_some_and(|device| device.divides_in_double);
    let divides = || !divides_in_double && module.functions.values().any(divides_floats);
    let unit = Unit {
        module,
        target,
        types,
        accesses,
        calls,
        atomics_order,
        vector_bytes,
        shows_alignment,
        is_for_opencl_on_cpu,
        compiler_options: target.compiler_options(module.float, divides),
        divides_in_double,
        hides_negation: device.is_none_or(|device| device.is_gpu && device.cuda_arch.is_none_or(|arch| arch >= 90)),
        functions,
    };

    let mut emitted = Emitted::default();
    let mut body = Page::default();
    for &id in &unit.calls.called {
        body.write("");
        body.statements(0, &[function::print(&unit, &mut namer, id, None)?.definition]);
    }
    for (id, symbol) in module.kernels.ids().zip(symbols) {
        let entry = Entry::new(&unit, id, symbol.into());
        let printed = function::print(&unit, &mut namer, entry.kernel.function, Some(&entry))?;
        body.write(&format!("\n// {}", entry.summary()));
        body.statements(0, &[printed.definition]);
        emitted.kernels.push(entry.manifest(&unit, printed.report.as_ref()));
        emitted.reports.push(printed.report);
    }

    let mut page = Page::default();
    page.write(&header(&unit, &emitted));
    let mut generated = unit.types.definitions;
    generated.extend(tensor::definitions(&body.text));
    for definition in prelude.needed(target, &generated, &body.text) {
        page.write("");
        page.write(&definition);
    }
    page.append(body);
    Ok(Emitted { code: page.text, source_map: page.source_map, ..emitted })
}

fn divides_floats(function: &Function) -> bool {
    let mut divides = |inst: &Inst| {
        let element = inst.result.and_then(|result| function.type_of(result).lanes());
        matches!(inst.op, Op::Java(JavaOp::Binary { op: BinaryOp::Div, .. } | JavaOp::Math { op: MathOp::Sqrt, .. }))
            && element.is_some_and(|(element, _)| element.is_floating())
    };
    function.region().is_some_and(|body| body.any(&mut divides))
}

fn header(unit: &Unit, emitted: &Emitted) -> String {
    let Unit { module, target, .. } = *unit;
    let mut header = format!("// {} generated by Milliner, with --float {}.", target.spelling().language, module.float);
    if module.kernels.values().any(|kernel| kernel.facts.is_none()) {
        let is_checked = emitted.reports.iter().flatten().any(ReportLayout::can_fault);
        header += "\n// General code: it assumes that a sum of products used only as a subscript does not overflow";
        header += if is_checked { "." } else { ",\n// and it has no checks." };
    }
    let options = unit.compiler_options;
    if !options.is_empty() {
        header += &format!("\n// Compile with: {}", options.join(" "));
    }
    if target == Target::OpenCl && module.float == FloatMode::Exact {
        header += "\n#pragma OPENCL FP_CONTRACT OFF";
    }
    header
}
