//! Host code and the `cpu` device as machine code, through Cranelift.
//!
//! Both start from the interpreter's register code, in which every check is already a branch. So this module knows
//! nothing of Java, and cannot differ from the interpreter in what it checks or says.

mod compiler;
mod cpu;
mod engine;
mod lanes;
mod optimize;
mod translate;

pub use cpu::Cpu;

use engine::Engine;
use ir_core::exec::{Failure, Machine};
use ir_core::ir::FuncId;
use std::rc::Rc;

/// The stack that a thread needs for [`run`], if runaway recursion is to end in `StackOverflowError`.
pub const STACK_BYTES: usize = 64 << 20;

/// The steps that a function is interpreted for before it is compiled. They take about as long as compiling it.
const THRESHOLD: u64 = 50_000;

/// As [`Machine::run`], with the methods that run long compiled to machine code.
pub fn run(machine: &mut Machine, entry: FuncId, arguments: &[String]) -> Result<(), Failure> {
    compile_after(machine, THRESHOLD)?;
    machine.run(entry, arguments)
}

/// Has `machine` compile each function after `steps` steps of it, unless it has an engine already.
pub fn compile_after(machine: &mut Machine, steps: u64) -> Result<(), Failure> {
    if machine.native().is_none() {
        *machine.native() = Some(Rc::new(Engine::new(&machine.program.module, steps)?));
    }
    Ok(())
}
