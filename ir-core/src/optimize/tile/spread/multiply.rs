//! Products whose factors the team itself brings to local memory: one `mma`, or a whole loop of them.

use super::Spread;
use super::memory::Access;
use super::panels::Panels;
use super::sums::{Sums, add_alone};
use super::team::{Registers, View, count, lanes_of};
use crate::ir::{BinaryOp, Builder, CompareOp, GpuOp, Value, Var};
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::tile::layout::{Layout, vector_bits};
use crate::optimize::tile::products::{Factor, Product};
use crate::optimize::tile::rewrite::Outcome;
use crate::optimize::tile::shape::Shape;
use alloc::vec::Vec;

/// A tile on its way to a panel.
struct Source {
    view: View,
    shape: Shape,
    /// Each thread's runs of neighbours: where they start, how long they are, and whether they go across the depth.
    runs: Layout,
    run_bits: u8,
    across: bool,
}

impl Spread<'_> {
    /// Adds the product of two tiles to `sums`, in as many slices as local memory needs.
    pub(super) fn multiply(&mut self, builder: &mut Builder, factors: [Value; 2], sums: &Registers) -> Outcome {
        let shapes = factors.map(|factor| self.tiles.shapes.get(factor));
        if self.team.thread_bits == 0 {
            let [a, b] = shapes.each_ref().map(|shape| Layout::blocked(shape.bits(), 0));
            let views = [self.view(builder, factors[0], &a)?, self.view(builder, factors[1], &b)?];
            self.lead(builder, |builder| add_alone(builder, sums.array, &views, &shapes));
            return Ok(());
        }
        let (shape, depth_bits) = (Shape::of(&[shapes[0].0[0], shapes[1].0[1]]), shapes[0].0[1]);
        let input = self.plan.tensor_core_input(self.tiles, factors[0], factors[1]);
        let mut sources = [self.source(builder, factors[0], 0)?, self.source(builder, factors[1], 1)?];
        let across = sources.each_ref().map(|source| source.across);
        let panels = Panels::fitting(&shape, input, across, depth_bits, self.team.scratch_limit);
        for source in &mut sources {
            source.run_bits = source.run_bits.min(if source.across { u8::MAX } else { panels.depth_bits });
            source.runs = source.runs.vectors(source.run_bits);
        }
        let base = panels.allocate(builder, &mut self.team, 1);
        count(builder, "slice", 0..1 << (depth_bits - panels.depth_bits), false, |builder, slice| {
            self.team.barrier(builder);
            (0..2).for_each(|side| self.stage(builder, &panels, base, (side, &sources[side]), slice));
            self.team.barrier(builder);
            Sums::new(&self.team, sums, &shape).add(builder, &panels, base);
        });
        Ok(())
    }

    fn source(&mut self, builder: &mut Builder, tile: Value, side: usize) -> Outcome<Source> {
        let (shape, runs) = (self.tiles.shapes.get(tile), self.plan.natural(self.tiles, tile));
        let first = runs.slots.iter().chain(&runs.threads).flatten().next();
        let across = first.is_some_and(|bit| shape.field(side).contains(bit));
        let field = shape.field(if across { side } else { 1 - side });
        let run_bits = runs.slots.iter().zip(field).take_while(|&(&slot, bit)| slot == Some(bit)).count().min(3) as u8;
        Ok(Source { view: self.view(builder, tile, &runs)?, shape, runs, run_bits, across })
    }

    /// Puts the elements that lie in slice number `slice` into their panel.
    fn stage(
        &self,
        builder: &mut Builder,
        panels: &Panels,
        base: Value,
        (side, source): (usize, &Source),
        slice: Value,
    ) {
        let Source { view, shape, runs, run_bits, across } = source;
        let depth = shape.field(1 - side);
        let (within, later) =
            (depth.start..depth.start + panels.depth_bits, depth.start + panels.depth_bits..depth.end);
        self.team.once(builder, runs, |builder| {
            let unrolled = self.team.unrolls_over(runs.slot_bits() + run_bits);
            count(builder, "part", 0..1 << runs.slot_bits(), unrolled, |builder, part| {
                let [outer, depth, own_slice] = [shape.field(side), within, later]
                    .map(|field| self.team.place(builder, &runs.coordinate(field), part));
                let is_due = builder.compare(CompareOp::Eq, own_slice, slice);
                builder.when(is_due, |builder| {
                    let run = view.vector_at(builder, *run_bits, part);
                    panels.put(builder, base, side, [outer, depth], &run, *across);
                });
            });
        });
    }

    /// Each slice is fetched into registers while the one before is multiplied, and slices take turns at two sets of
    /// panels, so that one barrier is enough for each.
    pub(super) fn multiply_in_slices(&mut self, builder: &mut Builder, product: &Product) -> Outcome {
        let (shape, [a, b]) = (self.tiles.shapes.get(product.sums), product.tiles);
        let held = self.holding(builder, product.sums)?;
        let sums = self.relaid(builder, &held, self.plan.sums_layout(self.tiles, a, b));

        let (input, across) =
            (self.plan.tensor_core_input(self.tiles, a, b), product.factors.map(|factor| factor.across));
        let most_bits = Product::SLICE_BITS.min(product.depth.next_power_of_two().ilog2() as u8);
        let panels = Panels::fitting(&shape, input, across, most_bits, self.team.scratch_limit / 2);
        let sets = if 2 * panels.bytes() <= self.team.scratch_limit { 2 } else { 1 };
        let first_set = panels.allocate(builder, &mut self.team, sets);
        let slices = product.depth.div_ceil(1 << panels.depth_bits);

        let zero = builder.constant(0);
        let mut fetched: [Vec<Var>; 2] = Default::default();
        let mut accesses = Vec::new();
        for (side, factor) in product.factors.iter().enumerate() {
            let access = self.slice(builder, factor, [shape.0[side], panels.depth_bits])?;
            let vectors = self.fetch(builder, &access, factor, zero);
            fetched[side] = vectors.into_iter().map(|vector| builder.declare(Some("next"), vector)).collect();
            accesses.push(access);
        }
        self.team.barrier(builder);
        count(builder, "slice", 0..slices as i32, false, |builder, slice| {
            let set = builder.binary_by(BinaryOp::And, slice, i64::from(sets) - 1);
            let index = builder.binary_by(BinaryOp::Mul, set, panels.size.into());
            let base = builder.value(GpuOp::Offset { base: first_set, index }, builder.type_of(first_set));
            let base = builder.named("panels", base);
            for (side, access) in accesses.iter().enumerate() {
                self.stage_fetched(builder, &panels, base, (side, across[side]), access, &fetched[side]);
            }
            self.team.barrier(builder);
            let has_next = builder.compare_to(CompareOp::Lt, slice, i64::from(slices) - 1);
            builder.when(has_next, |builder| {
                let length = builder.constant(1i32 << panels.depth_bits);
                let depth = scale_and_add(builder, slice, 1 << panels.depth_bits, length);
                for (side, access) in accesses.iter().enumerate() {
                    let vectors = self.fetch(builder, access, &product.factors[side], depth);
                    fetched[side].iter().zip(vectors).for_each(|(&var, vector)| builder.write(var, vector));
                }
            });
            Sums::new(&self.team, &sums, &shape).add(builder, &panels, base);
            if sets == 1 {
                self.team.barrier(builder);
            }
        });
        if sums.array != held.array {
            let result = self.relaid(builder, &sums, held.layout.clone());
            self.team.fill(builder, &held, |builder, slot| builder.load(result.array, slot));
        }
        Ok(())
    }

    /// The first slice of `factor`, which has `bits` across the depth and along it.
    fn slice(&self, builder: &mut Builder, factor: &Factor, [outer, depth]: [u8; 2]) -> Outcome<Access> {
        let shape = Shape::of(&if factor.across { [depth, outer] } else { [outer, depth] });
        let alignment = factor.alignment.min(vector_bits(factor.element)).min(shape.column_bits());
        let layout = Layout::in_vectors(shape.bits(), self.team.thread_bits, alignment);
        let window = factor.window(builder);
        self.access(builder, window, &shape, &layout, alignment)
    }

    /// This thread's vectors of the slice that lies `depth` further on than `first`.
    fn fetch(&self, builder: &mut Builder, first: &Access, factor: &Factor, depth: Value) -> Vec<Value> {
        let access = first.moved(builder, usize::from(!factor.across), depth);
        Vec::from_iter((0..1 << access.rows.slot_bits()).map(|part: i32| {
            let part = builder.constant(part);
            self.load_part(builder, &access, part)
        }))
    }

    fn stage_fetched(
        &self,
        builder: &mut Builder,
        panels: &Panels,
        base: Value,
        (side, across): (usize, bool),
        access: &Access,
        vectors: &[Var],
    ) {
        self.team.once(builder, &access.vectors, |builder| {
            for (part, &var) in (0i32..).zip(vectors) {
                let (part, vector) = (builder.constant(part), builder.read(var));
                let [row, column] =
                    [&access.rows, &access.columns].map(|layout| self.team.place(builder, layout, part));
                let run = lanes_of(builder, vector);
                panels.put(builder, base, side, if across { [column, row] } else { [row, column] }, &run, across);
            }
        });
    }

    /// `registers` themselves if they have `layout`, and otherwise a copy that has.
    fn relaid(&mut self, builder: &mut Builder, registers: &Registers, layout: Layout) -> Registers {
        if registers.layout == layout { registers.clone() } else { self.team.exchange(builder, registers, layout) }
    }
}
