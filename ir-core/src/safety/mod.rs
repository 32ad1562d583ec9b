//! Faults and printing on a real device.
//!
//! A work-item that fails a check records the fault in the report buffer and stops. Its group stops at the
//! next barrier, so that nobody waits for it or reads what it never wrote. This module decides what a kernel needs for
//! that, and `emit` prints it.

pub(crate) mod report;

pub use report::{Printed, RecordedFault, Report, ReportLayout, Site, SiteKind};

use crate::analysis::{is_barrier, is_check, is_loop};
use crate::ir::{Check, CoreOp, Function, GpuOp, Inst, Module, Op, Region, Scalar};

/// How a kernel's barriers are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barriers {
    /// The whole group reaches each one, whatever happens.
    Plain,
    /// The whole group reaches each one, unless a work-item has faulted.
    Counted,
    /// Work-items may be at different ones, of `count`.
    Compared { count: u32 },
}

impl Barriers {
    pub(crate) fn of(body: &Region) -> Self {
        let (mut count, mut any_checked) = (0, false);
        body.walk(&mut |inst| {
            if let Op::Gpu(GpuOp::Barrier { checked }) = inst.op {
                count += 1;
                any_checked |= checked;
            }
        });
        match () {
            () if any_checked => Self::Compared { count },
            () if count > 0 && faults_before_barrier(body, &mut false) => Self::Counted,
            () => Self::Plain,
        }
    }
}

/// Whether a loop's body has barriers, and yet may go round without one.
pub(crate) fn may_miss_its_barriers(body: &Region) -> bool {
    let mut continues = |inst: &Inst| matches!(inst.op, Op::Core(CoreOp::Continue { .. }));
    let first = body.insts.iter().find(|inst| is_barrier(inst) || inst.any(&mut continues));
    body.any(&mut is_barrier) && !first.is_some_and(is_barrier)
}

/// Whether more than the counts of counted loops decides which barriers a group reaches.
pub(crate) fn has_conditional_barriers(body: &Region) -> bool {
    let mut jumps = |inst: &Inst| matches!(inst.op, Op::Core(CoreOp::Break { .. } | CoreOp::Continue { .. }));
    body.any(&mut |inst| {
        !is_barrier(inst)
            && inst.any(&mut is_barrier)
            && (!matches!(inst.op, Op::Core(CoreOp::For { .. })) || inst.any(&mut jumps))
    })
}

/// Whether a barrier can follow a check. `has_checked` says that one came before the region, in the order of the text.
fn faults_before_barrier(region: &Region, has_checked: &mut bool) -> bool {
    region.insts.iter().any(|inst| {
        *has_checked |= is_check(inst) || is_loop(inst) && inst.any(&mut is_check);
        *has_checked && is_barrier(inst)
            || inst.op.regions().into_iter().any(|inner| faults_before_barrier(inner, has_checked))
    })
}

impl Site {
    /// The site of a check, a print or a barrier.
    pub(crate) fn of(module: &Module, function: &Function, inst: &Inst) -> Self {
        let kind = match &inst.op {
            Op::Gpu(GpuOp::Check { check: Check::Index { .. }, .. }) => SiteKind::Index,
            Op::Gpu(GpuOp::Check { check: Check::Divisor, .. }) => SiteKind::Divisor,
            Op::Gpu(GpuOp::Check { check: Check::NotNull, .. }) => SiteKind::Null,
            Op::Gpu(GpuOp::Print { format, args }) => {
                let args = args.iter().map(|&arg| function.type_of(arg).scalar().unwrap_or(Scalar::Long));
                SiteKind::Print { format: format.clone(), args: args.collect() }
            }
            _ => SiteKind::Barrier,
        };
        let calls = module.call_chain(inst.loc).map(|call| (call.callee.clone(), call.at.span));
        Self { kind, span: inst.loc.span, calls: calls.collect() }
    }
}
