//! Follows integers through the variables that loops change.
//!
//! In a binary search from `low = 0, high = 1000`, everything written to either lies in 0 to 1000, given that everything
//! read does. Inside `while (low < high)` that makes `(low + high) >>> 1` at most 999.

use super::{Known, Numbers};
use crate::analysis::{Interval, is_loop, written_by};
use crate::ir::{CoreOp, Function, Inst, Op, Region, Table, Type, Value, Var};
use alloc::vec::Vec;

/// After this many guesses at the ranges, a variable may hold anything.
const MAX_ROUNDS: usize = 8;

/// Where an index that counts down usually stops.
const FLOORS: [i128; 3] = [1, 0, -1];

type Ranges = Table<Var, Option<Interval>>;

impl Numbers<'_> {
    /// As [`Self::survey`], at several times the cost. A form may name an atom that is out of scope, so it serves proofs only.
    pub(crate) fn survey_with_variables(&mut self, function: &Function, visitor: &mut dyn FnMut(&Self, &Inst)) {
        let mut guess: Ranges = function.vars.side(None);
        let proven = (0..MAX_ROUNDS).find_map(|_| {
            let written = self.follow(function, &guess, &mut |_, _| {});
            let wider: Ranges = written.iter().map(|(var, &written)| widened(guess[var], written)).collect();
            (core::mem::replace(&mut guess, wider) == guess).then_some(written)
        });
        self.follow(function, &proven.unwrap_or_else(|| function.vars.side(Some(Interval::ANY))), visitor);
    }

    /// The ranges of what is written, if all that is read lies in `guess`.
    fn follow(&mut self, function: &Function, guess: &Ranges, visitor: &mut dyn FnMut(&Self, &Inst)) -> Ranges {
        let (written, held) = (function.vars.side(None), function.vars.side(None));
        let mut walk = Walk { numbers: self, function, guess, written, held, noted: Vec::new(), visitor };
        walk.region(function.nested());
        walk.numbers.assumptions.clear();
        walk.written
    }
}

/// The next guess. A bound that moves at all moves far, so that guessing ends.
fn widened(guess: Option<Interval>, written: Option<Interval>) -> Option<Interval> {
    let (Some(guess), Some(written)) = (guess, written) else { return guess.or(written) };
    let floor = FLOORS.into_iter().find(|&floor| floor <= written.low).unwrap_or(Interval::ANY.low);
    Some(Interval {
        low: if written.low < guess.low { floor } else { guess.low },
        high: if written.high > guess.high { Interval::ANY.high } else { guess.high },
    })
}

struct Walk<'a, 'm> {
    numbers: &'a mut Numbers<'m>,
    function: &'a Function,
    guess: &'a Ranges,
    written: Ranges,
    /// The value that a variable is sure to hold here.
    held: Table<Var, Option<Value>>,
    /// The variables in the order that their entries in `held` were made.
    noted: Vec<Var>,
    visitor: &'a mut dyn FnMut(&Numbers<'m>, &Inst),
}

impl Walk<'_, '_> {
    fn region(&mut self, region: &Region) {
        for inst in &region.insts {
            self.regions(inst);
            self.numbers.define(self.function, inst);
            match (&inst.op, inst.result) {
                (&Op::Core(CoreOp::Read { var }), Some(result)) if self.is_followed(var) => self.read(var, result),
                (&Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }), _)
                    if self.is_followed(var) =>
                {
                    let range = self.numbers.range(value);
                    self.written[var] = Some(self.written[var].map_or(range, |before| before.join(range)));
                    self.hold(var, value);
                }
                _ => {}
            }
            (self.visitor)(self.numbers, inst);
        }
    }

    fn regions(&mut self, inst: &Inst) {
        if is_loop(inst) {
            written_by(inst).into_iter().for_each(|var| self.held[var] = None);
        }
        let start = self.noted.len();
        for (position, region) in inst.op.regions().into_iter().enumerate() {
            let scope = self.numbers.enter(self.function, &inst.op, position);
            match inst.op {
                // The body follows straight on its test.
                Op::Core(CoreOp::While { body_first: false, test: Region { result: Some(test), .. }, .. })
                    if position == 1 =>
                {
                    self.numbers.assume_with_bounds(test)
                }
                _ => self.forget_since(start),
            }
            self.region(region);
            self.numbers.leave(scope);
        }
        self.forget_since(start);
    }

    fn is_followed(&self, var: Var) -> bool {
        matches!(self.function.vars[var].ty, Type::INT | Type::LONG)
    }

    fn read(&mut self, var: Var, result: Value) {
        let any = Known::of_type(self.function.type_of(result));
        *self.numbers.known.entry(result) = match self.held[var] {
            Some(value) => Known { range: self.numbers.range(value), form: Some(self.numbers.form(value)), ..any },
            None => {
                self.hold(var, result);
                Known { range: any.range.meet(self.guess[var].or(self.written[var]).unwrap_or(Interval::ANY)), ..any }
            }
        };
    }

    fn hold(&mut self, var: Var, value: Value) {
        self.held[var] = Some(value);
        self.noted.push(var);
    }

    fn forget_since(&mut self, start: usize) {
        self.noted.drain(start..).for_each(|var| self.held[var] = None);
    }
}
