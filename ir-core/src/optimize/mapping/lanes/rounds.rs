//! The code of a loop that lanes share.
//!
//! A *chunk* is one run of iterations for each lane, and starts at a multiple of its length, so an index belongs to the
//! same lane in every loop. A *round* is several chunks whose loads are all made first.

use super::carried::{Carried, Reduction};
use super::{SharedLoop, Sharing};
use crate::ir::{
    BinaryOp, Builder, CompareOp, CoreOp, GpuOp, Inst, Op, Region, Renaming, ShuffleMode, Value, Var, WARP_SIZE,
};
use crate::optimize::counted::count;
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::mapping::mask::{is_access, mask};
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

/// An iteration whose unordered part has been built.
struct Begun {
    renaming: Renaming,
    /// Whether the loop has this iteration, where that is in doubt.
    exists: Option<Value>,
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
        let mut begin_chunk = |chunk: i64| {
            let first = chunk * self.chunk_length();
            let is_whole = shared.range.start <= first && first + self.chunk_length() <= shared.range.end;
            let begin = |offset| {
                let index = builder.binary_by(BinaryOp::Add, start, first + i64::from(offset));
                begin_iteration(builder, shared, body, index, is_whole)
            };
            (0..self.run).map(begin).collect::<Vec<_>>()
        };
        let begun: Vec<_> = chunks.map(&mut begin_chunk).collect();
        if let Carried::Ordered { vars, is_ordered, .. } = &shared.carried {
            let ordered: Vec<_> = body.insts.iter().zip(is_ordered).filter(|part| *part.1).map(|part| part.0).collect();
            begun.into_iter().for_each(|chunk| self.take_turns(builder, &ordered, vars, chunk));
        }
    }

    /// In each turn every lane goes on from the variables with its own run, and all keep the result of the one whose turn it is.
    fn take_turns(&self, builder: &mut Builder, ordered: &[&Inst], vars: &[Var], chunk: Vec<Begun>) {
        count(builder, "turn", 0..self.count.into(), |builder, turn| {
            for Begun { mut renaming, exists } in chunk {
                let exists = exists.unwrap_or_else(|| builder.constant(true));
                builder.when(exists, |builder| {
                    builder.insts = ordered.iter().map(|inst| renaming.copy(inst, builder.function)).collect();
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

/// Appends the unordered part of the iteration `index`.
fn begin_iteration(builder: &mut Builder, shared: &SharedLoop, body: &Region, index: Value, is_sure: bool) -> Begun {
    let mut renaming = Renaming::default();
    renaming.bind(shared.index, index);
    let is_unordered =
        |&position: &usize| !matches!(&shared.carried, Carried::Ordered { is_ordered, .. } if is_ordered[position]);
    let unordered = (0..body.insts.len())
        .filter(is_unordered)
        .map(|position| renaming.copy(&body.insts[position], builder.function));
    let mut part = Region::from(unordered.collect::<Vec<_>>());
    let exists = (!is_sure).then(|| {
        let from = builder.compare_to(CompareOp::Ge, index, shared.range.start);
        let to = builder.compare_to(CompareOp::Lt, index, shared.range.end);
        builder.binary(BinaryOp::And, from, to)
    });
    if let Some(exists) = exists {
        mask(builder, &mut part, exists, &|_, inst| {
            is_access(inst) || matches!(inst.op, Op::Core(CoreOp::Write { .. }))
        });
    }
    builder.insts.append(&mut part.insts);
    Begun { renaming, exists }
}
