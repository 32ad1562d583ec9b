//! Moves a tile between threads through local memory, and reduces it across them.

use super::team::{Registers, Team, View, arithmetic, count, element_of, sum_of_bits, weigh_bits};
use crate::ir::{BinaryOp, Builder, CompareOp, GpuOp, Scalar, ShuffleMode, TileArithmetic, Type, Value, WARP_SIZE};
use crate::optimize::tile::layout::{Bits, LANE_BITS, Layout};
use crate::sort;
use alloc::vec::Vec;

/// The bits of the thread's number that one exchange reduces.
const BITS_PER_EXCHANGE: usize = 3;

impl Team {
    /// The elements of `from` in another layout. A tile that local memory cannot hold goes in several rounds.
    pub(super) fn exchange(&mut self, builder: &mut Builder, from: &Registers, layout: Layout) -> Registers {
        let element = element_of(builder, from.array);
        let route = Route::new(&from.layout, &layout, self.scratch_limit / element.size());
        let scratch = self.scratch(builder, element, route.size);
        let to = Registers::new(builder, "moved", element, layout);
        let unrolled = self.unrolls_over(from.layout.slot_bits().max(to.layout.slot_bits()));
        count(builder, "round", 0..1 << route.rounds.len(), unrolled, |builder, round| {
            self.barrier(builder);
            self.once(builder, &from.layout, |builder| {
                self.each_in_round(builder, &route, &from.layout, round, |builder, slot, address| {
                    let value = builder.load(from.array, slot);
                    builder.store(scratch, address, value);
                });
            });
            self.barrier(builder);
            self.each_in_round(builder, &route, &to.layout, round, |builder, slot, address| {
                let value = builder.load(scratch, address);
                builder.store(to.array, slot, value);
            });
        });
        to
    }

    /// Gives `access` the slot and the address of each of this thread's elements that moves in `round`.
    fn each_in_round(
        &self,
        builder: &mut Builder,
        route: &Route,
        layout: &Layout,
        round: Value,
        access: impl FnOnce(&mut Builder, Value, Value),
    ) {
        let in_round = |bit| route.rounds.iter().position(|&other| other == bit).map(|position| position as u8);
        let moving: Bits = layout.slots.iter().copied().filter(|bit| bit.and_then(in_round).is_none()).collect();
        let moving_slots: Bits = moving.iter().map(|bit| layout.slot_of((*bit)?)).collect();
        let round_slots: Bits = route.rounds.iter().map(|&bit| layout.slot_of(bit)).collect();
        // The bits of the round's number that are not slots choose threads.
        let mask = (0..).zip(&round_slots).filter(|(_, slot)| slot.is_none()).map(|(position, _)| 1 << position).sum();
        let (own, due) = (layout.renamed(in_round).threads, builder.binary_by(BinaryOp::And, round, mask));
        let own = sum_of_bits(builder, &[(self.thread, &own)]);
        let is_due = builder.compare(CompareOp::Eq, own, due);
        builder.when(is_due, |builder| {
            count(builder, "slot", 0..1 << moving.len(), self.unrolls_over(layout.slot_bits()), |builder, number| {
                let slot = sum_of_bits(builder, &[(number, &moving_slots), (round, &round_slots)]);
                let parts = [(self.thread, &layout.threads[..]), (number, &moving)];
                let address = weigh_bits(builder, &parts, |bit| route.weights[usize::from(bit)]);
                access(builder, slot, address);
            });
        });
    }

    /// Combines the elements whose indices differ only in the bits `axis`: first in each thread, then in each warp,
    /// then across warps. The other bits keep their numbers and their threads.
    pub(super) fn reduce(
        &mut self,
        builder: &mut Builder,
        op: TileArithmetic,
        view: &View,
        layout: &Layout,
        axis: core::ops::Range<u8>,
    ) -> Registers {
        let is_reduced = |bit: &Option<u8>| bit.is_some_and(|bit| axis.contains(&bit));
        let mut partial = self.fold(builder, op, view, layout, &is_reduced);
        while partial.layout.threads.iter().any(is_reduced) {
            let mut layout = partial.layout.clone();
            let gathered = layout.threads.iter_mut().filter(|bit| is_reduced(bit)).take(BITS_PER_EXCHANGE);
            layout.slots.extend(gathered.map(core::mem::take));
            let moved = self.exchange(builder, &partial, layout);
            partial = self.fold(builder, op, &moved.view(&moved.layout), &moved.layout, &is_reduced);
        }
        partial
    }

    /// The part of a reduction that needs no local memory.
    fn fold(
        &self,
        builder: &mut Builder,
        op: TileArithmetic,
        view: &View,
        source: &Layout,
        is_reduced: &dyn Fn(&Option<u8>) -> bool,
    ) -> Registers {
        let (folded, kept): (Vec<_>, Vec<_>) = source.slots.iter().partition(|bit| is_reduced(bit));
        let [folded_slots, kept_slots]: [Bits; 2] =
            [&folded, &kept].map(|bits| bits.iter().map(|bit: &Option<u8>| source.slot_of((*bit)?)).collect());
        let mut layout = Layout { slots: kept.into(), threads: source.threads.clone() };
        let lanes = layout.threads.iter_mut().take(if self.has_shuffles { LANE_BITS.into() } else { 0 });
        let distances: Vec<i32> = (0..)
            .zip(lanes)
            .filter(|(_, bit)| is_reduced(bit))
            .map(|(lane, bit)| {
                *bit = None;
                1 << lane
            })
            .collect();
        let partial = Registers::new(builder, "partial", Scalar::Float, layout);
        self.fill(builder, &partial, |builder, slot| {
            let element = |builder: &mut Builder, along| {
                let index = sum_of_bits(builder, &[(slot, &kept_slots), (along, &folded_slots)]);
                view.float_at(builder, index)
            };
            let first = builder.constant(0);
            let mut result = element(builder, first);
            if !folded.is_empty() {
                let running = builder.declare(Some("running"), result);
                count(
                    builder,
                    "along",
                    1..1 << folded.len(),
                    self.unrolls_over(source.slot_bits()),
                    |builder, along| {
                        let (so_far, next) = (builder.read(running), element(builder, along));
                        let combined = arithmetic(builder, op, so_far, next);
                        builder.write(running, combined);
                    },
                );
                result = builder.read(running);
            }
            distances.iter().fold(result, |value, &distance| {
                let lane = builder.constant(distance);
                let other = builder.value(GpuOp::Shuffle { mode: ShuffleMode::Xor, value, lane }, Type::FLOAT);
                arithmetic(builder, op, value, other)
            })
        });
        partial
    }
}

/// Places in local memory at which neither the writing warps nor the reading ones have bank conflicts.
///
/// The bits that tell the writer's lanes apart weigh least, and so choose the bank. Each bit that only the reader's
/// lanes differ in is padded by one bank bit that they would otherwise all share.
struct Route {
    /// The bits of the index that choose an element's round.
    rounds: Vec<u8>,
    /// What each bit of the index adds to the address.
    weights: [u32; 32],
    size: u32,
}

impl Route {
    /// Rounds are told apart by slots if they can be, so that every thread has work in each.
    fn new(writer: &Layout, reader: &Layout, room: u32) -> Self {
        let mut spare: Vec<u8> = writer.threads.iter().chain(&writer.slots).flatten().copied().collect();
        sort::by_key(&mut spare, |&bit| [writer, reader].iter().filter(|side| side.slot_of(bit).is_some()).count());
        let mut route = Self::with_rounds(writer, reader, Vec::new());
        while let Some(bit) = spare.pop().filter(|_| route.size > room) {
            route.rounds.push(bit);
            route = Self::with_rounds(writer, reader, route.rounds);
        }
        route
    }

    fn with_rounds(writer: &Layout, reader: &Layout, rounds: Vec<u8>) -> Self {
        let all = writer.threads.iter().chain(&writer.slots).flatten().copied();
        let order: Vec<u8> = all.filter(|bit| !rounds.contains(bit)).collect();
        let (banks, others) = order.split_at(order.len().min(LANE_BITS.into()));
        let is_read_at_once = |bit: &u8| reader.lanes().contains(&Some(*bit));
        let mut unused_banks = (0..).zip(banks).filter(|(_, bit)| !is_read_at_once(bit)).map(|(bank, _)| 1u32 << bank);
        let (padded, plain): (Vec<u8>, Vec<u8>) = others.iter().partition(|bit| is_read_at_once(bit));
        let (mut weights, mut size) = ([0; 32], 1u32);
        for bit in banks.iter().chain(&plain).chain(&padded) {
            let bank = if padded.contains(bit) { unused_banks.next() } else { None };
            let weight = size + bank.map_or(0, |bank| bank.wrapping_sub(size) % WARP_SIZE);
            weights[usize::from(*bit)] = weight;
            size += weight;
        }
        Self { rounds, weights, size }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimize::tile::shape::Shape;
    use alloc::collections::BTreeSet;

    #[test]
    fn no_warp_meets_a_bank_twice() {
        let blocked = Layout::blocked(14, 8);
        let turned = blocked.renamed(|bit| Some((bit + 7) % 14));
        for writer in [turned, Layout::sums(&Shape::of(&[7, 7]), 8, true)] {
            let reader = writer.coalesced(2, 5);
            let route = Route::new(&writer, &reader, 9000);
            assert_eq!(route.rounds.len(), 1);
            for side in [&writer, &reader] {
                let weight = |lane: u32, (k, bit): (u32, &u8)| (lane >> k & 1) * route.weights[usize::from(*bit)];
                let bank =
                    |lane| (0..).zip(side.lanes().iter().flatten()).map(|bit| weight(lane, bit)).sum::<u32>() % 32;
                assert_eq!(BTreeSet::from_iter((0..32).map(bank)).len(), 32);
            }
        }
    }
}
