//! `milliner launch`.

use super::arguments::{self, Dispatch, Source, Translation};
use super::inputs::Need;
use super::session::Session;
use super::{Outcome, terminal};
use crate::npy;
use ir_core::driver::{self, Prepared};
use ir_core::exec::ExitStatus;
use ir_core::ir::Stage;
use ir_core::source::Sources;
use std::fs::File;
use std::path::Path;

pub(super) fn launch(arguments: &arguments::Launch) -> Outcome {
    let mut session = Session::start(&arguments.execution)?;
    let (Prepared { mut launch, bound }, sources) =
        prepare(&arguments.source, &arguments.dispatch, &arguments.execution.translation)?;
    session.translated(&sources);
    let no_buffer =
        |name| terminal::error(ExitStatus::WRONG_CALL, format!("--out {name}: the kernel has no such buffer"));
    for (name, _) in &arguments.outputs {
        bound.buffer(name).ok_or_else(|| no_buffer(name))?;
    }

    let ran = session.launch(&mut launch);
    session.finish(ran)?;
    for (name, path) in &arguments.outputs {
        let array = bound.elements(&launch, name).ok_or_else(|| no_buffer(name))?;
        let written = File::create(path).and_then(|mut file| npy::write(&array, &mut file));
        written.map_err(|cause| terminal::unwritable(Path::new(path), &cause))?;
    }
    Ok(())
}

pub(super) fn prepare(source: &Source, dispatch: &Dispatch, translation: &Translation) -> Outcome<(Prepared, Sources)> {
    let (kernel, float) = (dispatch.kernel.clone(), translation.float);
    let options = driver::Options { kernel, float, launch: dispatch.read()?, ..Default::default() };
    let (output, prepared) = driver::prepare(source.read(Need::Some)?.sources, &options);
    terminal::show(&output.diagnostics, &output.sources);
    output.status()?;
    let prepared = prepared.ok_or(ExitStatus::PROGRAM)?;
    if prepared.launch.module.stage > Stage::Gpu && !translation.unchecked {
        terminal::note("this IR is already optimized, so it runs as it is, with only the checks that it holds");
    }
    Ok((prepared, output.sources))
}
