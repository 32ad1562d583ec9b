//! The code of a loop that lanes share.
//!
//! A *chunk* is one run of iterations for each lane, and starts at a multiple of its length, so an index belongs to the
//! same lane in every loop. A *round* is several chunks whose loads are all made first.

use super::carried::{Carried, Reduction};
use super::{SharedLoop, Sharing};
use crate::ir::{
    BinaryOp, Builder, CompareOp, CoreOp, GpuOp, Inst, Region, Renaming, ShuffleMode, Value, Var, WARP_SIZE,
};
use crate::optimize::counted::count;
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::mapping::mask::mask;
use alloc::vec::Vec;
use core::ops::Range;

/// A loop with at most this many iterations for each lane is one round, so that later loops can reuse its loads.
pub(crate) const MAX_HELD: i64 = 64;

/// The most ops in a round.
const MAX_ROUND_SIZE: i64 = 2048;

pub(super) struct Lanes {
    count: u32,
    run: u32,
    round: u32,
    /// The thread's number among the lanes of its work-item, and the first of those in the warp.
    pub(super) own: Value,
    first: Value,
}

/// Neighbouring iterations of one lane, whose unordered parts have been built.
struct Begun {
    renamings: Vec<Renaming>,
    /// Whether the loop has them.
    exists: Value,
}

impl Lanes {
    pub(super) fn new(builder: &mut Builder, sharing: &Sharing, thread: Value) -> Self {
        let own = builder.binary_by(BinaryOp::Rem, thread, sharing.lanes.into());
        let first = builder.binary_by(BinaryOp::And, thread, (WARP_SIZE - sharing.lanes).into());
        Self { count: sharing.lanes, run: sharing.run, round: sharing.round, own: builder.named("lane", own), first }
    }

    fn chunk_length(&self) -> i64 {
        (self.count * self.run).into()
    }

    /// Appends a load that the first lane makes for all.
    pub(super) fn build_in_first_lane(&self, builder: &mut Builder, load: Inst) {
        let (mut renaming, is_first) = (Renaming::default(), builder.compare_to(CompareOp::Eq, self.own, 0));
        let mut copy = Region::from(Vec::from([renaming.copy(&load, builder.function)]));
        mask(builder, &mut copy, is_first, &|_, _| true);
        builder.insts.append(&mut copy.insts);
        if let Some(value) = load.result.map(|result| renaming.value(result)) {
            builder
                .insts
                .push(Inst { op: GpuOp::Shuffle { mode: ShuffleMode::From, value, lane: self.first }.into(), ..load });
        }
    }

    pub(super) fn build_loop(&self, builder: &mut Builder, shared: &SharedLoop, body: &Region) {
        let reductions = if let Carried::Reduced(reductions) = &shared.carried { &reductions[..] } else { &[] };
        reductions.iter().for_each(|&(var, reduction)| self.begin_reduction(builder, var, reduction));
        let (length, run) = (self.chunk_length(), i64::from(self.run));
        let chunks = shared.range.start.div_euclid(length)..(shared.range.end - 1).div_euclid(length) + 1;
        let affordable = MAX_ROUND_SIZE / (body.size().max(1) as i64);
        let zero = builder.constant(0);
        if (chunks.end - chunks.start) * run <= MAX_HELD.min(affordable) {
            self.round(builder, shared, body, zero, chunks);
        } else {
            let each = (i64::from(self.round).min(affordable) / run).max(1);
            let whole = (shared.range.start + length - 1).div_euclid(length);
            let rounds = (shared.range.end.div_euclid(length) - whole).max(0) / each;
            self.round(builder, shared, body, zero, chunks.start..whole);
            count(builder, "round", 0..rounds, |builder, round| {
                let moved = builder.binary_by(BinaryOp::Mul, round, each * length);
                self.round(builder, shared, body, moved, whole..whole + each);
            });
            self.round(builder, shared, body, zero, whole + rounds * each..chunks.end);
        }
        reductions.iter().for_each(|&(var, reduction)| self.end_reduction(builder, var, reduction));
    }

    /// Appends `chunks`, with `moved` added to their indices.
    fn round(&self, builder: &mut Builder, shared: &SharedLoop, body: &Region, moved: Value, chunks: Range<i64>) {
        let start = scale_and_add(builder, self.own, self.run, moved);
        let run = i64::from(self.run);
        let mut begin_chunk = |chunk: i64| {
            let (first, range) = (chunk * self.chunk_length(), &shared.range);
            let ends_within = |end: i64| first < end && end < first + self.chunk_length();
            let splits_a_run = [range.start, range.end].into_iter().any(|end| ends_within(end) && end % run != 0);
            let together = if splits_a_run { 1 } else { run };
            let begin = |offset| {
                let index = builder.binary_by(BinaryOp::Add, start, first + offset);
                let from = ends_within(range.start).then(|| builder.compare_to(CompareOp::Ge, index, range.start));
                let to = ends_within(range.end).then(|| builder.compare_to(CompareOp::Lt, index, range.end));
                let always = builder.constant(true);
                let exists =
                    from.into_iter().chain(to).fold(always, |all, test| builder.binary(BinaryOp::And, all, test));
                begin_iterations(builder, shared, body, index, together, exists)
            };
            (0..run).step_by(together as usize).map(begin).collect::<Vec<_>>()
        };
        let begun: Vec<_> = chunks.map(&mut begin_chunk).collect();
        if let Carried::Ordered { vars, ordered, .. } = &shared.carried {
            begun.into_iter().for_each(|chunk| self.take_turns(builder, ordered, vars, chunk));
        }
    }

    /// In each turn every lane goes on from the variables with its own run, and all keep the result of the one whose turn it is.
    fn take_turns(&self, builder: &mut Builder, ordered: &Region, vars: &[Var], chunk: Vec<Begun>) {
        count(builder, "turn", 0..self.count.into(), |builder, turn| {
            for Begun { renamings, exists } in chunk {
                builder.when(exists, |builder| {
                    renamings.into_iter().for_each(|mut renaming| append(builder, ordered, &mut renaming))
                });
            }
            let lane = builder.binary(BinaryOp::Add, self.first, turn);
            for &var in vars {
                let value = builder.read(var);
                let kept =
                    builder.value(GpuOp::Shuffle { mode: ShuffleMode::From, value, lane }, builder.type_of(value));
                builder.write(var, kept);
            }
        });
    }

    fn begin_reduction(&self, builder: &mut Builder, var: Var, reduction: Reduction) {
        if let Some(identity) = builder.function.vars[var].ty.scalar().and_then(|ty| reduction.identity(ty)) {
            let is_first = builder.compare_to(CompareOp::Eq, self.own, 0);
            let (value, identity) = (builder.read(var), builder.constant(identity));
            let start = builder.select(is_first, value, identity);
            builder.write(var, start);
        }
    }

    fn end_reduction(&self, builder: &mut Builder, var: Var, reduction: Reduction) {
        let mut value = builder.read(var);
        for bit in 0..self.count.ilog2() {
            let lane = builder.constant(1 << bit);
            let other = builder.value(GpuOp::Shuffle { mode: ShuffleMode::Xor, value, lane }, builder.type_of(value));
            value = reduction.apply(builder, value, other);
        }
        builder.write(var, value);
    }
}

/// Appends the unordered parts of `count` iterations from `index` on. Variables bring out what the ordered parts need.
fn begin_iterations(
    builder: &mut Builder,
    shared: &SharedLoop,
    body: &Region,
    index: Value,
    count: i64,
    exists: Value,
) -> Begun {
    let (unordered, inputs) = match &shared.carried {
        Carried::Ordered { unordered, inputs, .. } => (unordered, &inputs[..]),
        Carried::Reduced(_) => (body, &[][..]),
    };
    let mut kept = Vec::new();
    let then = builder.region(|builder| {
        for offset in 0..count {
            let mut renaming = Renaming::default();
            renaming.bind(shared.index, builder.binary_by(BinaryOp::Add, index, offset));
            append(builder, unordered, &mut renaming);
            for &input in inputs {
                let var = builder.function.new_var(None, builder.type_of(input));
                builder.write(var, renaming.value(input));
                kept.push(var);
            }
        }
    });
    for &var in &kept {
        let init = Some(builder.zero(builder.function.vars[var].ty));
        builder.effect(CoreOp::Declare { var, init });
    }
    builder.effect(CoreOp::If { test: exists, then, otherwise: Region::default() });
    let (mut kept, mut renamings) = (kept.into_iter(), Vec::new());
    for offset in 0..count {
        let mut renaming = Renaming::default();
        renaming.bind(shared.index, builder.binary_by(BinaryOp::Add, index, offset));
        inputs.iter().zip(&mut kept).for_each(|(&input, var)| renaming.bind(input, builder.read(var)));
        renamings.push(renaming);
    }
    Begun { renamings, exists }
}

fn append(builder: &mut Builder, part: &Region, renaming: &mut Renaming) {
    let mut copy = renaming.copy_region(part, None, builder.function);
    builder.insts.append(&mut copy.insts);
}
