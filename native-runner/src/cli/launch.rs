//! `milliner launch`, and the flags that it shares with `emit` and `bench`.

use super::arguments::{self, Dispatch, Source, Translation};
use super::session::Session;
use super::{Exit, Outcome, emit, terminal};
use crate::input::Input;
use crate::npy;
use ir_core::driver::{self, BoundLaunch};
use ir_core::exec::Launch;
use ir_core::ir::Stage;
use ir_core::source::Sources;
use std::fs::{self, File};
use std::path::Path;

/// A kernel with its arguments, ready to run.
pub(super) struct Prepared {
    pub sources: Sources,
    pub launch: Launch,
    bound: BoundLaunch,
}

pub(super) fn launch(arguments: &arguments::Launch) -> Outcome {
    let mut session = Session::start(&arguments.execution)?;
    let Prepared { sources, mut launch, bound } =
        prepare(&arguments.source, &arguments.dispatch, &arguments.execution.translation)?;
    session.translated(&sources);
    let no_buffer = |name| terminal::error(Exit::WRONG_CALL, format!("--out {name}: the kernel has no such buffer"));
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

pub(super) fn prepare(source: &Source, dispatch: &Dispatch, translation: &Translation) -> Outcome<Prepared> {
    let request = dispatch.read()?.unwrap_or_default();
    let (kernel, float) = (dispatch.kernel.clone(), translation.float);
    let options = driver::Options { kernel, float, launch: Some(request.clone()), ..Default::default() };
    let (output, module) = driver::load(source.read()?.sources, &options);
    terminal::show(&output.diagnostics, &output.sources);
    emit::verdict(&output)?;
    let (module, sources) = (module.ok_or(Exit::PROGRAM)?, output.sources);
    let (kernel, _) = module.kernels.iter().next().ok_or(Exit::PROGRAM)?;
    if module.stage > Stage::Gpu && !translation.unchecked {
        terminal::note("this IR is already optimized, so it runs as it is, with only the checks that it holds");
    }
    let bound = request.bind(&module, kernel).map_err(|diagnostic| {
        terminal::show([&diagnostic], &sources);
        Exit::WRONG_CALL
    })?;
    bound.runnable().map_err(|cause| terminal::error(Exit::WRONG_CALL, cause))?;
    let launch = bound.allocate(module, kernel).map_err(|failure| terminal::fail(&failure, &sources))?;
    Ok(Prepared { sources, launch, bound })
}

impl Source {
    pub(super) fn read(&self) -> Outcome<Input> {
        Input::read(&self.paths).map_err(|error| {
            let is_in_text = matches!(error, crate::input::Error::Encoding { .. } | crate::input::Error::TooLarge(_));
            terminal::error(if is_in_text { Exit::PROGRAM } else { Exit::WRONG_CALL }, error)
        })
    }
}

impl Dispatch {
    pub(super) fn is_given(&self) -> bool {
        !self.global.is_empty() || !self.values.is_empty()
    }

    /// The launch that the flags describe, if any, with its files read.
    pub(super) fn read(&self) -> Outcome<Option<driver::Launch>> {
        let argument = |(name, value): &(String, String)| Ok((name.clone(), read_value(value)?));
        let arguments = self.values.iter().map(argument).collect::<Outcome<_>>()?;
        let [global, local, tile] = [&self.global, &self.local, &self.tile].map(Clone::clone);
        Ok(self.is_given().then(|| driver::Launch { global, local, tile, warp: self.warp.clone(), arguments }))
    }
}

fn read_value(value: &str) -> Outcome<driver::Input> {
    if !Path::new(value).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy")) {
        return Ok(driver::Input::Text(value.into()));
    }
    let array = fs::read(value).map_err(|cause| cause.to_string()).and_then(npy::parse);
    array
        .map(driver::Input::Data)
        .map_err(|cause| terminal::error(Exit::WRONG_CALL, format!("cannot read `{value}`: {cause}")))
}
