//! Passes operands through local memory: the block loads a tile together, and each work-item reads its part there.
//!
//! A loop runs in chunks. The next chunk's tiles are fetched into registers while this one's are used, and the order of
//! each work-item's own operations does not change.

mod tile;
mod transfer;

use super::deal::Deal;
use super::survey::{Access, Survey};
use crate::analysis::Reference;
use crate::ir::{BinaryOp, Builder, CompareOp, Function, GpuOp, Inst, Op, Region, Scalar, Space, Value};
use crate::optimize::counted::{Counted, count, request_unrolling};
use crate::optimize::rewrite::rewrite_region;
use crate::optimize::unit::Remarks;
use alloc::format;
use alloc::vec::Vec;
use tile::Tile;
use transfer::Transfer;

/// A chunk up to this many ops is left to the target's compiler to unroll.
const MAX_UNROLLED_CHUNK: usize = 16384;

pub(super) struct Staging {
    pub(super) purpose: Purpose,
    /// The iterations in a chunk.
    pub(super) depth: u32,
    /// Positions in [`Survey::accesses`].
    pub(super) accesses: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Many work-items load each element.
    Reuse,
    /// Each work-item loads or stores a row of its own.
    Rows,
    /// Outside any loop, a load runs across the warp.
    Crossing,
}

/// The threads that fill the tiles.
pub(super) struct Block {
    pub(super) thread: Value,
    pub(super) threads: u32,
    pub(super) deals: [Deal; 3],
    /// The global id of its first work-item.
    pub(super) origins: [Value; 3],
    /// Each origin is a multiple of the first number, plus the second.
    pub(super) alignments: [(i64, i64); 3],
    /// The atoms of the global ids in the survey's addresses.
    pub(super) ids: [Option<Value>; 3],
}

impl Staging {
    pub(super) fn local_bytes(&self, survey: &Survey, deals: [Deal; 3]) -> u64 {
        let mut pool = Pool::default();
        for access in self.accesses.iter().map(|&at| &survey.accesses[at]) {
            pool.claim(&self.tiles(survey, deals, access.counted().map(|counted| counted.index)), self.copies());
        }
        pool.arrays.iter().map(|array| u64::from(array.0.size()) * u64::from(array.1)).sum()
    }

    /// With two copies of a tile, one can be filled while stragglers read the other, which saves a barrier.
    fn copies(&self) -> u32 {
        if self.purpose == Purpose::Reuse { 2 } else { 1 }
    }

    /// The tiles of the loop with this index, or of the code outside loops.
    fn tiles<'s>(&self, survey: &'s Survey, deals: [Deal; 3], index: Option<Value>) -> Vec<Tile<'s>> {
        let mut tiles: Vec<Tile> = Vec::new();
        let here = |access: &&Access| access.counted().map(|counted| counted.index) == index;
        for access in self.accesses.iter().map(|&at| &survey.accesses[at]).filter(here) {
            match tiles.iter_mut().find(|tile| tile.serves(&access.reference)) {
                Some(tile) => tile.is_stored |= access.reference.is_store,
                None => tiles.extend(Tile::new(access, self, deals)),
            }
        }
        tiles
    }
}

/// The local arrays, which one loop hands on to the next.
#[derive(Default)]
struct Pool {
    arrays: Vec<(Scalar, u32)>,
}

impl Pool {
    /// A different array for each tile.
    fn claim(&mut self, tiles: &[Tile], copies: u32) -> Vec<usize> {
        let mut claimed = Vec::new();
        for tile in tiles {
            let wanted = (tile.element, tile.length() * copies);
            let free = (0..self.arrays.len()).find(|at| self.arrays[*at] == wanted && !claimed.contains(at));
            claimed.push(free.unwrap_or_else(|| {
                self.arrays.push(wanted);
                self.arrays.len() - 1
            }));
        }
        claimed
    }
}

/// `body` is the surveyed code. In the result, a local id is a work-item's place in its block.
pub(super) fn stage(
    function: &mut Function,
    body: &mut Region,
    staging: &Staging,
    block: &Block,
    survey: &Survey,
    remarks: &mut Remarks,
) {
    let mut stager =
        Stager { staging, block, survey, pool: Pool::default(), arrays: Vec::new(), allocations: Vec::new() };
    for access in staging.accesses.iter().map(|&at| &survey.accesses[at]) {
        let reason = match staging.purpose {
            Purpose::Reuse => {
                format!("so that a block loads each element once, {} iterations at a time", staging.depth)
            }
            Purpose::Rows => {
                format!("so that a warp moves neighbouring elements, {} iterations at a time", staging.depth)
            }
            Purpose::Crossing => "so that a warp loads neighbouring elements".into(),
        };
        remarks.applied(access.span, format!("passes through local memory, {reason}"));
    }
    if staging.purpose == Purpose::Crossing {
        stager.top_level(function, body);
    } else {
        rewrite_region(function, body, &mut |builder, inst| stager.inst(builder, inst));
    }
    body.insts.splice(0..0, stager.allocations);
}

struct Stager<'a> {
    staging: &'a Staging,
    block: &'a Block,
    survey: &'a Survey<'a>,
    pool: Pool,
    arrays: Vec<Value>,
    allocations: Vec<Inst>,
}

impl<'a> Stager<'a> {
    fn transfers(&mut self, builder: &mut Builder, counted: Option<Counted>) -> Vec<Transfer<'a>> {
        let tiles = self.staging.tiles(self.survey, self.block.deals, counted.map(|counted| counted.index));
        let claimed = self.pool.claim(&tiles, self.staging.copies());
        let mut allocations = builder.region(|builder| {
            for &(element, length) in &self.pool.arrays[self.arrays.len()..] {
                let array = builder.alloc(Space::Local, element, length);
                self.arrays.push(builder.named("tile", array));
            }
        });
        self.allocations.append(&mut allocations.insts);
        let transfer = |(tile, at): (Tile<'a>, usize)| Transfer {
            tile,
            array: self.arrays[at],
            block: self.block,
            numbers: &self.survey.numbers,
            counted,
        };
        tiles.into_iter().zip(claimed).map(transfer).collect()
    }

    fn top_level(&mut self, function: &mut Function, body: &mut Region) {
        let mut builder = Builder::new(function, function.span.into());
        let transfers = self.transfers(&mut builder, None);
        for inst in core::mem::take(&mut body.insts) {
            builder.loc = inst.loc;
            let reference = Reference::of(builder.function, &self.survey.numbers, &inst);
            if let Some(transfer) =
                transfers.iter().find(|transfer| reference.as_ref().is_some_and(|own| transfer.tile.serves(own)))
            {
                let zero = builder.constant(0);
                let fetched = transfer.fetch(&mut builder, zero, 0);
                transfer.fill(&mut builder, zero, &fetched, 0);
                builder.barrier();
                redirect(&mut builder, inst, transfer, zero, zero);
            } else {
                builder.insts.push(inst);
            }
        }
        *body = builder.finish();
    }

    fn inst(&mut self, builder: &mut Builder, inst: Inst) {
        let Some((counted, body)) = Counted::of(&inst, &self.survey.numbers) else { return builder.insts.push(inst) };
        let transfers = self.transfers(builder, Some(counted));
        let Some(first) = transfers.first() else { return builder.insts.push(inst) };
        let depth = i64::from(self.staging.depth);
        let head = first.trips_to_alignment().min(counted.trips - depth);
        let chunks = (counted.trips - head) / depth;
        counted.build_part(builder, body, 0..head);
        self.chunks(builder, counted, body, &transfers, head, chunks);
        counted.build_part(builder, body, head + chunks * depth..counted.trips);
    }

    /// Appends `chunks` chunks of the loop, from the iteration `head` on.
    fn chunks(
        &self,
        builder: &mut Builder,
        counted: Counted,
        body: &Region,
        transfers: &[Transfer],
        head: i64,
        chunks: i64,
    ) {
        let depth = i64::from(self.staging.depth);
        // Other threads are about to fetch what this one may have written.
        if self.survey.must_run_once {
            builder.barrier();
        }
        let start = builder.constant(head as i32);
        let loaded = || transfers.iter().filter(|transfer| transfer.tile.is_loaded);
        let held: Vec<Vec<_>> = loaded()
            .map(|transfer| {
                transfer
                    .fetch(builder, start, head)
                    .into_iter()
                    .map(|value| builder.declare(Some("next"), value))
                    .collect()
            })
            .collect();
        count(builder, "chunk", 0..chunks, |builder, chunk| {
            let copy = builder.binary_by(BinaryOp::And, chunk, i64::from(self.staging.copies()) - 1);
            let first = super::ids::scale_and_add(builder, chunk, depth as u32, start);
            for (transfer, vars) in loaded().zip(&held) {
                let values: Vec<_> = vars.iter().map(|&var| builder.read(var)).collect();
                transfer.fill(builder, copy, &values, head);
            }
            builder.barrier();
            let has_next = builder.compare_to(CompareOp::Lt, chunk, chunks - 1);
            builder.when(has_next, |builder| {
                let next = builder.binary_by(BinaryOp::Add, first, depth);
                for (transfer, vars) in loaded().zip(&held) {
                    transfer
                        .fetch(builder, next, head)
                        .into_iter()
                        .zip(vars)
                        .for_each(|(value, &var)| builder.write(var, value));
                }
            });
            count(builder, "step", 0..depth, |builder, step| {
                let staged = builder.region(|builder| self.read_tiles(builder, body, transfers, copy, step));
                let trip = builder.binary(BinaryOp::Add, first, step);
                counted.build_trip(builder, &staged, trip);
            });
            let items: u32 = self.block.deals.iter().map(|deal| deal.items()).product();
            request_unrolling(builder, body.size() * (items * self.staging.depth) as usize <= MAX_UNROLLED_CHUNK);
            if self.staging.copies() == 1 {
                builder.barrier();
            }
            transfers
                .iter()
                .filter(|transfer| transfer.tile.is_stored)
                .for_each(|transfer| transfer.write_back(builder, first, head));
        });
        builder.barrier();
    }

    /// Appends `body`, with its staged accesses sent to the tiles.
    fn read_tiles(&self, builder: &mut Builder, body: &Region, transfers: &[Transfer], copy: Value, step: Value) {
        for inst in body.insts.iter().cloned() {
            let reference = Reference::of(builder.function, &self.survey.numbers, &inst);
            match transfers.iter().find(|transfer| reference.as_ref().is_some_and(|own| transfer.tile.serves(own))) {
                Some(transfer) => redirect(builder, inst, transfer, copy, step),
                None => builder.insts.push(inst),
            }
        }
    }
}

fn redirect(builder: &mut Builder, mut inst: Inst, transfer: &Transfer, copy: Value, step: Value) {
    if let Op::Gpu(GpuOp::Load { base, index, .. } | GpuOp::Store { base, index, .. }) = &mut inst.op {
        (*base, *index) = (transfer.array, transfer.own_place(builder, copy, step));
    }
    builder.insts.push(inst);
}
