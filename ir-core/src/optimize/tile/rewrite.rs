//! The walk that every step of the lowering shares: each instruction is replaced by whatever the step builds for it.

use crate::diagnostic::Diagnostic;
use crate::ir::{Builder, CoreOp, Function, Inst, Loc, Region, Value};
use core::mem;

pub(super) type Outcome<T = ()> = Result<T, Diagnostic>;

pub(super) trait Rewrite {
    /// Appends what takes the place of `inst`.
    fn inst(&mut self, builder: &mut Builder, inst: Inst) -> Outcome;

    fn run(&mut self, function: &mut Function) -> Outcome {
        let mut outcome = Ok(());
        function.edit_body(|function, body| outcome = self.region(&mut Builder::new(function, Loc::default()), body));
        outcome
    }

    fn region(&mut self, builder: &mut Builder, region: &mut Region) -> Outcome {
        let outer = mem::take(&mut builder.insts);
        for inst in mem::take(&mut region.insts) {
            builder.loc = inst.loc;
            self.inst(builder, inst)?;
        }
        region.insts = mem::replace(&mut builder.insts, outer);
        Ok(())
    }

    /// Appends `inst` itself, with its regions rewritten.
    fn keep(&mut self, builder: &mut Builder, mut inst: Inst) -> Outcome {
        for region in inst.op.regions_mut() {
            self.region(builder, region)?;
        }
        builder.loc = inst.loc;
        builder.insts.push(inst);
        Ok(())
    }
}

/// Defines `result` anew as a copy of `value`, which leaves its uses and what is known of them as they are.
pub(super) fn define_as(builder: &mut Builder, result: Value, value: Value) {
    let op = CoreOp::Select { test: builder.constant(true), then: value, otherwise: value };
    builder.insts.push(Inst { result: Some(result), op: op.into(), loc: builder.loc });
}

/// An error at the instruction that is being rewritten.
pub(super) fn error(builder: &Builder, message: impl Into<alloc::string::String>) -> Diagnostic {
    Diagnostic::error(builder.loc.span, message)
}
