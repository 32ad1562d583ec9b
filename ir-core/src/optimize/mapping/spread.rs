//! Spreads a work-item's independent loops over threads.
//!
//! The loops are those whose index moves the kernel's stores, at any depth. A new work-item runs one iteration of each,
//! and repeats the code around them. So `for k { for j { c[j] += .. } }` becomes a work-item for each `j`.

use super::ids::global_ids;
use super::reshape::MAX_ITEMS;
use crate::analysis::{
    Affine, Interval, Numbers, Reference, defined_in, defined_in_loops, escapes, gcd, has_other_effects, is_loop,
    outer_writes,
};
use crate::ir::{Axis, BinaryOp, CoreOp, Function, IdKind, Inst, JavaOp, Op, Region, Scalar, Space, Value};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashSet;

/// Every new work-item repeats the code around the loops, so it must be short.
const MAX_REPEATED_SIZE: usize = 96;

/// Makes the iterations work-items along the unused axis `free`, and returns how many there are.
pub(super) fn spread_loops(unit: &mut Unit, free: Axis) -> Option<i64> {
    let numbers = unit.numbers();
    let mut nest =
        Nest { function: unit.function, numbers: &numbers, loops: Vec::new(), around: Vec::new(), repeated: 0 };
    nest.find_loops(unit.function.nested(), 1);
    let (spans, indices): (Vec<_>, Vec<_>) = nest.loops.iter().map(|found| (found.inst.loc.span, found.index)).unzip();
    let first = *spans.first()?;
    let trips = nest.independent_trips(MAX_ITEMS / unit.geometry()?.item_count().max(1));
    let trips =
        trips.map_err(|why| unit.remarks.declined(first, format!("its iterations stay in one thread: {why}"))).ok()?;
    rewrite(unit.function, &mut |builder, inst| match inst.op {
        Op::Core(CoreOp::For { index, start, compare, end, step, body, .. }) if indices.contains(&index.0) => {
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
    for span in spans {
        unit.remarks.applied(span, format!("its {trips} iterations are independent, and are spread over threads"));
    }
    Some(trips)
}

struct Nest<'a> {
    function: &'a Function,
    numbers: &'a Numbers<'a>,
    loops: Vec<Loop<'a>>,
    /// The accesses outside `loops`, and the weight of the code there.
    around: Vec<Reference>,
    repeated: usize,
}

/// A loop, with the accesses that reach outside one iteration.
pub(super) struct Loop<'a> {
    pub(super) inst: &'a Inst,
    pub(super) index: Value,
    pub(super) body: &'a Region,
    pub(super) references: Vec<Reference>,
}

impl<'a> Loop<'a> {
    pub(super) fn of(function: &Function, numbers: &Numbers, inst: &'a Inst) -> Option<Self> {
        let Op::Core(CoreOp::For { index, ref body, .. }) = inst.op else { return None };
        let (mut references, inside) = (Reference::all(function, numbers, body), defined_in(inst));
        references.retain(|reference| !reference.root().is_some_and(|root| inside.contains(&root)));
        Some(Self { inst, index: index.0, body, references })
    }

    fn moves_a_store(&self) -> bool {
        self.references
            .iter()
            .any(|store| store.is_store && store.space == Space::Global && store.stride(self.index) != 0)
    }
}

impl<'a> Nest<'a> {
    fn find_loops(&mut self, region: &'a Region, weight: usize) {
        for inst in &region.insts {
            if let Some(found) = Loop::of(self.function, self.numbers, inst).filter(Loop::moves_a_store) {
                self.loops.push(found);
                continue;
            }
            self.around.extend(Reference::of(self.function, self.numbers, inst));
            let known = self.loops.len();
            for inner in inst.op.regions() {
                self.find_loops(inner, if is_loop(inst) { 4 } else { weight });
            }
            self.repeated += if is_loop(inst) && self.loops.len() == known { MAX_REPEATED_SIZE + 1 } else { weight };
        }
    }

    /// The most iterations that a loop has, if each new work-item could take one of every loop.
    fn independent_trips(&self, most: u64) -> Result<i64, &'static str> {
        let steppings = self.loops.iter().map(|found| self.stepping(found)).collect::<Result<Vec<_>, _>>()?;
        let (start, step, _) = &steppings[0];
        let trips = steppings.iter().map(|stepping| stepping.2).max().unwrap_or(0);
        if steppings.iter().any(|other| (&other.0, &other.1) != (start, step)) {
            return Err("another loop that stores starts or steps differently");
        }
        let reach = self.numbers.range_of(start).plus(Interval::new(0, trips).scaled(*step));
        if trips < 2 || !reach.within(Interval::of_type(Scalar::Int)) || trips > most.into() {
            return Err("it is too short or too long");
        }
        if has_other_effects(self.function.nested()) || self.loops.iter().any(|found| escapes(found.body)) {
            return Err("it can end early, or the kernel uses an atomic");
        }
        if self.loops.iter().any(|found| !outer_writes(found.body).is_empty()) {
            return Err("a variable carries a value from one iteration to the next");
        }
        let stores = || self.loops.iter().flat_map(|found| &found.references).filter(|reference| reference.is_store);
        let spoils = |outer: &Reference| outer.is_store || stores().any(|store| store.may_share_root(outer));
        if self.repeated > MAX_REPEATED_SIZE || self.around.iter().any(spoils) {
            return Err("the code around it cannot be repeated for each iteration");
        }

        let iteration =
            Iteration { step: *step, trips, in_loops: defined_in_loops(self.function), numbers: self.numbers };
        if !iteration.owns_what_it_writes(&self.loops) {
            return Err("one iteration may write what another reads or writes");
        }
        Ok(trips as i64)
    }

    /// A loop's start, its step and its most iterations.
    fn stepping(&self, found: &Loop) -> Result<(Affine, i64, i128), &'static str> {
        let Op::Core(CoreOp::For { start, end, step, .. }) = found.inst.op else { return Err("it is not counted") };
        let ids = global_ids(self.function);
        let follows_ids = |bound| self.numbers.form(bound).terms.iter().all(|term| ids.contains(&Some(term.0)));
        let trips = self.numbers.trips(&found.inst.op).filter(|_| follows_ids(start) && follows_ids(end));
        let (trips, step) = trips.zip(self.numbers.integer_value(step)).ok_or("its length is not known at launch")?;
        Ok((self.numbers.form(start), step, trips.high))
    }
}

/// The iterations with one number, in loops that start and step alike.
pub(super) struct Iteration<'a> {
    pub(super) step: i64,
    pub(super) trips: i128,
    /// The values that can change within a work-item.
    pub(super) in_loops: HashSet<Value>,
    pub(super) numbers: &'a Numbers<'a>,
}

impl Iteration<'_> {
    /// Whether no other iteration of the same work-item reaches a byte that this one stores.
    pub(super) fn owns_what_it_writes(&self, loops: &[Loop]) -> bool {
        let all = || loops.iter().flat_map(|found| found.references.iter().map(|reference| (found.index, reference)));
        let mut seen = HashSet::new();
        let mut stores = all().map(|(_, store)| store).filter(|store| store.is_store && seen.insert(store.root()));
        stores.all(|store| self.owns(all().filter(|(_, other)| other.may_share_root(store))).is_some())
    }

    /// Either each iteration stays within a stretch shorter than the loop's stride (a row), or on multiples of a pitch
    /// that the whole loop does not cover (a column).
    fn owns<'r>(&self, references: impl Iterator<Item = (Value, &'r Reference)>) -> Option<()> {
        let mut shared: Option<(Affine, i64)> = None;
        let (mut reach, mut pitch, mut first, mut widest) = (None::<Interval>, 0, None, 0);
        for (index, reference) in references {
            let bytes = &reference.address.as_ref()?.bytes;
            let outer =
                (bytes.filtered(|atom, _| !self.in_loops.contains(&atom)).with_constant(0), bytes.factor(index));
            let inner = bytes.filtered(|atom, _| atom != index && self.in_loops.contains(&atom));
            (*shared.get_or_insert_with(|| outer.clone()) == outer).then_some(())?;
            let touched = self.numbers.range_of(&inner).plus(Interval::below(reference.ty.bytes()));
            reach = Some(reach.map_or(touched, |reach| reach.join(touched)));
            pitch = gcd(gcd(pitch, inner.common_factor()), inner.constant - *first.get_or_insert(inner.constant));
            widest = widest.max(i128::from(reference.ty.bytes()));
        }
        let stride = (i128::from(shared?.1) * i128::from(self.step)).abs();
        let in_row = reach?.high - reach?.low < stride;
        (in_row || widest <= stride && stride.saturating_mul(self.trips) <= pitch.into()).then_some(())
    }
}
