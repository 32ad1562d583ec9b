//! The interpreter and native code, side by side in this process.

mod generated;
mod host;
mod kernels;
mod programs;

use ir_core::exec::{self, Backends, Device, DeviceError, Failure, Frame, Interpreter, Machine, Platform, Stream};
use ir_core::front::Program;
use ir_core::ir::{FloatMode, FuncId};
use ir_core::optimize::{self, Level};
use ir_core::source::Sources;
use native_runner::jit;
use std::thread;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Engine {
    Interpreter,
    Sanitizer,
    /// Compiles each function, or the rest of a call, after this many steps.
    Native(u64),
}

/// At 0 every call is compiled whole. At the other, loops are taken over midway and the engines call each other.
const ENGINES: [Engine; 3] = [Engine::Interpreter, Engine::Native(0), Engine::Native(300)];

#[derive(Debug, PartialEq)]
struct Ran {
    output: String,
    failure: Option<Failure>,
}

impl Ran {
    #[track_caller]
    fn prints(self, output: &str) {
        assert_eq!((&*self.output, self.failure), (output, None));
    }
}

fn line_of(source: &str, mark: &str) -> u32 {
    (1..).zip(source.lines()).find(|(_, line)| line.ends_with(mark)).unwrap().0
}

fn user_lines(trace: &[Frame]) -> Vec<u32> {
    trace.iter().filter(|frame| !frame.is_library).map(|frame| frame.span.line).collect()
}

fn run(engine: Engine, source: &str, arguments: &[&str]) -> Ran {
    let level = if engine == Engine::Sanitizer { Level::Literal } else { Level::Full };
    let optimize = optimize::Options { level, float: FloatMode::Exact, ..optimize::Options::default() };
    run_with(engine, source, arguments, exec::Options { optimize, ..exec::Options::default() })
}

fn run_with(engine: Engine, source: &str, arguments: &[&str], options: exec::Options) -> Ran {
    let arguments: Vec<String> = arguments.iter().map(|&argument| argument.into()).collect();
    with_machine(engine, source, options, &mut |machine, main| machine.run(main, &arguments))
}

type Drive<'a> = &'a mut (dyn FnMut(&mut Machine, FuncId) -> Result<(), Failure> + Send);

fn with_machine(engine: Engine, source: &str, options: exec::Options, drive: Drive) -> Ran {
    let work = || {
        let mut sources = Sources::default();
        sources.add("Main.java", source);
        let mut program = Program::new(sources);
        let mains = program.mains();
        let host = program.host_module(&mains[..1]).unwrap();
        let mut world = World { engine, output: String::new() };
        let mut machine = Machine::new(host.module, options, &mut world);
        if let Engine::Native(steps) = engine {
            jit::compile_after(&mut machine, steps).unwrap();
        }
        let failure = drive(&mut machine, host.entries[0]).err();
        drop(machine);
        Ran { output: world.output, failure }
    };
    let thread = thread::Builder::new().stack_size(jit::STACK_BYTES);
    thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

struct World {
    engine: Engine,
    output: String,
}

impl Platform for World {
    fn write(&mut self, stream: Stream, text: &str) -> bool {
        if stream == Stream::Output {
            self.output += text;
        }
        true
    }

    fn nano_time(&mut self) -> i64 {
        0
    }

    fn current_time_millis(&mut self) -> i64 {
        0
    }

    fn open_device(&mut self, _accepted: Backends) -> Result<Box<dyn Device>, DeviceError> {
        Ok(match self.engine {
            Engine::Native(_) => Box::new(jit::Cpu::new()),
            engine => Box::new(Interpreter::new(|| 0).sanitizing(engine == Engine::Sanitizer)),
        })
    }
}
