//! Closed ranges of integers.

use crate::ir::{CompareOp, Scalar};

/// Wide enough for the exact result of any op on `long`s, so that wrap-around shows as not fitting the type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    pub(crate) const ANY: Self = Self { low: -(1 << 120), high: 1 << 120 };

    pub(crate) fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        let clamp = |bound: i128| bound.clamp(Self::ANY.low, Self::ANY.high);
        Self { low: clamp(low.into()), high: clamp(high.into()) }
    }

    pub(crate) fn point(value: impl Into<i128> + Copy) -> Self {
        Self::new(value, value)
    }

    /// From 0 up to `count`, and just 0 if that leaves nothing.
    pub(crate) fn below(count: impl Into<i128>) -> Self {
        Self::new(0, (count.into() - 1).max(0))
    }

    pub(crate) fn of_type(ty: Scalar) -> Self {
        ty.bounds().map_or(Self::ANY, |(low, high)| Self::new(low, high))
    }

    /// The values `v` for which `v op 0`; for `Ne`, all of them.
    pub(crate) fn satisfying(op: CompareOp) -> Self {
        match op {
            CompareOp::Eq => Self::point(0),
            CompareOp::Ne => Self::ANY,
            CompareOp::Lt => Self { high: -1, ..Self::ANY },
            CompareOp::Le => Self { high: 0, ..Self::ANY },
            CompareOp::Gt => Self { low: 1, ..Self::ANY },
            CompareOp::Ge => Self { low: 0, ..Self::ANY },
        }
    }

    pub(crate) fn single(self) -> Option<i64> {
        (self.low == self.high).then(|| self.low.try_into().ok()).flatten()
    }

    pub(crate) fn contains(self, value: impl Into<i128>) -> bool {
        (self.low..=self.high).contains(&value.into())
    }

    pub(crate) fn within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Ranges that exclude each other belong to code that never runs, so either will do.
    pub(crate) fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        if low <= high { Self { low, high } } else { self }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub(crate) fn times(self, other: Self) -> Self {
        self.corners(other, product)
    }

    pub(crate) fn scaled(self, factor: i64) -> Self {
        let (a, b) = (product(self.low, factor.into()), product(self.high, factor.into()));
        Self::new(a.min(b), a.max(b))
    }

    /// The range of an op that is monotonic in each operand.
    pub(crate) fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let corners =
            [op(self.low, other.low), op(self.low, other.high), op(self.high, other.low), op(self.high, other.high)];
        corners.map(Self::point).into_iter().fold(Self::point(corners[0]), Self::join)
    }

    /// The integers whose product with `factor`, which is not 0, lies in this range.
    pub(crate) fn divided_exactly(self, factor: i64) -> Self {
        let (range, factor) = if factor < 0 { (self.scaled(-1), -i128::from(factor)) } else { (self, factor.into()) };
        Self { low: -(-range.low).div_euclid(factor), high: range.high.div_euclid(factor) }
    }

    /// Whether `v op 0`, if that is the same for every value.
    pub(crate) fn decide(self, op: CompareOp) -> Option<bool> {
        let always = |op| if op == CompareOp::Ne { !self.contains(0) } else { self.within(Self::satisfying(op)) };
        [true, false].into_iter().find(|&holds| always(if holds { op } else { op.negated() }))
    }

    pub(crate) fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }
}

/// Nearly all factors are narrow, and their product is one instruction.
fn product(a: i128, b: i128) -> i128 {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
        _ => a.saturating_mul(b),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_division_rounds_inwards() {
        assert_eq!(Interval::new(-7, 9).divided_exactly(4), Interval::new(-1, 2));
        assert_eq!(Interval::new(1, 9).divided_exactly(-4), Interval::new(-2, -1));
    }

    #[test]
    fn a_comparison_is_decided_only_when_all_values_agree() {
        assert_eq!(Interval::new(-5, -1).decide(CompareOp::Lt), Some(true));
        assert_eq!(Interval::new(-5, 0).decide(CompareOp::Lt), None);
        assert_eq!(Interval::new(1, 3).decide(CompareOp::Eq), Some(false));
        assert_eq!(Interval::new(-1, 1).decide(CompareOp::Ne), None);
    }
}
