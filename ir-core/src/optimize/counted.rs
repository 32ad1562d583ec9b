//! Loops of a constant length, and the pieces that passes cut them into.

use crate::analysis::{Numbers, escapes};
use crate::ir::{BinaryOp, Builder, CoreOp, Inst, Op, Region, Renaming, Value};
use core::ops::Range;

/// A `core.for` that every work-item runs `trips` times, with no jump out of its body.
#[derive(Clone, Copy)]
pub(super) struct Counted {
    pub(super) index: Value,
    pub(super) start: Value,
    pub(super) step: i64,
    pub(super) trips: i64,
}

impl Counted {
    pub(super) fn of<'a>(inst: &'a Inst, numbers: &Numbers) -> Option<(Self, &'a Region)> {
        let Op::Core(CoreOp::For { index, start, step, ref body, .. }) = inst.op else { return None };
        let trips = numbers.constant_trips(&inst.op).filter(|&trips| trips <= i32::MAX.into() && !escapes(body))?;
        Some((Self { index: index.0, start, step: numbers.integer_value(step)?, trips }, body))
    }

    /// Appends a copy of `body` as the iteration numbered `trip`, from 0.
    pub(super) fn build_trip(&self, builder: &mut Builder, body: &Region, trip: Value) {
        let index = self.index_at(builder, trip);
        let mut renaming = Renaming::default();
        renaming.bind(self.index, index);
        let mut copy = renaming.copy_region(body, None, builder.function);
        builder.insts.append(&mut copy.insts);
    }

    pub(super) fn index_at(&self, builder: &mut Builder, trip: Value) -> Value {
        let ty = builder.type_of(self.index).scalar().unwrap_or(crate::ir::Scalar::Int);
        let trip = builder.convert(trip, ty);
        let moved = builder.binary_by(BinaryOp::Mul, trip, self.step);
        builder.binary(BinaryOp::Add, self.start, moved)
    }

    /// Appends a loop over some of the iterations.
    pub(super) fn build_part(&self, builder: &mut Builder, body: &Region, trips: Range<i64>) {
        if !trips.is_empty() {
            let name = builder.function.values[self.index].name.clone().unwrap_or_else(|| "trip".into());
            count(builder, &name, trips, |builder, trip| self.build_trip(builder, body, trip));
        }
    }
}

/// Appends `for (int name = range.start; name < range.end; name++)`.
pub(super) fn count(builder: &mut Builder, name: &str, range: Range<i64>, fill: impl FnOnce(&mut Builder, Value)) {
    let bounds = [range.start, range.end, 1].map(|bound| builder.constant(bound as i32));
    builder.count(name, bounds, fill);
}

/// Asks the target's compiler to unroll the loop that was appended last.
pub(super) fn request_unrolling(builder: &mut Builder, wanted: bool) {
    if let Some(Inst { op: Op::Core(CoreOp::For { unroll, .. }), .. }) = builder.insts.last_mut() {
        *unroll = wanted;
    }
}
