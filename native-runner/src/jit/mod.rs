//! What runs host code, and kernels on the `cpu` device.

use ir_core::exec::{Failure, Interpreter, Machine};
use ir_core::ir::FuncId;
use std::time::SystemTime;

/// The stack that a thread needs for [`run`].
pub const STACK_BYTES: usize = 64 << 20;

pub fn run(machine: &mut Machine, entry: FuncId, arguments: &[String]) -> Result<(), Failure> {
    machine.run(entry, arguments)
}

pub struct Cpu;

impl Cpu {
    #[expect(clippy::new_ret_no_self)]
    pub fn new() -> Interpreter {
        Interpreter::new(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as i64))
    }
}
