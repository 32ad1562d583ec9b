//! Moves a tile between threads through local memory, and reduces it across them.

use super::team::{Registers, Team, View, arithmetic, count, element_of, sum_of_bits};
use crate::ir::{BinaryOp, Builder, CompareOp, GpuOp, Scalar, ShuffleMode, TileArithmetic, Type, Value};
use crate::optimize::tile::layout::{Bits, LANE_BITS, Layout};
use alloc::vec::Vec;

/// The bits of the thread's number that one exchange reduces.
const BITS_PER_EXCHANGE: usize = 3;

impl Team {
    /// The elements of `from` in another layout. A tile that local memory cannot hold goes in several rounds.
    pub(super) fn exchange(&mut self, builder: &mut Builder, from: &Registers, layout: Layout) -> Registers {
        let element = element_of(builder, from.array);
        let addresses = Addresses::new(&from.layout, &layout);
        let total_bits = addresses.order.len() as u8;
        let round_bits = total_bits.min((self.scratch_limit / element.size()).max(1).ilog2() as u8);
        let scratch = self.scratch(builder, element, 1 << round_bits);
        let to = Registers::new(builder, "moved", element, layout);
        count(builder, "round", 0..1 << (total_bits - round_bits), false, |builder, round| {
            let each = |builder: &mut Builder, layout: &Layout, access: &dyn Fn(&mut Builder, Value, Value)| {
                self.repeat(builder, "slot", layout.slot_bits(), |builder, slot| {
                    let address = addresses.of(self, builder, layout, slot);
                    if round_bits == total_bits {
                        return access(builder, slot, address);
                    }
                    let own_round = builder.binary_by(BinaryOp::Shr, address, round_bits.into());
                    let is_due = builder.compare(CompareOp::Eq, own_round, round);
                    let address = builder.binary_by(BinaryOp::And, address, (1 << round_bits) - 1);
                    builder.when(is_due, |builder| access(builder, slot, address));
                });
            };
            self.barrier(builder);
            self.once(builder, &from.layout, |builder| {
                each(builder, &from.layout, &|builder, slot, address| {
                    let value = builder.load(from.array, slot);
                    builder.store(scratch, address, value);
                });
            });
            self.barrier(builder);
            each(builder, &to.layout, &|builder, slot, address| {
                let value = builder.load(scratch, address);
                builder.store(to.array, slot, value);
            });
        });
        to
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
/// The bits that tell the writer's lanes apart come first, and so choose the bank. Each bit that only the reader's
/// lanes differ in also flips one bank bit that they would otherwise all share.
struct Addresses {
    /// The bits of the index, from the address's lowest up.
    order: Vec<u8>,
    /// A bit of the index, and the bit of the address that it flips.
    flips: Vec<(u8, u8)>,
}

impl Addresses {
    fn new(writer: &Layout, reader: &Layout) -> Self {
        let order: Vec<u8> = writer.threads.iter().chain(&writer.slots).flatten().copied().collect();
        let banks = &order[..order.len().min(LANE_BITS.into())];
        let unused = (0..).zip(banks).filter(|&(_, &bit)| !reader.lanes().contains(&Some(bit))).map(|(bank, _)| bank);
        let flips = reader.lanes().iter().flatten().copied().filter(|bit| !banks.contains(bit)).zip(unused).collect();
        Self { order, flips }
    }

    fn of(&self, team: &Team, builder: &mut Builder, layout: &Layout, slot: Value) -> Value {
        let plain =
            layout.renamed(|bit| self.order.iter().position(|&other| other == bit).map(|position| position as u8));
        let address = team.place(builder, &plain, slot);
        if self.flips.is_empty() {
            return address;
        }
        let flipping = layout.renamed(|bit| self.flips.iter().find(|flip| flip.0 == bit).map(|flip| flip.1));
        let flips = team.place(builder, &flipping, slot);
        builder.binary(BinaryOp::Xor, address, flips)
    }
}
