//! The interpreter of host code.

use super::{Machine, Outcome, Unwinding};
use crate::exec::code::{Action, Block, Catch, Exit, HostAction, Step};
use crate::exec::stack::{read_scalar, write_scalar};
use crate::ir::{BlockId, FuncId, Hook};
use crate::limits::{MAX_CALL_DEPTH, MAX_CALL_REGISTERS};
use core::task::Poll;

impl Machine<'_> {
    /// Runs `function` to its end, above whatever calls are in progress.
    pub fn call(&mut self, function: FuncId, args: &[u64]) -> Outcome {
        let floor = self.stack.calls.len();
        self.enter(function, args)?;
        loop {
            if let Poll::Ready(outcome) = self.interpret(floor, u64::MAX) {
                return outcome;
            }
        }
    }

    pub fn call_hook(&mut self, hook: Hook, args: &[u64]) -> Outcome {
        let function = self.hook(hook)?;
        self.call(function, args)
    }

    fn hook(&mut self, hook: Hook) -> Result<FuncId, Unwinding> {
        self.program.module.hook(hook).ok_or_else(|| self.refuse(alloc::format!("the module has no hook `{hook}`")))
    }

    pub(super) fn enter(&mut self, function: FuncId, args: &[u64]) -> Result<(), Unwinding> {
        // The hook, and what it calls, may pass the limits.
        let is_too_deep = (self.stack.calls.len() >= MAX_CALL_DEPTH || self.stack.size() >= MAX_CALL_REGISTERS) && {
            let hook = self.hook(Hook::StackOverflow)?;
            !self.stack.calls.iter().rev().any(|call| call.function == hook)
        };
        let function = if is_too_deep { self.hook(Hook::StackOverflow)? } else { function };
        let code = self.program.code(function).ok_or_else(|| self.out_of_memory())?;
        self.stack.push(function, code, args);
        Ok(())
    }

    /// Runs until only `floor` calls are left, and gives the outcome of the last one that ended.
    pub(super) fn interpret(&mut self, floor: usize, mut fuel: u64) -> Poll<Outcome> {
        let mut outcome = Ok(0);
        while self.stack.calls.len() > floor {
            if fuel == 0 {
                return Poll::Pending;
            }
            let Some(ended) = self.advance(&mut fuel) else { continue };
            outcome = ended;
            self.stack.pop();
            while self.stack.calls.len() > floor && !self.take_outcome(&mut outcome) {
                self.stack.pop();
            }
        }
        Poll::Ready(outcome)
    }

    /// Runs the innermost call until it ends, makes a call, or has no fuel left.
    fn advance(&mut self, fuel: &mut u64) -> Option<Outcome> {
        let ((code, mut at), function) = (self.stack.position()?, self.stack.calls.last()?.function);
        let depth = self.stack.calls.len() - 1;
        let threshold = self.native.as_ref().map_or(u64::MAX, |native| native.threshold());
        let block = loop {
            let block = &code.blocks[at];
            // A function that has run long is compiled for good, and a call that has, for once.
            let entry = Some(at).filter(|&at| at == BlockId(0) && self.heat[function] >= threshold);
            if let Some(from) = entry.or(block.loop_entry.filter(|_| self.stack.calls[depth].steps >= threshold)) {
                let (native, registers) = (self.native.clone()?, self.stack.take_registers());
                return Some(native.finish(self, function, &code, from, &registers));
            }
            for step in &block.steps {
                if self.step(step).is_err() {
                    self.passed(step.site);
                    return Some(Err(Unwinding));
                }
            }
            let cost = block.steps.len() as u64 + 1;
            self.heat[function] += cost;
            self.stack.calls[depth].steps += cost;
            *fuel = fuel.saturating_sub(cost);
            let Some(next) = self.stack.follow(block) else { break block };
            at = next;
            if *fuel == 0 {
                self.stack.go(at);
                return None;
            }
        };
        self.stack.go(at);
        self.exit(block)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<(), Unwinding> {
        let value = match step.action {
            Action::Load { ty, place, .. } => self.program.heap.load(ty, self.stack.address(ty, place)),
            Action::Store { ty, place, value } => {
                self.program.heap.store(ty, self.stack.address(ty, place), self.stack[value]);
                0
            }
            Action::Host(ref action) => self.act(action)?,
            ref action => action.evaluate(|reg| self.stack[reg]).unwrap_or_default(),
        };
        if let Some(to) = step.to {
            self.stack[to] = value;
        }
        Ok(())
    }

    fn act(&mut self, action: &HostAction) -> Outcome {
        match *action {
            HostAction::New { class, .. } => self.allocate(class, 0),
            HostAction::BufferLoad { ty, buffer, offset } => {
                Ok(read_scalar(ty, self.touch(self.stack[buffer], self.stack[offset], false)?))
            }
            HostAction::BufferStore { ty, buffer, offset, value } => {
                let value = self.stack[value];
                write_scalar(ty, self.touch(self.stack[buffer], self.stack[offset], true)?, value);
                Ok(0)
            }
            HostAction::Serve { service, ref args } => self.serve(service, &self.stack.read(args)),
        }
    }

    /// The outcome of the innermost call, if this exit ends it.
    fn exit(&mut self, block: &Block) -> Option<Outcome> {
        match &block.exit {
            Exit::Return(values) => return Some(Ok(values.first().map_or(0, |&value| self.stack[value]))),
            Exit::Call { callee, args, .. } => {
                if self.enter(self.stack.callee(*callee), &self.stack.read(args)).is_ok() {
                    return None;
                }
            }
            Exit::Throw { exception, catch } => {
                self.throw(self.stack[*exception], block.site);
                return (!self.enter_handler(*catch)).then_some(Err(Unwinding));
            }
            _ => _ = self.unreachable(),
        }
        self.passed(block.site);
        Some(Err(Unwinding))
    }

    /// Hands the outcome of a call to its caller. `false` if that ends the caller too.
    fn take_outcome(&mut self, outcome: &mut Outcome) -> bool {
        if let Ok(value) = *outcome {
            if self.stack.resume(&[value]) {
                return true;
            }
            *outcome = Err(self.unreachable());
        }
        let Some((code, at)) = self.stack.position() else { return false };
        self.passed(code.blocks[at].site);
        matches!(code.blocks[at].exit, Exit::Call { catch, .. } if self.enter_handler(catch))
    }

    fn enter_handler(&mut self, catch: Option<Catch>) -> bool {
        let Some(catch) = catch else { return false };
        let Some(exception) = self.catch() else { return false };
        self.stack[catch.exception] = exception;
        self.stack.go(catch.block);
        true
    }
}
