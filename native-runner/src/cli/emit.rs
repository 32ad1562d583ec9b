//! `milliner emit`.

use super::arguments::Emit;
use super::inputs::Need;
use super::{Outcome, terminal};
use crate::device::Choice;
use ir_core::diagnostic::{Diagnostic, Severity};
use ir_core::driver::{self, Options, Output, Target};
use ir_core::exec::{Backends, ExitStatus};
use ir_core::optimize::{Level, Remark};

pub(super) fn emit(arguments: &Emit) -> Outcome {
    let options = options(arguments)?;
    let output = driver::compile(
        arguments.source.read(if options.kernel.is_some() { Need::Some } else { Need::All })?.sources,
        &options,
    );
    terminal::show(&output.diagnostics, &output.sources);
    if arguments.explain {
        terminal::show(&output.remarks.iter().map(explanation).collect::<Vec<_>>(), &output.sources);
    }
    let written = if output.code.is_empty() { Ok(()) } else { write(arguments, &output) };
    output.status().and(written)
}

fn options(arguments: &Emit) -> Outcome<Options> {
    let Emit { target, stage, translation, dispatch, .. } = arguments;
    if translation.tune {
        return Err(terminal::error(
            ExitStatus::WRONG_CALL,
            "--tune has to run the kernel: use `launch --tune --show-code`",
        ));
    }
    let opened = arguments.device.map(|choice| choice.open(Backends::ANY)).transpose();
    let opened = opened.map_err(|error| terminal::error(ExitStatus::DEVICE, error))?;
    let target = target.unwrap_or(match opened.as_ref().map(|opened| opened.choice()) {
        _ if stage.is_some() => Target::Ir,
        Some(Choice::OpenCl(_)) => Target::OpenCl,
        Some(Choice::Cpu) => Target::Ir,
        _ => Target::Cuda,
    });
    if arguments.manifest.is_some() && matches!(target, Target::Ir | Target::Json) {
        return Err(terminal::error(ExitStatus::WRONG_CALL, "only CUDA and OpenCL have a manifest"));
    }
    Ok(Options {
        target,
        stage: *stage,
        kernel: dispatch.kernel.clone(),
        float: translation.float,
        checked: (arguments.checked || translation.unchecked).then_some(arguments.checked),
        literal: translation.level == Some(Level::Literal),
        launch: dispatch.read()?,
        device: opened.map(|opened| opened.into_device().limits()),
        ..Options::default()
    })
}

fn write(arguments: &Emit, output: &Output) -> Outcome {
    if let Some(path) = &arguments.manifest {
        terminal::save(path, &terminal::json(&output.kernels))?;
    }
    terminal::save(arguments.output.as_deref().unwrap_or("-".as_ref()), &output.code)
}

fn explanation(remark: &Remark) -> Diagnostic {
    let verdict = if remark.applied { "" } else { " declined" };
    Diagnostic::new(Severity::Note, remark.span, format!("{}{verdict}: {}", remark.pass, remark.message))
}
