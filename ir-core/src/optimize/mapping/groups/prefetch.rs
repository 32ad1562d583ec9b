//! In a loop that fills local memory and then works on it, loads the next iteration's data during that work.

use crate::analysis::{Dependence, Effect, Numbers, Reference, defined_in, effect, is_barrier};
use crate::ir::{BinaryOp, Builder, CompareOp, CoreOp, Function, Inst, Op, Region, Renaming, Space, Value};
use crate::optimize::counted::Counted;
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::vec::Vec;
use hashbrown::HashSet;

/// What is fetched ahead waits in registers.
const MAX_BYTES: u32 = 128;

pub(crate) fn prefetch(unit: &mut Unit) -> bool {
    if !unit.function.nested().any(&mut is_barrier) {
        return false;
    }
    let numbers = unit.numbers();
    let dependence = Dependence::of(unit.function, unit.function.nested(), &numbers);
    let mut changed = false;
    rewrite(unit.function, &mut |builder, mut inst| {
        let counted = Counted::of(&inst, &numbers).filter(|(counted, _)| counted.trips > 1);
        let found =
            counted.and_then(|(counted, body)| Fetch::of(builder.function, &numbers, &dependence, counted, body));
        if let Some((fetch, Op::Core(CoreOp::For { body, .. }))) = found.zip(Some(&mut inst.op)) {
            fetch.move_ahead(builder, body);
            unit.remarks.applied(inst.loc.span, "loads the next iteration's data while it works on this one's");
            changed = true;
        }
        builder.insts.push(inst);
    });
    changed
}

/// The loads before one of a loop's barriers that can be made an iteration early.
struct Fetch {
    counted: Counted,
    /// They and all else there that follows from the index alone.
    insts: Vec<Inst>,
    loaded: Vec<Value>,
    barrier: usize,
}

impl Fetch {
    fn of(
        function: &Function,
        numbers: &Numbers,
        dependence: &Dependence,
        counted: Counted,
        body: &Region,
    ) -> Option<Self> {
        body.insts.iter().any(is_barrier).then_some(())?;
        let is_steady = |load: Reference| {
            load.space == Space::Global && load.root().is_some_and(|root| !dependence.is_written(root))
        };
        let (mut insts, mut loaded, mut late) = (Vec::new(), Vec::new(), HashSet::new());
        for (position, inst) in body.insts.iter().enumerate() {
            if is_barrier(inst) && !loaded.is_empty() {
                let bytes: u32 = loaded.iter().map(|&value| function.type_of(value).bytes()).sum();
                return (bytes <= MAX_BYTES).then_some(Self { counted, insts, loaded, barrier: position });
            }
            let (mut is_late, mut loads) = (false, false);
            inst.for_each_use(&mut |value| is_late |= late.contains(&value));
            inst.walk(&mut |inner| match Reference::of(function, numbers, inner) {
                Some(load) => (is_late, loads) = (is_late || !is_steady(load), true),
                None => {
                    is_late |= effect(&inner.op) != Effect::None && !matches!(inner.op, Op::Core(CoreOp::If { .. }))
                }
            });
            if is_late {
                late.extend(defined_in(inst));
            } else {
                insts.push(inst.clone());
                loaded.extend(inst.result.filter(|&result| loads && function.type_of(result).lanes().is_some()));
            }
        }
        None
    }

    fn build(&self, builder: &mut Builder, index: Value) -> Vec<Value> {
        let mut renaming = Renaming::default();
        renaming.bind(self.counted.index, index);
        for inst in &self.insts {
            let copy = renaming.copy(inst, builder.function);
            builder.insts.push(copy);
        }
        self.loaded.iter().map(|&value| renaming.value(value)).collect()
    }

    /// Appends the first iteration's loads, and has `body` make each next one's.
    fn move_ahead(&self, builder: &mut Builder, body: &mut Region) {
        let first = self.build(builder, self.counted.start);
        let vars: Vec<_> = first.into_iter().map(|value| builder.declare(Some("next"), value)).collect();
        let last = builder.constant(self.counted.trips as i32 - 1);
        let last = self.counted.index_at(builder, last);
        let refill = builder.region(|builder| {
            let has_next = builder.compare(CompareOp::Ne, self.counted.index, last);
            builder.when(has_next, |builder| {
                let next = builder.binary_by(BinaryOp::Add, self.counted.index, self.counted.step);
                self.build(builder, next).into_iter().zip(&vars).for_each(|(value, &var)| builder.write(var, value));
            });
        });
        for inst in &mut body.insts[..self.barrier] {
            if let Some(at) = self.loaded.iter().position(|&value| Some(value) == inst.result) {
                inst.op = CoreOp::Read { var: vars[at] }.into();
            }
        }
        body.insts.splice(self.barrier + 1..self.barrier + 1, refill.insts);
    }
}
