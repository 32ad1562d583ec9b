//! From a module of kernels to the text that was asked for.

use super::subset::with_kernels;
use super::{KernelMemory, Options, Output, Pass, Target};
use crate::diagnostic::Diagnostic;
use crate::emit::{self, Emitted};
use crate::exec;
use crate::flat;
use crate::ir::text::{self, Locations};
use crate::ir::{KernelId, Module, Stage};
use crate::optimize::{self, Remark};
use crate::span::Span;
use alloc::format;
use alloc::vec::Vec;

/// What one attempt at some of the kernels gave.
#[derive(Default)]
struct Translated {
    emitted: Emitted,
    remarks: Vec<Remark>,
    memory: Vec<KernelMemory>,
    passes: Vec<Pass>,
}

pub(super) fn finish(mut module: Module, options: &Options, stage: Stage, output: &mut Output) {
    if let Err(error) = prepare(&mut module, options, stage) {
        return output.refuse(error);
    }
    // A bad kernel must not hide the others, so each attempt at several works on a copy.
    let translated = match module.kernels.len() {
        1 => translate(module, options, stage).map_err(|error| output.report([error])).ok(),
        _ => output.sift(&module.kernels.ids().collect::<Vec<_>>(), |kernels| {
            translate(with_kernels(&module, kernels), options, stage).map_err(|error| [error].into())
        }),
    };
    let Translated { emitted, remarks, memory, passes } = translated.unwrap_or_default();
    (output.code, output.source_map, output.kernels) = (emitted.code, emitted.source_map, emitted.kernels);
    (output.remarks, output.memory, output.passes) = (remarks, memory, passes);
}

/// Checks that the options suit the module, and gives its kernel the launch's facts.
fn prepare(module: &mut Module, options: &Options, stage: Stage) -> Result<(), Diagnostic> {
    if module.stage > stage {
        let message = format!("the input is at the {} stage, which comes after {stage}", module.stage);
        return Err(Diagnostic::error(Span::default(), message));
    }
    if let (Some(launch), Stage::Gpu) = (&options.launch, module.stage) {
        let kernel = KernelId(0);
        let bound = launch.bind(module, kernel)?;
        if let Some(range) = &bound.range {
            exec::requested(module, kernel, range, &options.limits())?;
        }
        let facts = bound.facts(&module.kernels[kernel], options.limits());
        module.kernels[kernel].facts = Some(facts);
    }
    Ok(())
}

fn translate(mut module: Module, options: &Options, stage: Stage) -> Result<Translated, Diagnostic> {
    let mut made = Translated::default();
    let memory = module.kernels.ids().map(|kernel| KernelMemory::of(&module, kernel, options.local_limit()));
    made.memory = memory.collect();
    if module.stage < Stage::Optimized && stage >= Stage::Optimized {
        let settings = options.for_optimizer(module.float);
        let mut observe = |name, module: &Module| {
            made.passes.extend(options.passes.then(|| Pass { name, code: text::print(module, Locations::Hidden) }));
        };
        observe("input", &module);
        made.remarks = optimize::optimize(&mut module, &settings, &mut observe)?;
        made.memory.iter_mut().zip(module.kernels.ids()).for_each(|(memory, kernel)| memory.update(&module, kernel));
    }
    if module.stage < stage {
        flat::flatten(&mut module);
    }
    made.emitted = match options.target {
        Target::Cuda => emit::emit(&module, emit::Target::Cuda)?,
        Target::OpenCl => emit::emit(&module, emit::Target::OpenCl)?,
        Target::Ir | Target::Json => stored(module, options),
    };
    for (memory, manifest) in made.memory.iter_mut().zip(&made.emitted.kernels) {
        memory.local_bytes = manifest.local_memory;
    }
    Ok(made)
}

fn stored(mut module: Module, options: &Options) -> Emitted {
    module.compact();
    if options.target == Target::Json {
        return Emitted { code: text::print_json(&module), ..Emitted::default() };
    }
    let (code, mappings) =
        text::print_marked(&module, if options.hide_locations { Locations::Hidden } else { Locations::Shown });
    Emitted { code, source_map: emit::SourceMap { mappings }, ..Emitted::default() }
}
