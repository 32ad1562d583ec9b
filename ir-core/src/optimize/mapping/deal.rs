//! How the work-items along one axis of a block are dealt to its threads.

use crate::ir::{BinaryOp, Builder, Value};
use alloc::vec::Vec;

/// Each thread takes `runs` runs of `run` neighbours. With 4 threads and 2 runs of 2, thread 1 has 2, 3, 10 and 11:
/// a run can be one wide access, and the runs of a warp lie side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Deal {
    pub(super) threads: u32,
    pub(super) run: u32,
    pub(super) runs: u32,
}

impl Deal {
    pub(super) const SINGLE: Self = Self { threads: 1, run: 1, runs: 1 };

    /// `items` for each of `threads`, in runs of at most `run`.
    pub(super) fn new(threads: u32, items: u32, run: u32) -> Self {
        let run = run.min(items);
        Self { threads, run, runs: items / run }
    }

    pub(super) fn items(self) -> u32 {
        self.run * self.runs
    }

    /// The work-items of the whole block.
    pub(super) fn extent(self) -> u32 {
        self.threads * self.items()
    }

    /// The places within the block of the work-items of the thread at `thread` along this axis.
    pub(super) fn places(self, builder: &mut Builder, thread: Value) -> Vec<Value> {
        let first = builder.binary_by(BinaryOp::Mul, thread, self.run.into());
        let offset = |item: u32| item % self.run + item / self.run * self.threads * self.run;
        (0..self.items()).map(|item| builder.binary_by(BinaryOp::Add, first, offset(item).into())).collect()
    }
}
