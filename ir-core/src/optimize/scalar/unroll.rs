//! Unrolls short loops completely, which makes their indices constants.

use super::simplify::evaluate;
use crate::analysis::{Numbers, Reference, declared_label, escapes, is_loop};
use crate::ir::{Builder, Const, CoreOp, Function, GpuOp, Inst, Label, Op, Region, Renaming, Space, Type, Value, Var};
use crate::limits::MAX_UNROLLED_SIZE;
use crate::optimize::counted::Counted;
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The most iterations, and the most ops that they may come to.
struct Budget {
    trips: i64,
    size: usize,
}

const USUAL: Budget = Budget { trips: 32, size: 1536 };

/// Constant indices let a private array live in registers, which is worth more code.
const WITH_PRIVATE_ARRAY: Budget = Budget { trips: 128, size: 4096 };

/// A shorter row is a few wide accesses.
const MIN_ROW: i64 = 8;

/// Whether any loop was unrolled. On a GPU, a loop over a work-item's own row stays: threads may be able to share it.
pub(crate) fn unroll(unit: &mut Unit) -> bool {
    let numbers = unit.numbers();
    let rows = if unit.device.is_gpu { row_loops(unit.function, &numbers, unit.function.nested()) } else { Vec::new() };
    unroll_where(unit, &numbers, &|label| !rows.contains(&label))
}

/// Unrolls the loops over rows that the mapping has left as they were.
pub(crate) fn unroll_rows(unit: &mut Unit) -> bool {
    let numbers = unit.numbers();
    let rows = row_loops(unit.function, &numbers, unit.function.nested());
    !rows.is_empty() && unroll_where(unit, &numbers, &|label| rows.contains(&label))
}

/// The outermost loops that step along a row of global memory, and use no other memory.
fn row_loops(function: &Function, numbers: &Numbers, region: &Region) -> Vec<Label> {
    let is_row_loop = |inst: &Inst| {
        let Some((counted, body)) =
            Counted::of(inst, numbers).filter(|(counted, _)| (MIN_ROW..=USUAL.trips).contains(&counted.trips))
        else {
            return false;
        };
        let walks_row = |reference: &Reference| {
            let (size, terms) =
                (i64::from(reference.ty.bytes()), reference.address.iter().flat_map(|address| &address.bytes.terms));
            let nearest_row = terms.filter(|term| term.0 != counted.index).map(|term| term.1.abs()).min();
            reference.stride(counted.index).abs() == size
                && nearest_row.is_some_and(|bytes| bytes >= counted.trips * size)
        };
        let references = Reference::all(function, numbers, body);
        references.iter().all(|reference| reference.space == Space::Global) && references.iter().any(walks_row)
    };
    let within = |inst: &Inst| match is_loop(inst) {
        true => declared_label(&inst.op).filter(|_| is_row_loop(inst)).into_iter().collect(),
        false => {
            inst.op.regions().into_iter().flat_map(|inner| row_loops(function, numbers, inner)).collect::<Vec<_>>()
        }
    };
    region.insts.iter().flat_map(within).collect()
}

fn unroll_where(unit: &mut Unit, numbers: &Numbers, is_chosen: &dyn Fn(Label) -> bool) -> bool {
    let mut room = MAX_UNROLLED_SIZE.saturating_sub(unit.function.nested().size());
    let mut changed = false;
    rewrite(unit.function, &mut |builder, inst| {
        let trips = match inst.op {
            _ if !declared_label(&inst.op).is_some_and(is_chosen) => None,
            Op::Core(CoreOp::For { .. }) => Counted::of(&inst, numbers).map(|(counted, _)| counted.trips),
            Op::Core(CoreOp::While { .. }) => simulated_trips(builder, &inst, numbers),
            _ => None,
        };
        let Some(trips) = trips else { return builder.insts.push(inst) };
        let size = inst.op.regions().into_iter().map(Region::size).sum::<usize>().saturating_mul(trips as usize);
        let fits =
            budget(builder.function, &inst, trips).is_some_and(|budget| trips <= budget.trips && size <= budget.size);
        if !fits || size > room {
            return builder.insts.push(inst);
        }
        (room, changed) = (room - size, true);
        unit.remarks.applied(inst.loc.span, format!("unrolled all {trips} iterations"));
        expand(builder, &inst, trips, numbers);
    });
    changed
}

fn budget(function: &Function, inst: &Inst, trips: i64) -> Option<Budget> {
    let is_private = |base| matches!(function.type_of(base), Type::Ptr { space: Space::Private, .. });
    let regions = inst.op.regions();
    // A private array that is indexed in a loop which stays cannot leave memory anyway.
    if trips > 1 && regions.iter().any(|region| region.any(&mut is_loop)) {
        return None;
    }
    let uses_private = inst.any(&mut |inner| matches!(inner.op, Op::Gpu(GpuOp::Load { base, .. } | GpuOp::Store { base, .. }) if is_private(base)));
    Some(if uses_private { WITH_PRIVATE_ARRAY } else { USUAL })
}

fn expand(builder: &mut Builder, inst: &Inst, trips: i64, numbers: &Numbers) {
    if let Some((counted, body)) = Counted::of(inst, numbers) {
        for trip in 0..trips {
            let trip = builder.constant(trip as i32);
            counted.build_trip(builder, body, trip);
        }
    } else if let Op::Core(CoreOp::While { body_first, test, body, update, .. }) = &inst.op {
        let rounds = (0..trips).flat_map(|_| [body, update, test]);
        for region in (!body_first).then_some(test).into_iter().chain(rounds) {
            let mut copy = Renaming::default().copy_region(region, None, builder.function);
            builder.insts.append(&mut copy.insts);
        }
    }
}

/// The length of a loop such as `for (s = 128; s > 0; s /= 2)`, found by running it on what is constant.
fn simulated_trips(builder: &Builder, inst: &Inst, numbers: &Numbers) -> Option<i64> {
    const LOOK_BACK: usize = 256;
    let Op::Core(CoreOp::While { body_first, test, body, update, .. }) = &inst.op else { return None };
    if [test, body, update].into_iter().any(escapes) {
        return None;
    }
    let mut run = Simulation { function: builder.function, numbers, values: HashMap::new(), vars: HashMap::new() };
    run.execute(&builder.insts[builder.insts.len().saturating_sub(LOOK_BACK)..]);
    for trips in 0..=USUAL.trips {
        if trips > 0 || !body_first {
            run.execute(&test.insts);
            if run.constant(test.result?)? == false.into() {
                return Some(trips);
            }
        }
        run.execute(&body.insts);
        run.execute(&update.insts);
    }
    None
}

struct Simulation<'a> {
    function: &'a Function,
    numbers: &'a Numbers<'a>,
    values: HashMap<Value, Option<Const>>,
    vars: HashMap<Var, Option<Const>>,
}

impl Simulation<'_> {
    fn constant(&self, value: Value) -> Option<Const> {
        self.numbers.constant(value).or_else(|| *self.values.get(&value)?)
    }

    fn execute(&mut self, insts: &[Inst]) {
        for inst in insts {
            let outcome = match inst.op {
                Op::Core(CoreOp::Read { var }) => self.vars.get(&var).copied().flatten(),
                Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }) => {
                    self.vars.insert(var, self.constant(value));
                    continue;
                }
                ref op => inst
                    .result
                    .and_then(|result| evaluate(op, self.function.type_of(result), &|value| self.constant(value))),
            };
            inst.walk(&mut |inner| {
                if let Op::Core(CoreOp::Write { var, .. }) = inner.op {
                    self.vars.remove(&var);
                }
            });
            self.values.extend(inst.result.map(|result| (result, outcome)));
        }
    }
}
