//! Gives a range more axes: for a work-item's independent loop, or for the row and column packed into one id.

use super::ids::{global_ids, replace_ids, scale_and_add};
use crate::analysis::{
    Affine, Effect, Interval, Numbers, Reference, changes_memory, defined_in, effect, escapes, gcd, has_other_effects,
    is_loop,
};
use crate::ir::{Axis, BinaryOp, Builder, CoreOp, Function, IdKind, Inst, JavaOp, Op, Region, Scalar, Value};
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;

/// Every new work-item repeats the code before the loop, so it must be short.
const MAX_REPEATED_SIZE: usize = 96;

/// Below this, a row is too short to be worth an axis.
const MIN_ROW: i64 = 8;

pub(crate) fn reshape(unit: &mut Unit) {
    while let Some(axis) = unit.geometry().and_then(|geometry| geometry.items.iter().position(|&count| count == 1)) {
        if spread_loop(unit, Axis::ALL[axis]).or_else(|| split_id(unit, Axis::ALL[axis])).is_none() {
            return;
        }
        unit.simplify();
    }
}

fn set_items(unit: &mut Unit, axis: Axis, count: i64) {
    if let Some(geometry) = &mut unit.kernel.geometry {
        geometry.items[axis as usize] = count as u32;
    }
}

/// Makes each iteration of the kernel's last statement a work-item along the unused axis `free`.
fn spread_loop(unit: &mut Unit, free: Axis) -> Option<()> {
    let numbers = unit.numbers();
    let mut before = Vec::new();
    let last = last_statement(unit.function.nested(), &mut before)?;
    let Op::Core(CoreOp::For { index, .. }) = last.op else { return None };
    let span = last.loc.span;
    let trips = match independent_trips(unit.function, &numbers, last, &before) {
        Ok(trips) => trips,
        Err(reason) => {
            unit.remarks.declined(span, format!("its iterations stay in one thread: {reason}"));
            return None;
        }
    };
    crate::optimize::rewrite::rewrite(unit.function, &mut |builder, inst| match inst.op {
        Op::Core(CoreOp::For { index: own, start, compare, end, step, body, .. }) if own == index => {
            let trip = builder.id(IdKind::Global, free);
            let trip = builder.convert(trip, builder.type_of(start).scalar().unwrap_or(Scalar::Int));
            let moved = builder.binary(BinaryOp::Mul, trip, step);
            let op = JavaOp::Binary { op: BinaryOp::Add, lhs: start, rhs: moved, plain: false }.into();
            builder.insts.push(Inst { result: Some(index.0), op, loc: inst.loc });
            let test = builder.compare(compare, index.0, end);
            builder.effect(CoreOp::If { test, then: body, otherwise: Region::default() });
        }
        _ => builder.insts.push(inst),
    });
    set_items(unit, free, trips);
    unit.remarks.applied(span, format!("its {trips} iterations are independent, and are spread over threads"));
    Some(())
}

/// The last statement, looking inside guards. `before` gets those that lead to it.
fn last_statement<'a>(region: &'a Region, before: &mut Vec<&'a Inst>) -> Option<&'a Inst> {
    let (last, others) = region.insts.split_last()?;
    before.extend(others);
    match &last.op {
        Op::Core(CoreOp::If { then, otherwise, .. }) if otherwise.insts.is_empty() => last_statement(then, before),
        Op::Core(CoreOp::If { then, otherwise, .. }) if then.insts.is_empty() => last_statement(otherwise, before),
        _ => Some(last),
    }
}

/// The most iterations that the loop has, if they could run in any order, each after its own copy of `before`.
fn independent_trips(
    function: &Function,
    numbers: &Numbers,
    inst: &Inst,
    before: &[&Inst],
) -> Result<i64, &'static str> {
    let Op::Core(CoreOp::For { index, start, end, step, ref body, .. }) = inst.op else {
        return Err("it is not counted");
    };
    let ids = global_ids(function);
    let follows_ids = |bound| numbers.form(bound).terms.iter().all(|term| ids.contains(&Some(term.0)));
    let trips = numbers
        .trips(&inst.op)
        .filter(|_| follows_ids(start) && follows_ids(end))
        .ok_or("its length is not known at launch")?;
    let step = numbers.integer_value(step).ok_or("its step is not known at launch")?;
    let reach = numbers.range(start).plus(Interval::new(0, trips.high).scaled(step));
    if trips.high < 2 || !reach.within(Interval::of_type(Scalar::Int)) || trips.high > i32::MAX.into() {
        return Err("it is too short or too long");
    }
    if escapes(body) || has_other_effects(body) {
        return Err("it can end early, prints, or uses an atomic");
    }
    let mut declared = Vec::new();
    let carries = body.any(&mut |inner| {
        if let Op::Core(CoreOp::Declare { var, .. }) = inner.op {
            declared.push(var);
        }
        matches!(inner.op, Op::Core(CoreOp::Write { var, .. }) if !declared.contains(&var))
    });
    if carries {
        return Err("a variable carries a value from one iteration to the next");
    }
    let references = Reference::all(function, numbers, body);
    let inside = defined_in(inst);
    let mut stores = references
        .iter()
        .filter(|reference| reference.is_store && !reference.root().is_some_and(|root| inside.contains(&root)));
    let is_written = |load: Reference| references.iter().any(|store| store.is_store && store.may_share_root(&load));
    let mut repeated = 0;
    let spoils = |inner: &Inst| {
        changes_memory(inner)
            || inner.any(&mut |part| {
                repeated += 1;
                is_loop(part)
                    || effect(&part.op) == Effect::Any
                    || Reference::of(function, numbers, part).is_some_and(is_written)
            })
    };
    if before.iter().copied().any(spoils) || repeated > MAX_REPEATED_SIZE {
        return Err("the code before it cannot be repeated for each iteration");
    }
    let iteration =
        Iteration { index: index.0, step, trips: trips.high, is_inner: &|atom| inside.contains(&atom), numbers };
    if !stores.all(|store| iteration.owns(references.iter().filter(|other| other.may_share_root(store))).is_some()) {
        return Err("one iteration may write what another reads or writes");
    }
    Ok(trips.high as i64)
}

struct Iteration<'a> {
    index: Value,
    step: i64,
    trips: i128,
    is_inner: &'a dyn Fn(Value) -> bool,
    numbers: &'a Numbers<'a>,
}

impl Iteration<'_> {
    /// `Some` if no two iterations of one work-item reach the same byte through `references`. Either each stays
    /// within a stretch shorter than the loop's stride (a row), or on multiples of a pitch that the whole loop does
    /// not cover (a column).
    fn owns<'r>(&self, references: impl Iterator<Item = &'r Reference>) -> Option<()> {
        let mut shared: Option<Affine> = None;
        let (mut reach, mut pitch, mut first, mut widest) = (None::<Interval>, 0, None, 0);
        for reference in references {
            let bytes = &reference.address.as_ref()?.bytes;
            let outer = bytes.filtered(|atom, _| atom == self.index || !(self.is_inner)(atom)).with_constant(0);
            let inner = bytes.minus(&outer)?;
            (*shared.get_or_insert_with(|| outer.clone()) == outer).then_some(())?;
            let touched = self.numbers.range_of(&inner).plus(Interval::below(reference.ty.bytes()));
            reach = Some(reach.map_or(touched, |reach| reach.join(touched)));
            pitch = gcd(gcd(pitch, inner.common_factor()), inner.constant - *first.get_or_insert(inner.constant));
            widest = widest.max(i128::from(reference.ty.bytes()));
        }
        let stride = (i128::from(shared?.factor(self.index)) * i128::from(self.step)).abs();
        let in_row = reach?.high - reach?.low < stride;
        (in_row || widest <= stride && stride.saturating_mul(self.trips) <= pitch.into()).then_some(())
    }
}

/// Where an id is divided by a constant, as in `x = i % width`, moves the quotient to the unused axis `free`.
fn split_id(unit: &mut Unit, free: Axis) -> Option<()> {
    let (numbers, ids, items) = (unit.numbers(), global_ids(unit.function), unit.geometry()?.items);
    let mut found = None;
    unit.function.walk(&mut |inst| {
        if let Op::Java(JavaOp::Binary { op, lhs, rhs, .. }) = inst.op
            && let Some(axis) = ids.iter().position(|id| id.is_some_and(|id| numbers.form(lhs) == Affine::atom(id)))
            && let Some(row) = numbers.integer_value(rhs).and_then(|constant| divisor(op, constant))
            && (MIN_ROW..items[axis].into()).contains(&row)
            && i64::from(items[axis]) % row == 0
        {
            found.get_or_insert((Axis::ALL[axis], row, inst.loc.span));
        }
    });
    let (split, row, span) = found?;
    unit.function.edit_body(|function, body| {
        replace_ids(function, body, &mut |builder: &mut Builder, kind, axis| {
            (kind == IdKind::Global && axis == split).then(|| {
                let (column, line) = (builder.id(kind, axis), builder.id(kind, free));
                scale_and_add(builder, line, row as u32, column)
            })
        });
    });
    set_items(unit, split, row);
    set_items(unit, free, i64::from(items[split as usize]) / row);
    unit.remarks.applied(span, format!("the range is taken as rows of {row}, which removes the division"));
    Some(())
}

/// What a number that is not negative is divided by, in `number op constant`.
pub(super) fn divisor(op: BinaryOp, constant: i64) -> Option<i64> {
    match op {
        BinaryOp::Div | BinaryOp::Rem => (constant > 0).then_some(constant),
        BinaryOp::Shr => (0..31).contains(&constant).then(|| 1 << constant),
        BinaryOp::And => constant.checked_add(1).filter(|&size| size > 0 && size.count_ones() == 1),
        _ => None,
    }
}
