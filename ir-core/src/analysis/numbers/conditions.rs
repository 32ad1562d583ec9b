//! What branches and loops tell about the integers inside them.

use super::{Known, Numbers, integer_comparison};
use crate::analysis::{Affine, Interval, Terms};
use crate::ir::{BinaryOp, CompareOp, CoreOp, Function, JavaOp, Op, Scalar, Type, UnaryOp, Value};

/// Only the innermost assumptions are consulted, which keeps long runs of early exits linear.
const CONSULTED: usize = 16;

/// How far to look into a tree of `&&`, `||` and `!`.
const MAX_CONDITION_DEPTH: u32 = 8;

/// What a boolean stands for.
#[derive(Clone, Copy)]
pub(super) enum Condition {
    Compare(CompareOp, Value, Value),
    Not(Value),
    Both(Value, Value),
    Either(Value, Value),
}

/// The sum of `terms`, whose factors have no common divisor, lies in `range`.
pub(super) struct Assumption {
    terms: Terms,
    range: Interval,
}

/// The assumptions to return to when a region ends.
#[must_use]
pub(crate) struct Scope(usize);

impl Numbers<'_> {
    /// Assumes what holds inside the region at `position` of `op`.
    pub(crate) fn enter(&mut self, function: &Function, op: &Op, position: usize) -> Scope {
        let scope = Scope(self.assumptions.len());
        match *op {
            Op::Core(CoreOp::If { test, .. }) => self.assume(test, position == 0),
            Op::Core(CoreOp::For { index, start, compare, end, step, .. }) => {
                self.enter_loop(function.type_of(index.0), index.0, compare, [start, end, step]);
            }
            _ => {}
        }
        scope
    }

    pub(crate) fn leave(&mut self, scope: Scope) {
        self.assumptions.truncate(scope.0);
    }

    fn enter_loop(&mut self, ty: Type, index: Value, compare: CompareOp, [start, end, step]: [Value; 3]) {
        let mut known = Known::of_type(ty);
        known.twos = self.twos(start).min(self.twos(step)).min(31);
        let (first, stride, whole) = (self.range(start), self.range(step), known.range);
        let admitted = whole.meet(self.range(end).plus(Interval::satisfying(compare)));
        let rises = matches!(compare, CompareOp::Lt | CompareOp::Le) && stride.low > 0;
        let falls = matches!(compare, CompareOp::Gt | CompareOp::Ge) && stride.high < 0;
        known.is_plain =
            rises && admitted.high + stride.high <= whole.high || falls && admitted.low + stride.low >= whole.low;
        known.range = admitted;
        if known.is_plain {
            let mut range = admitted.meet(if rises {
                Interval { low: first.low, ..whole }
            } else {
                Interval { high: first.high, ..whole }
            });
            if let (true, Some(first), Some(stride)) = (rises, first.single(), stride.single()) {
                range.high -= (range.high - i128::from(first)).max(0) % i128::from(stride);
            }
            known.range = range;
        }
        let is_plain = known.is_plain;
        *self.known.entry(index) = known;
        if self.integer_value(end).is_none() {
            self.assume_comparison(compare, index, end);
        }
        if is_plain && first.single().is_none() {
            self.assume_comparison(if rises { CompareOp::Ge } else { CompareOp::Le }, index, start);
        }
    }

    pub(super) fn boolean(&self, function: &Function, op: &Op) -> Known {
        let is = |value: Value, truth: bool| self.integer_value(value) == Some(truth.into());
        let condition = match *op {
            Op::Java(JavaOp::Unary { op: UnaryOp::Not, value, .. }) => Some(Condition::Not(value)),
            Op::Java(JavaOp::Binary { op: BinaryOp::And, lhs, rhs, .. }) => Some(Condition::Both(lhs, rhs)),
            Op::Java(JavaOp::Binary { op: BinaryOp::Or, lhs, rhs, .. }) => Some(Condition::Either(lhs, rhs)),
            Op::Core(CoreOp::If { test, ref then, ref otherwise }) => match (then.result, otherwise.result) {
                (Some(then), Some(otherwise)) if is(otherwise, false) => Some(Condition::Both(test, then)),
                (Some(then), Some(otherwise)) if is(then, true) => Some(Condition::Either(test, otherwise)),
                _ => None,
            },
            _ => integer_comparison(function, op).map(|(op, lhs, rhs)| Condition::Compare(op, lhs, rhs)),
        };
        let decided = match condition {
            Some(Condition::Compare(op, lhs, rhs)) => self.difference(lhs, rhs).decide(op),
            Some(Condition::Both(lhs, rhs)) if is(lhs, false) || is(rhs, false) => Some(false),
            Some(Condition::Both(lhs, rhs)) if is(lhs, true) && is(rhs, true) => Some(true),
            Some(Condition::Either(lhs, rhs)) if is(lhs, true) || is(rhs, true) => Some(true),
            _ => None,
        };
        Known { range: decided.map_or(Interval::of_type(Scalar::Bool), Interval::point), condition, ..Known::default() }
    }

    /// Assumes, until the present region ends, that `test` is `holds`.
    pub(super) fn assume(&mut self, test: Value, holds: bool) {
        self.assume_nested(test, holds, 0);
    }

    /// Also bounds each side of a comparison by the other: from `low < high` and `high <= 9`, `low <= 8`.
    pub(super) fn assume_with_bounds(&mut self, test: Value) {
        let first = self.assumptions.len();
        self.assume(test, true);
        for at in first..self.assumptions.len() {
            let Assumption { ref terms, range } = self.assumptions[at];
            let [one, other] = terms[..] else { continue };
            for ((atom, factor), (rest, rest_factor)) in [(one, other), (other, one)] {
                let range = range.plus(self.range(rest).scaled(-rest_factor)).divided_exactly(factor);
                self.assumptions.push(Assumption { terms: Affine::atom(atom).terms, range });
            }
        }
    }

    fn assume_nested(&mut self, test: Value, holds: bool, depth: u32) {
        match self.get(test).and_then(|known| known.condition).filter(|_| depth < MAX_CONDITION_DEPTH) {
            Some(Condition::Compare(op, lhs, rhs)) => {
                self.assume_comparison(if holds { op } else { op.negated() }, lhs, rhs)
            }
            Some(Condition::Not(value)) => self.assume_nested(value, !holds, depth + 1),
            Some(Condition::Both(lhs, rhs)) if holds => {
                [lhs, rhs].into_iter().for_each(|side| self.assume_nested(side, true, depth + 1))
            }
            Some(Condition::Either(lhs, rhs)) if !holds => {
                [lhs, rhs].into_iter().for_each(|side| self.assume_nested(side, false, depth + 1))
            }
            _ => {}
        }
    }

    fn assume_comparison(&mut self, op: CompareOp, lhs: Value, rhs: Value) {
        let Some(difference) = self.form(lhs).minus(&self.form(rhs)).filter(|sum| !sum.terms.is_empty()) else {
            return;
        };
        let present = self.range_of(&difference);
        let range = match op {
            CompareOp::Ne if present.low == 0 => Interval::satisfying(CompareOp::Gt),
            CompareOp::Ne if present.high == 0 => Interval::satisfying(CompareOp::Lt),
            CompareOp::Ne => return,
            _ => Interval::satisfying(op),
        };
        let common = difference.common_factor() * difference.terms[0].1.signum();
        let terms = difference.terms.iter().map(|&(atom, factor)| (atom, factor / common)).collect();
        let range = present.meet(range).plus(Interval::point(-difference.constant)).divided_exactly(common);
        self.assumptions.push(Assumption { terms, range });
    }

    /// The range of a sum here. An assumption on `8 * y + x` also bounds `3 * (8 * y + x) + k`.
    pub(crate) fn range_of(&self, form: &Affine) -> Interval {
        self.range_under(form, &self.assumptions[self.assumptions.len().saturating_sub(CONSULTED)..])
    }

    fn range_under(&self, form: &Affine, assumptions: &[Assumption]) -> Interval {
        let atom_range = |atom: Value| {
            let own =
                assumptions.iter().filter(|assumption| matches!(assumption.terms[..], [(only, 1)] if only == atom));
            own.fold(self.defined_range(atom), |range, assumption| range.meet(assumption.range))
        };
        let terms = form.terms.iter().map(|&(atom, factor)| atom_range(atom).scaled(factor));
        let mut range = terms.fold(Interval::point(form.constant), Interval::plus);
        for assumption in assumptions.iter().filter(|assumption| assumption.terms.len() > 1) {
            let (first, factor) = assumption.terms[0];
            let times = match form.factor(first) {
                0 => continue,
                own => own / factor,
            };
            let is_part = |&(atom, factor): &(Value, i64)| Some(form.factor(atom)) == factor.checked_mul(times);
            if times != 0 && assumption.terms.iter().all(is_part) {
                let rest = form.filtered(|atom, _| assumption.terms.iter().all(|term| term.0 != atom));
                range = range.meet(assumption.range.scaled(times).plus(self.range_under(&rest, assumptions)));
            }
        }
        range
    }
}
