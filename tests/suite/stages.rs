//! Every program verifies at every stage, and its IR reads back from text and from JSON.

use crate::harness::repository;
use ir_core::emit::{self, Target};
use ir_core::front::Program;
use ir_core::ir::text::{self, Locations};
use ir_core::ir::{Module, Op, Stage};
use ir_core::source::Sources;
use ir_core::verify::verify;
use ir_core::{flat, lower, optimize};
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) fn program(path: &Path) -> Program {
    let mut sources = Sources::default();
    sources.add(path.file_name().unwrap().to_string_lossy(), fs::read_to_string(repository(path)).unwrap());
    Program::new(sources)
}

/// The java stage of all of a program's kernels.
pub(crate) fn kernel_module(program: &mut Program) -> Module {
    let kernels = program.kernels();
    program.kernel_module(&kernels).unwrap()
}

pub(crate) fn lowered(java: &Module) -> Module {
    let (gpu, diagnostics) = lower::kernels(java, &java.kernels.ids().collect::<Vec<_>>());
    assert!(!diagnostics.iter().any(|diagnostic| diagnostic.is_error()), "{diagnostics:#?}");
    gpu
}

/// The kernels of `path` at each stage. Tiles get no further than `gpu` without a launch.
pub(crate) fn kernel_stages(path: &Path) -> Vec<Module> {
    let java = kernel_module(&mut program(path));
    let gpu = lowered(&java);
    let has_tiles = |body: &ir_core::ir::Region| body.any(&mut |inst| matches!(inst.op, Op::Tile(_)));
    if gpu.functions.values().filter_map(|function| function.region()).any(has_tiles) {
        return vec![java, gpu];
    }
    let mut optimized = gpu.clone();
    optimize::optimize(&mut optimized, &optimize::Options::default(), &mut |pass, module| {
        verify(module).unwrap_or_else(|error| panic!("{} after {pass}: {}", path.display(), error.message));
    })
    .unwrap();
    let mut flat = optimized.clone();
    flat::flatten(&mut flat);
    vec![java, gpu, optimized, flat]
}

fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let is_wanted =
        |path: &PathBuf| extensions.iter().any(|wanted| path.extension().is_some_and(|found| found == *wanted));
    let mut files = paths.filter(is_wanted).collect::<Vec<_>>();
    assert!(!files.is_empty(), "nothing in {folder}");
    files.sort();
    files
}

fn reads_back(path: &Path, mut module: Module) {
    let place = format!("{} at the {} stage", path.display(), module.stage);
    verify(&module).unwrap_or_else(|error| panic!("{place}: {}", error.message));
    assert!(text::parse_json(&text::print_json(&module)).as_ref() == Ok(&module), "{place}: the JSON differs");
    module.compact();
    let read =
        text::parse(&text::print(&module, Locations::Shown)).unwrap_or_else(|error| panic!("{place}: {error:?}"));
    assert!(read == module, "{place}: the text differs");
    let bare =
        text::parse(&text::print(&module, Locations::Hidden)).unwrap_or_else(|error| panic!("{place}: {error:?}"));
    verify(&bare).unwrap_or_else(|error| panic!("{place}, without locations: {}", error.message));
}

#[test]
fn kernels_read_back_at_every_stage() {
    let folders = ["tests/programs", "tests/hat", "benchmarks/workloads", "benchmarks/workloads/tensor"];
    for path in folders.into_iter().flat_map(|folder| files(folder, &["java"])) {
        kernel_stages(&path).into_iter().for_each(|module| reads_back(&path, module));
    }
}

/// A host program holds much of the library, so a few of them cover what all would.
#[test]
fn host_code_reads_back_at_every_stage() {
    for name in ["CountedLoopShapes", "HostCollections", "MixedArgumentsAndStructs"] {
        let path = PathBuf::from(format!("tests/programs/{name}.java"));
        let mut program = program(&path);
        let mains = program.mains();
        let java = program.host_module(&mains).unwrap().module;
        let mut flat = java.clone();
        flat::flatten(&mut flat);
        [java, flat].into_iter().for_each(|module| reads_back(&path, module));
    }
}

/// These files are never written again: a later format must still read them.
#[test]
fn version_1_files_still_load() {
    let mut stages = Vec::new();
    for path in files("tests/stored/version-1", &["ir"]) {
        let mut module = text::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let json = text::parse_json(&fs::read_to_string(path.with_extension("json")).unwrap()).unwrap();
        assert!(module == json, "{} differs from its JSON", path.display());
        verify(&module).unwrap();
        stages.push(module.stage);
        if module.stage == Stage::Java {
            module = lowered(&module);
        }
        if module.stage == Stage::Gpu {
            optimize::optimize(&mut module, &optimize::Options::default(), &mut |_, _| {}).unwrap();
        }
        if module.stage == Stage::Optimized {
            assert!(emit::emit(&module, Target::OpenCl).unwrap().code.contains("void sumPanels("));
        }
    }
    stages.sort();
    assert_eq!(stages, Stage::ALL);
}
