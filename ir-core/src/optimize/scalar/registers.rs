//! Turns a private array whose indices are all constants into variables.

use crate::analysis::{Numbers, Reference};
use crate::ir::{Allocation, Builder, Const, CoreOp, Function, GpuOp, Inst, Op, Scalar, Space, Type, Value, Var};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

/// The scalars of an allocation that are used, by their offset.
type Cells = BTreeMap<i64, Scalar>;

/// Whether any array went.
pub(crate) fn promote_arrays(unit: &mut Unit) -> bool {
    let is_private = |ty| matches!(ty, Type::Ptr { space: Space::Private, .. });
    if !unit.function.values.values().any(|slot| is_private(slot.ty)) {
        return false;
    }
    let numbers = unit.numbers();
    let arrays = survey(unit.function, &numbers);
    let mut vars: BTreeMap<(Value, i64), Var> = BTreeMap::new();
    for (&root, cells) in &arrays {
        let name = unit.function.values[root].name.clone().unwrap_or_else(|| "element".into());
        for (position, (&offset, &scalar)) in cells.iter().flatten().enumerate() {
            vars.insert((root, offset), unit.function.new_var(Some(&format!("{name}{position}")), scalar.into()));
        }
    }
    rewrite(unit.function, &mut |builder, inst| {
        if let Some((&root, cells)) = inst.result.and_then(|result| arrays.get_key_value(&result)) {
            match cells {
                Ok(cells) => {
                    unit.remarks.applied(inst.loc.span, format!("kept in {} registers", cells.len()));
                    for (&offset, &scalar) in cells {
                        let zero = builder.constant(Const::zero(scalar));
                        builder.effect(CoreOp::Declare { var: vars[&(root, offset)], init: Some(zero) });
                    }
                }
                Err(reason) => unit.remarks.declined(inst.loc.span, format!("stays in memory: {reason}")),
            }
        }
        let reference = Reference::of(builder.function, &numbers, &inst);
        match reference.and_then(|reference| Some((lanes(&reference, &vars)?, reference))) {
            Some((lanes, reference)) => replace_access(builder, &reference, &lanes),
            None => builder.insts.push(inst),
        }
    });
    !vars.is_empty()
}

/// Each private allocation, with its cells or why it must stay.
fn survey(function: &Function, numbers: &Numbers) -> BTreeMap<Value, Result<Cells, &'static str>> {
    let mut arrays = BTreeMap::new();
    function.walk(&mut |inst| {
        let root_of = |pointer| numbers.address(pointer).map(|address| address.root);
        if let Some(Allocation { pointer, space: Space::Private, .. }) = Allocation::of(function, inst) {
            arrays.insert(pointer, Ok(Cells::new()));
        } else if let Some(reference) = Reference::of(function, numbers, inst) {
            if let Some(array) = root_of(reference.base).and_then(|root| arrays.get_mut(&root))
                && let Ok(cells) = array
                && let Err(reason) = add_cells(cells, &reference)
            {
                *array = Err(reason);
            }
        } else if inst.result.and_then(root_of).is_none() {
            let yielded = inst.op.regions().into_iter().filter_map(|region| region.result);
            for root in inst.op.operands().into_iter().chain(yielded).filter_map(root_of) {
                arrays.entry(root).and_modify(|array| *array = Err("a reference to it is kept or copied"));
            }
        }
    });
    arrays
}

fn add_cells(cells: &mut Cells, reference: &Reference) -> Result<(), &'static str> {
    let offset = reference.address.as_ref().and_then(|address| address.bytes.as_constant());
    let (offset, (scalar, count)) = offset.zip(reference.ty.lanes()).ok_or("an index is known only at run time")?;
    let size = i64::from(scalar.size());
    for offset in (0..i64::from(count)).map(|lane| offset + lane * size) {
        let clashes = |(&start, &held): (&i64, &Scalar)| {
            start + i64::from(held.size()) > offset && (start, held) != (offset, scalar)
        };
        if cells.range(offset - 7..offset + size).any(clashes) {
            return Err("its bytes are used as different types");
        }
        cells.insert(offset, scalar);
    }
    Ok(())
}

/// The variable of each lane of an access.
fn lanes(reference: &Reference, vars: &BTreeMap<(Value, i64), Var>) -> Option<Vec<Var>> {
    let (address, (scalar, count)) = reference.address.as_ref().zip(reference.ty.lanes())?;
    let offset = |lane| address.bytes.constant + i64::from(lane) * i64::from(scalar.size());
    (0..count).map(|lane| vars.get(&(address.root, offset(lane))).copied()).collect()
}

fn replace_access(builder: &mut Builder, reference: &Reference, vars: &[Var]) {
    let (value, is_vector) = (reference.value, reference.ty.scalar().is_none());
    if reference.is_store {
        for (&var, lane) in vars.iter().zip(0..) {
            let part = if is_vector {
                builder.value(GpuOp::Lane { vector: value, lane }, builder.function.vars[var].ty)
            } else {
                value
            };
            builder.write(var, part);
        }
        return;
    }
    let op: Op = if is_vector {
        GpuOp::Pack { lanes: vars.iter().map(|&var| builder.read(var)).collect() }.into()
    } else {
        CoreOp::Read { var: vars[0] }.into()
    };
    builder.insts.push(Inst { result: Some(value), op, loc: builder.loc });
}
