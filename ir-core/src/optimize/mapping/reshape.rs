//! Gives a range more axes: for a work-item's independent loops, or for the row and column packed into one id.

use super::ids::{gather_global_ids, global_ids, replace_ids, scale_and_add};
use super::spread::spread_loops;
use crate::analysis::Affine;
use crate::ir::{Axis, BinaryOp, Builder, IdKind, JavaOp, Op};
use crate::optimize::unit::Unit;
use alloc::format;

/// Below this, a row is too short to be worth an axis.
const MIN_ROW: i64 = 8;

/// A range with new axes must be one whose threads an `int` can number.
pub(super) const MAX_ITEMS: u64 = 1 << 30;

pub(crate) fn reshape(unit: &mut Unit) {
    while let Some(axis) = unit.geometry().and_then(|geometry| geometry.items.iter().position(|&count| count == 1)) {
        let free = Axis::ALL[axis];
        let Some(count) = spread_loops(unit, free).or_else(|| split_id(unit, free)) else { return };
        set_items(unit, free, count);
        gather_global_ids(unit.function);
        unit.simplify();
    }
}

fn set_items(unit: &mut Unit, axis: Axis, count: i64) {
    if let Some(geometry) = &mut unit.kernel.geometry {
        geometry.items[axis as usize] = count as u32;
    }
}

/// Where an id is divided by a constant, as in `x = i % width`, moves the quotient to the unused axis `free`.
/// Returns the number of rows.
fn split_id(unit: &mut Unit, free: Axis) -> Option<i64> {
    let (numbers, ids, items) = (
        unit.numbers(),
        global_ids(unit.function),
        unit.geometry().filter(|geometry| geometry.item_count() <= MAX_ITEMS)?.items,
    );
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
    unit.remarks.applied(span, format!("the range is taken as rows of {row}, which removes the division"));
    Some(i64::from(items[split as usize]) / row)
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
