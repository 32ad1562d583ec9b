//! Shares one work-item among neighbouring threads of a warp, its *lanes*, which take the iterations of its loops in turn.
//!
//! Lanes load neighbouring elements, and a short row stays in their registers from one loop to the next. What a loop
//! carries is still computed in Java's order, unless [the order cannot show](carried).

mod carried;
mod rounds;

use super::spread::{Iteration, Loop};
use crate::analysis::{
    Address, Numbers, Reference, changes_memory, defined_in_loops, has_other_effects, is_check, is_loop,
};
use crate::ir::{BinaryOp, Builder, CompareOp, FloatMode, Function, Region, Type, Value};
use crate::optimize::counted::Counted;
use crate::optimize::unit::Remarks;
use alloc::format;
use alloc::vec::Vec;
use carried::Carried;

pub(super) use rounds::MAX_HELD;

/// A shorter loop leaves its lanes too little to do.
const MIN_TRIPS: i64 = 8;

/// Each shared loop is unrolled in part, so more would make too much code.
const MAX_LOOPS: usize = 8;

/// The loops of a kernel's body that lanes could share.
#[derive(Clone)]
pub(super) struct Shareable {
    pub(super) loops: Vec<SharedLoop>,
    /// The places in the body of loads that only the first lane may make, since it stores that element too.
    first_lanes_loads: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct SharedLoop {
    /// Its place in the body.
    position: usize,
    pub(super) index: Value,
    /// The values that the index takes.
    pub(super) range: core::ops::Range<i64>,
    carried: Carried,
}

#[derive(Clone)]
pub(super) struct Sharing {
    pub(super) shareable: Shareable,
    /// The threads of one work-item.
    pub(super) lanes: u32,
    /// The neighbouring iterations that a lane takes at a time.
    pub(super) run: u32,
    /// Its iterations in one round of a long loop, whose loads are under way together.
    pub(super) round: u32,
}

impl Shareable {
    pub(super) fn of(function: &Function, numbers: &Numbers, float: FloatMode) -> Option<Self> {
        let body = function.nested();
        let shared = |(position, inst)| {
            let (counted, body) = Counted::of(inst, numbers)?;
            let start = numbers.integer_value(counted.start).filter(|start| (start.abs() + counted.trips) < 1 << 30)?;
            // Checks stay in Java's order, so that a fault is the one that it would meet first.
            let is_plain = !body.any(&mut |inner| is_loop(inner) || is_check(inner));
            let suits = counted.step == 1 && counted.trips >= MIN_TRIPS && function.type_of(counted.index) == Type::INT;
            let carried = (suits && is_plain).then(|| Carried::of(function, body, float))??;
            Some(SharedLoop { position, index: counted.index, range: start..start + counted.trips, carried })
        };
        let loops: Vec<_> = body.insts.iter().enumerate().filter_map(shared).take(MAX_LOOPS).collect();
        let first_lanes_loads = loads_of_first_stores(function, numbers, &loops);
        let shareable = Self { loops, first_lanes_loads };
        (!has_other_effects(body) && shareable.keeps_memory_apart(function, numbers)?).then_some(shareable)
    }

    /// Whether no lane needs what another stored. Lanes repeat the code between the loops, and one runs what follows.
    fn keeps_memory_apart(&self, function: &Function, numbers: &Numbers) -> Option<bool> {
        let (shared, tail) = function.nested().insts.split_at(self.loops.last()?.position + 1);
        let is_shared = |position| {
            self.loops.iter().any(|found| found.position == position) || self.first_lanes_loads.contains(&position)
        };
        let between = || (0..shared.len()).filter(|&position| !is_shared(position)).map(|position| &shared[position]);
        let references = |inst| Reference::within(function, numbers, inst);
        let loops: Vec<_> =
            self.loops.iter().filter_map(|found| Loop::of(function, numbers, &shared[found.position])).collect();
        let parts: [Vec<_>; 3] = [
            between().flat_map(references).collect(),
            loops.iter().flat_map(|found| found.references.clone()).collect(),
            tail.iter().flat_map(references).collect(),
        ];
        let clash = |(one, other): (usize, usize)| {
            parts[one].iter().any(|a| parts[other].iter().any(|b| (a.is_store || b.is_store) && a.may_share_root(b)))
        };
        let first = self.loops.iter().map(|found| found.range.start).min()?;
        let trips = (self.loops.iter().map(|found| found.range.end).max()? - first).into();
        let iteration = Iteration { step: 1, trips, in_loops: defined_in_loops(function), numbers };
        Some(
            !between().any(changes_memory)
                && ![(0, 1), (0, 2), (1, 2)].into_iter().any(clash)
                && iteration.owns_what_it_writes(&loops),
        )
    }

    /// The ops of an iteration that must run in Java's order, in the loop with the most.
    pub(super) fn ordered_size(&self) -> usize {
        self.loops.iter().map(|found| found.carried.ordered_size()).max().unwrap_or(0)
    }
}

/// The places in the body of loads from where a loop stores at the index 0.
fn loads_of_first_stores(function: &Function, numbers: &Numbers, loops: &[SharedLoop]) -> Vec<usize> {
    let insts = &function.nested().insts;
    let mut firsts = Vec::new();
    for shared in loops.iter().filter(|shared| shared.range.contains(&0)) {
        for store in
            Reference::within(function, numbers, &insts[shared.position]).into_iter().filter(|store| store.is_store)
        {
            let first = store
                .address
                .map(|place| Address { bytes: place.bytes.filtered(|atom, _| atom != shared.index), ..place });
            firsts.extend(first.map(|first| (Some(first), store.ty)));
        }
    }
    let is_first =
        |load: Reference| !load.is_store && load.ty.scalar().is_some() && firsts.contains(&(load.address, load.ty));
    (0..insts.len())
        .filter(|&position| Reference::of(function, numbers, &insts[position]).is_some_and(is_first))
        .collect()
}

/// `body` is the code that was found shareable, and `thread` counts the lanes of all of a block's work-items. Lanes that
/// only fill up a warp repeat another work-item's loops, and `is_needed` keeps them from what follows.
pub(super) fn share(
    builder: &mut Builder,
    body: &mut Region,
    sharing: &Sharing,
    thread: Value,
    is_needed: Value,
    remarks: &mut Remarks,
) {
    *body = builder.region(|builder| {
        let lanes = rounds::Lanes::new(builder, sharing, thread);
        let mut insts = core::mem::take(&mut body.insts);
        let mut tail = insts.split_off(sharing.shareable.loops.last().map_or(0, |last| last.position + 1));
        for (position, inst) in insts.into_iter().enumerate() {
            builder.loc = inst.loc;
            if sharing.shareable.first_lanes_loads.contains(&position) {
                lanes.build_in_first_lane(builder, inst);
                continue;
            }
            let Some(shared) = sharing.shareable.loops.iter().find(|shared| shared.position == position) else {
                builder.insts.push(inst);
                continue;
            };
            let (count, manner) = (sharing.lanes, shared.carried.describe());
            remarks.applied(inst.loc.span, format!("its iterations are shared among {count} threads{manner}"));
            lanes.build_loop(builder, shared, inst.op.regions()[0]);
        }
        let is_first = builder.compare_to(CompareOp::Eq, lanes.own, 0);
        let finishes = builder.binary(BinaryOp::And, is_first, is_needed);
        builder.when(finishes, |builder| builder.insts.append(&mut tail));
    });
}
