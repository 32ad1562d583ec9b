//! Holds F16 and BF16 references as plain values wherever nobody can tell.
//!
//! `F16 h = a.array(i)` is a reference, and `h` may later be given a computed value. Rather than keep both, the
//! variable takes a *snapshot* of the element. That is right unless the program writes through the variable, or uses
//! it after memory has changed. Either marks the place as exact, and the next attempt keeps real references there.

use super::Lowered;
use super::form::{Form, Operand};
use super::translator::Translator;
use crate::ir::{Space, Value, Var};
use alloc::vec::Vec;

/// Somewhere that values meet. The number is a frame's id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Variable(usize, Var),
    /// The result of `?:`.
    Result(usize, Value),
    Returned(usize),
    /// All of the function's snapshot parameters.
    Parameter,
}

#[derive(Clone, Copy)]
pub(super) struct Snapshot {
    place: Place,
    /// No later than the time at which it was taken.
    since: u32,
}

/// Time advances with the text, at each change of memory and each loop.
#[derive(Default)]
pub(super) struct Clock {
    now: u32,
    /// For each [`Space`], the time of its last change.
    changed: [u32; 3],
    used: Vec<Snapshot>,
}

pub(super) struct LoopStart {
    time: u32,
    uses: usize,
}

impl Clock {
    pub(super) fn now(&self) -> u32 {
        self.now
    }

    pub(super) fn enter_loop(&mut self) -> LoopStart {
        self.now += 1;
        LoopStart { time: self.now, uses: self.used.len() }
    }
}

impl Translator<'_, '_> {
    pub(super) fn note_change(&mut self, space: Space) {
        self.clock.now += 1;
        self.clock.changed[space as usize] = self.clock.now;
        self.effects.changes[space as usize] = true;
    }

    /// `value` as `place` holds it.
    pub(super) fn admit(&mut self, place: Place, mut value: Operand) -> Lowered<Operand> {
        if self.guesses.is_exact(place) {
            self.need_reference(&mut value);
            return Ok(value);
        }
        let mut watches = [false; 3];
        if let Some((space, scalar)) = value.form.half_reference() {
            // A variable copies an element anyway, so a later change is nothing to it.
            watches[space as usize] = !(value.is_element && matches!(place, Place::Variable(..)));
            let loaded = self.plain(value, scalar.into())?;
            value = self.operand_of(loaded);
        } else if let Some(snapshot) = value.snapshot {
            self.use_snapshot(snapshot);
            // In `h = h` that use can make this very place exact, and an exact place must watch nothing.
            if self.guesses.is_exact(place) {
                return Ok(Operand::default());
            }
            watches = self.guesses.at(snapshot.place).watches.unwrap_or_default();
        } else {
            return Ok(value);
        }
        let known = self.guesses.at(place).watches.get_or_insert_default();
        known.iter_mut().zip(watches).for_each(|(known, new)| *known |= new);
        Ok(Operand { snapshot: self.snapshot_at(place, self.clock.now), ..value })
    }

    pub(super) fn snapshot_at(&mut self, place: Place, since: u32) -> Option<Snapshot> {
        self.guesses.at(place).watches.map(|_| Snapshot { place, since })
    }

    pub(super) fn parameter_snapshot(&mut self) -> Snapshot {
        self.guesses.at(Place::Parameter).watches = Some([true; 3]);
        Snapshot { place: Place::Parameter, since: 0 }
    }

    pub(super) fn use_snapshot(&mut self, snapshot: Snapshot) {
        self.clock.used.push(snapshot);
        self.check_unchanged(snapshot, snapshot.since);
    }

    /// A change late in a loop comes before the uses in its next round.
    pub(super) fn leave_loop(&mut self, start: LoopStart) {
        for index in start.uses..self.clock.used.len() {
            let snapshot = self.clock.used[index];
            if snapshot.since < start.time {
                self.check_unchanged(snapshot, start.time);
            }
        }
    }

    fn check_unchanged(&mut self, snapshot: Snapshot, since: u32) {
        let watches = self.guesses.at(snapshot.place).watches.unwrap_or_default();
        if watches.into_iter().zip(self.clock.changed).any(|(watches, changed)| watches && changed > since) {
            self.make_exact(snapshot.place);
        }
    }

    /// Makes the next attempt bring a reference here, if `value` stands for one.
    pub(super) fn need_reference(&mut self, value: &mut Operand) {
        if let Some(snapshot) = value.snapshot.take() {
            self.make_exact(snapshot.place);
            // The value is of a lost attempt, and must not widen the forms that it reaches.
            *value = Operand::default();
        }
    }

    fn make_exact(&mut self, place: Place) {
        let guess = self.guesses.at(place);
        if !guess.is_exact {
            (guess.is_exact, guess.watches, guess.form) = (true, None, Form::Unset);
        }
        self.guesses.were_wrong = true;
    }
}
