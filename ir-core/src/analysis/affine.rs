//! Sums of values with constant factors, such as `2048 * row + k + 3`.

use crate::ir::{BinaryOp, Builder, Const, Scalar, Value};
use smallvec::SmallVec;

/// The terms of an [`Affine`], in the order of their values, none with the factor 0.
pub(crate) type Terms = SmallVec<[(Value, i64); 4]>;

/// Longer sums are data, not subscripts, and are left opaque.
const MAX_TERMS: usize = 10;

/// A sum over the integers: nothing in it wraps. Its values are *atoms*, which are not sums themselves.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Affine {
    pub(crate) terms: Terms,
    pub(crate) constant: i64,
}

// `SmallVec` clones element by element, and the analyses do little else.
impl Clone for Affine {
    fn clone(&self) -> Self {
        self.with_constant(self.constant)
    }
}

impl Affine {
    pub(crate) fn constant(constant: i64) -> Self {
        Self { terms: Terms::new(), constant }
    }

    pub(crate) fn atom(value: Value) -> Self {
        Self { terms: Terms::from_buf_and_len([(value, 1); 4], 1), constant: 0 }
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn factor(&self, atom: Value) -> i64 {
        self.terms.iter().find(|term| term.0 == atom).map_or(0, |term| term.1)
    }

    /// The constant, and the terms that pass `keep`.
    pub(crate) fn filtered(&self, keep: impl Fn(Value, i64) -> bool) -> Self {
        let terms = self.terms.iter().copied().filter(|&(atom, factor)| keep(atom, factor)).collect();
        Self { terms, constant: self.constant }
    }

    pub(crate) fn with_constant(&self, constant: i64) -> Self {
        Self { terms: Terms::from_slice(&self.terms), constant }
    }

    /// `self + factor * other`, unless it outgrows its representation.
    pub(crate) fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        // Keeping clear of the extremes lets callers negate and add factors freely.
        let add = |base: i64, addend: i64| {
            base.checked_add(addend.checked_mul(factor)?).filter(|sum| sum.unsigned_abs() < 1 << 61)
        };
        let mut terms = Terms::from_slice(&self.terms);
        for &(atom, addend) in &other.terms {
            match terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(at) => terms[at].1 = add(terms[at].1, addend)?,
                Err(at) => terms.insert(at, (atom, add(0, addend)?)),
            }
        }
        terms.retain(|term| term.1 != 0);
        (terms.len() <= MAX_TERMS).then_some(Self { terms, constant: add(self.constant, other.constant)? })
    }

    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(-1, other)
    }

    pub(crate) fn scaled(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    /// The quotient by a positive `divisor`, if every factor and the constant are multiples of it.
    pub(crate) fn divided_exactly(&self, divisor: i64) -> Option<Self> {
        let (quotient, rest) = self.split(divisor);
        (rest.as_constant() == Some(0)).then_some(quotient)
    }

    /// `(quotient, rest)` with `self = divisor * quotient + rest`: `64x + y + 10` by 8 is `(8x + 1, y + 2)`.
    pub(crate) fn split(&self, divisor: i64) -> (Self, Self) {
        let mut quotient = self.filtered(|_, factor| factor % divisor == 0);
        quotient.terms.iter_mut().for_each(|term| term.1 /= divisor);
        quotient.constant = self.constant.div_euclid(divisor);
        let rest = self.filtered(|_, factor| factor % divisor != 0).with_constant(self.constant.rem_euclid(divisor));
        (quotient, rest)
    }

    /// The greatest common divisor of the factors; 0 for a constant.
    pub(crate) fn common_factor(&self) -> i64 {
        self.terms.iter().fold(0, |common, term| gcd(common, term.1))
    }

    /// Computes the sum in `ty`, where its atoms are in scope. Wrap-around on the way cancels out if the sum fits.
    pub(crate) fn build(&self, builder: &mut Builder, ty: Scalar) -> Value {
        let mut sum = None;
        for &(atom, factor) in &self.terms {
            let atom = builder.convert(atom, ty);
            let term = if factor == 1 { atom } else { builder.binary_by(BinaryOp::Mul, atom, factor) };
            sum = Some(sum.map_or(term, |sum| builder.binary(BinaryOp::Add, sum, term)));
        }
        match sum {
            None => builder.constant(Const::integer(ty, self.constant)),
            Some(sum) if self.constant == 0 => sum,
            Some(sum) => builder.binary_by(BinaryOp::Add, sum, self.constant),
        }
    }
}

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(terms: &[(u32, i64)], constant: i64) -> Affine {
        Affine { terms: terms.iter().map(|&(atom, factor)| (Value(atom), factor)).collect(), constant }
    }

    #[test]
    fn equal_terms_cancel() {
        assert_eq!(sum(&[(0, 2), (1, 1)], 5).plus(-2, &sum(&[(0, 1)], 1)), Some(sum(&[(1, 1)], 3)));
    }

    #[test]
    fn a_split_leaves_a_rest_that_is_not_negative() {
        assert_eq!(sum(&[(0, 64), (1, 1)], -3).split(8), (sum(&[(0, 8)], -1), sum(&[(1, 1)], 5)));
    }

    #[test]
    fn huge_factors_are_refused() {
        assert_eq!(sum(&[(0, 1 << 40)], 0).scaled(1 << 40), None);
    }
}
