//! Finds the length of a loop such as `for (s = 128; s > 0; s /= 2)`, or of a nest whose inner loops follow the outer
//! ones, by running it on what is constant.

use super::simplify::evaluate;
use crate::analysis::{Numbers, escapes, is_loop, written_by};
use crate::ir::{BinaryOp, Builder, Const, CoreOp, Function, Inst, JavaOp, Op, Region, Type, Value, Var};
use crate::limits::MAX_UNROLLED_SIZE;
use hashbrown::HashMap;

/// How many instructions before a loop are searched for the first values of its variables.
const LOOK_BACK: usize = 256;

/// No longer loop is followed to its end.
const MAX_TRIPS: i64 = 32;

#[derive(Clone, Copy)]
pub(super) struct Length {
    pub(super) trips: i64,
    /// The ops that it comes to with every loop in it unrolled.
    pub(super) size: usize,
}

/// `builder` holds what precedes the loop `inst`.
pub(super) fn simulate(builder: &Builder, inst: &Inst, numbers: &Numbers) -> Option<Length> {
    let (values, vars) = (HashMap::new(), HashMap::new());
    let mut run = Simulation { function: builder.function, numbers, values, vars, size: 0 };
    builder.insts[builder.insts.len().saturating_sub(LOOK_BACK)..].iter().for_each(|before| run.step(before));
    let trips = run.whole_loop(inst)?;
    Some(Length { trips, size: run.size })
}

struct Simulation<'a> {
    function: &'a Function,
    numbers: &'a Numbers<'a>,
    values: HashMap<Value, Option<Const>>,
    vars: HashMap<Var, Option<Const>>,
    size: usize,
}

impl Simulation<'_> {
    fn constant(&self, value: Value) -> Option<Const> {
        self.numbers.constant(value).or_else(|| *self.values.get(&value)?)
    }

    /// The number of iterations, if constants decide it and those of the loops inside.
    fn whole_loop(&mut self, inst: &Inst) -> Option<i64> {
        if inst.op.regions().into_iter().any(escapes) {
            return None;
        }
        for trips in 0..=MAX_TRIPS {
            if !self.goes_on(&inst.op, trips)? {
                return Some(trips);
            }
            match &inst.op {
                Op::Core(CoreOp::While { body, update, .. }) => self.region(body).and_then(|()| self.region(update))?,
                op => self.region(op.regions()[0])?,
            }
        }
        None
    }

    /// Whether the loop has another iteration after `trips` of them.
    fn goes_on(&mut self, op: &Op, trips: i64) -> Option<bool> {
        let test = match *op {
            Op::Core(CoreOp::While { body_first: true, .. }) if trips == 0 => return Some(true),
            Op::Core(CoreOp::While { ref test, .. }) => self.region(test).and_then(|()| self.constant(test.result?)),
            Op::Core(CoreOp::For { index, start, compare, end, step, .. }) => {
                let next = JavaOp::Binary { op: BinaryOp::Add, lhs: index.0, rhs: step, plain: false };
                let at = if trips == 0 {
                    self.constant(start)
                } else {
                    self.value(&next.into(), self.function.type_of(start))
                };
                self.values.insert(index.0, at);
                self.value(&JavaOp::Compare { op: compare, lhs: index.0, rhs: end }.into(), Type::BOOL)
            }
            _ => None,
        };
        Some(test? == true.into())
    }

    fn region(&mut self, region: &Region) -> Option<()> {
        for inst in &region.insts {
            if is_loop(inst) {
                // Counting the loop itself bounds the search through a deep nest whose innermost loop never runs.
                self.size += 1;
                self.whole_loop(inst)?;
            } else if inst.any(&mut is_loop) {
                return None;
            } else {
                self.step(inst);
                inst.walk(&mut |_| self.size += 1);
            }
        }
        (self.size <= MAX_UNROLLED_SIZE).then_some(())
    }

    /// Runs one instruction, without entering its regions.
    fn step(&mut self, inst: &Inst) {
        let outcome = match inst.op {
            Op::Core(CoreOp::Read { var }) => self.vars.get(&var).copied().flatten(),
            Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }) => {
                self.vars.insert(var, self.constant(value));
                return;
            }
            ref op => inst.result.and_then(|result| self.value(op, self.function.type_of(result))),
        };
        written_by(inst).iter().for_each(|var| _ = self.vars.remove(var));
        self.values.extend(inst.result.map(|result| (result, outcome)));
    }

    fn value(&self, op: &Op, ty: Type) -> Option<Const> {
        evaluate(op, ty, &|value| self.constant(value))
    }
}
