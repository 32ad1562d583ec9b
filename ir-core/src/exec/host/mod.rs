//! The machine that runs host code.
//!
//! It interprets register code on a stack of its own. A [`Native`] engine may take over the calls that run long; that
//! shares the heap, and comes back here for everything that is more than arithmetic and memory.

mod classes;
mod heap;
mod interpret;
mod lower;
pub mod object;
mod program;
mod services;
mod unwind;

pub use heap::Heap;
pub use program::Program;
pub use unwind::{Outcome, Unwinding};

use super::code::Code;
use super::executor::Executor;
use super::stack::Stack;
use super::{Buffer, Failure, Options, Platform};
use crate::ir::{BlockId, FuncId, Module, NdRange, Table};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::task::Poll;
use hashbrown::HashMap;
use unwind::{Pending, Trace};

pub struct Machine<'p> {
    pub program: Program,
    executor: Executor<'p>,
    stack: Stack,
    native: Option<Rc<dyn Native>>,
    /// How many steps of each function have been interpreted.
    heat: Table<FuncId, u64>,
    pending: Option<Pending>,
    /// Where each live exception has been.
    traces: HashMap<u64, Trace>,
    /// The buffers' objects, which do not keep them alive.
    buffers: Vec<u64>,
    /// Objects that a service is holding.
    held: Vec<u64>,
    range: NdRange,
}

/// An engine that runs register code faster than the interpreter does.
pub trait Native {
    /// How many steps of a function to interpret first.
    fn threshold(&self) -> u64;

    /// Runs a call of `function` to its end, from the entry of `code` or from the entry of one of its loops.
    fn finish(&self, machine: &mut Machine, function: FuncId, code: &Code, from: BlockId, registers: &[u64])
    -> Outcome;

    /// Adds the objects that its calls in progress hold.
    fn roots(&self, roots: &mut Vec<u64>);
}

impl<'p> Machine<'p> {
    /// `module` is a host module at the java stage.
    pub fn new(module: Module, options: Options, platform: &'p mut dyn Platform) -> Self {
        let (heat, module) = (module.functions.side(0), Rc::new(module));
        Self {
            program: Program::new(module.clone(), options.heap_bytes),
            executor: Executor::new(module, options, platform),
            stack: Stack::default(),
            native: None,
            heat,
            pending: None,
            traces: HashMap::new(),
            buffers: Vec::new(),
            held: Vec::new(),
            range: NdRange::new(&[0], &[]),
        }
    }

    /// The engine for later runs, which is the interpreter alone at first.
    pub fn native(&mut self) -> &mut Option<Rc<dyn Native>> {
        &mut self.native
    }

    /// Runs a static function that takes nothing, or `arguments` as a `String[]`, and waits for its dispatches. Statics
    /// and buffers stay for the next run, whatever the outcome.
    pub fn run(&mut self, entry: FuncId, arguments: &[String]) -> Result<(), Failure> {
        self.start(entry, arguments)?;
        loop {
            if let Poll::Ready(outcome) = self.resume(u64::MAX) {
                return outcome;
            }
        }
    }

    /// As `run`, but pauses before the first step.
    pub fn start(&mut self, entry: FuncId, arguments: &[String]) -> Result<(), Failure> {
        self.stack.clear();
        let started = self.argument_array(entry, arguments).and_then(|array| self.enter(entry, &[array]));
        started.map_err(|Unwinding| self.failure())
    }

    /// Goes on for about `fuel` steps of the interpreter. Kernels and native code use none.
    pub fn resume(&mut self, fuel: u64) -> Poll<Result<(), Failure>> {
        self.interpret(0, fuel).map(|outcome| {
            let ended = outcome.map_err(|Unwinding| self.failure());
            // A fault in a queued kernel came first.
            self.executor.settle().and(ended.map(drop))
        })
    }

    /// A copy of each live buffer that a kernel has had, under the name of the parameter that it last was.
    pub fn buffers(&mut self) -> Result<Vec<(String, Buffer)>, Failure> {
        self.executor.dispatched_buffers()
    }
}
