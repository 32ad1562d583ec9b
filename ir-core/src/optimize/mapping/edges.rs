//! The points of a range that lie outside a box within it, numbered so that threads can take one each.

use super::ids::digits;
use crate::ir::{BinaryOp, Builder, CompareOp, MathOp, Value};
use alloc::vec::Vec;
use core::ops::Range;

pub(super) struct Edges {
    /// For each axis with an edge: the points outside the box along it, and inside along the slower ones.
    slabs: Vec<Slab>,
    inside: [Range<u32>; 3],
    order: [usize; 3],
}

struct Slab {
    /// Positions count in `order`.
    position: usize,
    sizes: [u32; 3],
}

impl Slab {
    fn count(&self) -> u64 {
        self.sizes.iter().fold(1, |count, &size| count.saturating_mul(size.into()))
    }
}

impl Edges {
    /// `order` lists the axes, with the one along which neighbours get neighbouring numbers first.
    pub(super) fn new(extents: [u32; 3], inside: [Range<u32>; 3], order: [usize; 3]) -> Self {
        let slab = |position: usize| {
            let sizes = core::array::from_fn(|other| {
                let (whole, within) = (extents[order[other]], inside[order[other]].len() as u32);
                [whole, whole - within, within][(other.cmp(&position) as isize + 1) as usize]
            });
            Slab { position, sizes }
        };
        Self { slabs: (0..3).map(slab).filter(|slab| slab.count() > 0).collect(), inside, order }
    }

    pub(super) fn count(&self) -> u64 {
        self.slabs.iter().map(Slab::count).fold(0, u64::saturating_add)
    }

    /// The point with this number, which is below [`count`](Self::count).
    pub(super) fn point(&self, builder: &mut Builder, number: Value) -> [Value; 3] {
        let mut point = [number; 3];
        let mut first = 0;
        for slab in &self.slabs {
            let (past, zero) = (builder.binary_by(BinaryOp::Sub, number, first), builder.constant(0));
            let within = builder.math(MathOp::Max, &[past, zero]);
            let is_reached = builder.compare_to(CompareOp::Ge, number, first);
            for (position, digit) in digits(builder, within, slab.sizes).into_iter().enumerate() {
                let (axis, inside) = (self.order[position], &self.inside[self.order[position]]);
                let coordinate = match position.cmp(&slab.position) {
                    core::cmp::Ordering::Less => digit,
                    core::cmp::Ordering::Greater => builder.binary_by(BinaryOp::Add, digit, inside.start.into()),
                    core::cmp::Ordering::Equal => {
                        let is_before = builder.compare_to(CompareOp::Lt, digit, inside.start.into());
                        let after = builder.binary_by(BinaryOp::Add, digit, inside.len() as i64);
                        builder.select(is_before, digit, after)
                    }
                };
                point[axis] = if first == 0 { coordinate } else { builder.select(is_reached, coordinate, point[axis]) };
            }
            first += slab.count() as i64;
        }
        point
    }
}
