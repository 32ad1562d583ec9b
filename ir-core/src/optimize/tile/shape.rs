//! The shapes of tiles. Extents are powers of two, so each axis is a field of bits in an element's row-major index.

use crate::ir::{Value, Var};
use core::fmt;
use core::ops::Range;
use hashbrown::HashMap;
use smallvec::SmallVec;

/// The base-2 logarithm of each extent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape(pub SmallVec<[u8; 3]>);

/// What holds a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Place {
    Value(Value),
    Var(Var),
}

#[derive(Clone, Default)]
pub(super) struct Shapes(pub HashMap<Place, Shape>);

impl Shape {
    pub(super) fn of(bits: &[u8]) -> Self {
        Self(bits.into())
    }

    pub(super) fn rank(&self) -> usize {
        self.0.len()
    }

    pub(super) fn extent(&self, axis: usize) -> u32 {
        1 << self.0[axis]
    }

    /// The bits of an element's index.
    pub(super) fn bits(&self) -> u8 {
        self.0.iter().sum()
    }

    /// The bits of the index that count along the last axis.
    pub(super) fn column_bits(&self) -> u8 {
        self.0.last().copied().unwrap_or(0)
    }

    /// The bits of the index that count along `axis`.
    pub(super) fn field(&self, axis: usize) -> Range<u8> {
        let low = self.0[axis + 1..].iter().sum();
        low..low + self.0[axis]
    }

    /// Where `bit` of this shape's index lies in the index of `other`, whose axis `axis(k)` is this one's `k`. A bit
    /// that `other` lacks, because it is broadcast or reduced, lies nowhere.
    pub(super) fn bit_in(&self, other: &Shape, axis: impl Fn(usize) -> usize, bit: u8) -> Option<u8> {
        let own = (0..self.rank()).find(|&own| self.field(own).contains(&bit))?;
        other.field(axis(own)).nth((bit - self.field(own).start).into())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (0..self.rank())
            .try_for_each(|axis| write!(formatter, "{}{}", if axis > 0 { "x" } else { "" }, self.extent(axis)))
    }
}

impl From<Value> for Place {
    fn from(value: Value) -> Self {
        Place::Value(value)
    }
}

impl From<Var> for Place {
    fn from(var: Var) -> Self {
        Place::Var(var)
    }
}

impl Shapes {
    /// A scalar has the shape of rank 0.
    pub(super) fn get(&self, place: impl Into<Place>) -> Shape {
        self.0.get(&place.into()).cloned().unwrap_or_default()
    }

    pub(super) fn set(&mut self, place: impl Into<Place>, shape: Shape) {
        self.0.insert(place.into(), shape);
    }
}
