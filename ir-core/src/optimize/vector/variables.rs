//! Keeps two variables that take the lanes of one pair of halves as one, so that a loop need not part and join them.

use crate::ir::{CoreOp, Function, GpuOp, Op, Scalar, Type, Var};
use crate::optimize::rewrite::rewrite;
use hashbrown::{HashMap, HashSet};

pub(super) fn pair_variables(function: &mut Function) {
    let places = paired_variables(function);
    if places.is_empty() {
        return;
    }
    let mut declared = HashSet::new();
    let mut pairs = HashMap::new();
    rewrite(function, &mut |builder, mut inst| {
        let Op::Core(CoreOp::Declare { var, .. } | CoreOp::Read { var } | CoreOp::Write { var, .. }) = inst.op else {
            return builder.insts.push(inst);
        };
        let (Some(&(first, lane)), Some(element)) = (places.get(&var), builder.function.vars[var].ty.scalar()) else {
            return builder.insts.push(inst);
        };
        let (ty, name) = (Type::Vector { element, lanes: 2 }, builder.function.vars[first].name.clone());
        let pair = *pairs.entry(first).or_insert_with(|| builder.function.new_var(name.as_deref(), ty));
        if matches!(inst.op, Op::Core(CoreOp::Declare { .. })) && declared.insert(pair) {
            let init = Some(builder.zero(ty));
            builder.effect(CoreOp::Declare { var: pair, init });
        }
        let vector = builder.read(pair);
        if let Some(&value) = inst.op.operands().first() {
            let mut lanes = [value; 2];
            lanes[usize::from(1 - lane)] = builder.value(GpuOp::Lane { vector, lane: 1 - lane }, element);
            let changed = builder.value(GpuOp::Pack { lanes: lanes.into() }, ty);
            builder.write(pair, changed);
        } else if inst.result.is_some() {
            inst.op = GpuOp::Lane { vector, lane }.into();
            builder.insts.push(inst);
        }
    });
}

/// For each variable of a pair, the first of the two and its own lane. Both are declared in one region.
fn paired_variables(function: &mut Function) -> HashMap<Var, (Var, u8)> {
    let (mut homes, mut region_count) = (HashMap::new(), 0);
    function.edit_body(|_, body| {
        body.for_each_region_mut(&mut |region| {
            region_count += 1;
            for inst in &region.insts {
                if let Op::Core(CoreOp::Declare { var, .. }) = inst.op {
                    homes.insert(var, region_count);
                }
            }
        })
    });
    let (mut lanes, mut low_holders, mut places) = (HashMap::new(), HashMap::new(), HashMap::new());
    let is_pair =
        |vector| matches!(function.type_of(vector), Type::Vector { element: Scalar::F16 | Scalar::BF16, lanes: 2 });
    function.walk(&mut |inst| match inst.op {
        Op::Gpu(GpuOp::Lane { vector, lane }) if is_pair(vector) => lanes.extend(inst.result.zip(Some((vector, lane)))),
        Op::Core(CoreOp::Write { var, value }) if !places.contains_key(&var) => match lanes.get(&value) {
            Some(&(vector, 0)) => low_holders.extend([(vector, var)]),
            Some((vector, _)) => {
                let is_free = |low: &Var| *low != var && !places.contains_key(low) && homes.get(low) == homes.get(&var);
                if let Some(low) = low_holders.get(vector).copied().filter(is_free) {
                    places.extend([(low, (low, 0)), (var, (low, 1))]);
                }
            }
            None => {}
        },
        _ => {}
    });
    places
}
