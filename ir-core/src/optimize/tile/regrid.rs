//! Undoes a program's own numbering of its blocks.
//!
//! A flat grid often finds its row and column by division, in an order that suits a cache. The order of blocks is
//! free, so if they come to each pair once, the row and the column can be the block's ids, along which blocks merge.
//! The arithmetic may be anything: it is simply carried out for every block.

use super::rewrite::define_as;
use crate::analysis::gcd;
use crate::ir::{Axis, BinaryOp, Check, Const, Function, Geometry, GpuOp, IdKind, Inst, JavaOp, Op, Value, eval};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::vec::Vec;
use alloc::{format, vec};
use hashbrown::{HashMap, HashSet};

/// The most numbers that are worked out, for all values and blocks together.
const MAX_NUMBERS: u64 = 1 << 22;

/// The integers that follow from constants and the block's ids alone. Each has one number, or one for every block.
struct Numbering {
    blocks: usize,
    values: HashMap<Value, Vec<Const>>,
    /// The values that vary and are used for anything else.
    used: Vec<Value>,
}

/// A value that is `least + step * id`, for the id along `axis` of the new grid.
struct Coordinate {
    least: i64,
    step: i64,
    axis: usize,
}

pub(super) fn regrid(unit: &mut Unit) -> Option<()> {
    let grid = unit.geometry().filter(|grid| grid.item_count() > 1 && divides_ids(unit))?;
    let numbering = Numbering::of(unit.function, grid)?;
    let mut ids: Vec<Vec<u32>> = Vec::new();
    let mut coordinates = HashMap::new();
    for &value in &numbering.used {
        let (least, step, along) = count_off(&numbering.values[&value])?;
        let axis = ids.iter().position(|other| *other == along).unwrap_or(ids.len());
        ids.extend((axis == ids.len()).then_some(along));
        coordinates.insert(value, Coordinate { least, step, axis });
    }
    let extents = extents_if_covered(&ids, numbering.blocks).filter(|_| ids.len() > 1)?;

    rewrite(unit.function, &mut |builder, inst| {
        let Some(result) = inst.result else { return builder.insts.push(inst) };
        if let Some(&Coordinate { least, step, axis }) = coordinates.get(&result) {
            let id = builder.id(IdKind::Group, Axis::ALL[axis]);
            let id = builder.convert(id, numbering.values[&result][0].ty());
            let scaled = builder.binary_by(BinaryOp::Mul, id, step);
            let value = builder.binary_by(BinaryOp::Add, scaled, least);
            define_as(builder, result, value);
        } else if let Some(numbers) = numbering.values.get(&result) {
            // What varied is now unused, and a check among it has passed for every block.
            let value = builder.constant(numbers[0]);
            define_as(builder, result, value);
        } else {
            builder.insts.push(inst);
        }
    });
    unit.kernel.geometry = Some(Geometry::of_groups(extents, [1; 3]));
    unit.remarks.applied(unit.function.span, format!("the blocks form a grid of {}x{}", extents[0], extents[1]));
    unit.simplify();
    Some(())
}

/// Whether anything is made of the block's ids that is not a sum of their multiples.
fn divides_ids(unit: &Unit) -> bool {
    let mut varying = HashSet::new();
    unit.function.nested().any(&mut |inst| {
        let varies = inst.op.operands().iter().any(|operand| varying.contains(operand));
        varying.extend(inst.result.filter(|_| varies || matches!(inst.op, Op::Gpu(GpuOp::Id { .. }))));
        let Op::Java(JavaOp::Binary { op, .. }) = inst.op else { return false };
        varies && !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)
    })
}

impl Numbering {
    fn of(function: &Function, grid: Geometry) -> Option<Self> {
        let mut room = MAX_NUMBERS.checked_sub(grid.item_count())?;
        let mut numbering = Self { blocks: grid.item_count() as usize, values: HashMap::new(), used: Vec::new() };
        let overflows = function.nested().any(&mut |inst| {
            if let Some((result, numbers)) = inst.result.zip(numbering.numbers(function, inst, grid)) {
                room = room.saturating_sub(numbers.len() as u64);
                numbering.values.insert(result, numbers);
            } else {
                numbering.used.extend(inst.op.operands());
            }
            numbering.used.extend(inst.op.regions().into_iter().filter_map(|region| region.result));
            room == 0
        });
        let mut seen = HashSet::new();
        numbering.used.retain(|value| {
            numbering.values.get(value).is_some_and(|numbers| numbers.len() > 1) && seen.insert(*value)
        });
        (!overflows).then_some(numbering)
    }

    fn numbers(&self, function: &Function, inst: &Inst, grid: Geometry) -> Option<Vec<Const>> {
        let ty = function.type_of(inst.result?).scalar().filter(|ty| !ty.is_floating())?;
        let mut numbers = match inst.op {
            Op::Gpu(GpuOp::Id { axis, .. }) => {
                let inner: u32 = grid.items[..axis as usize].iter().product();
                let id = |block| Const::from((block / inner % grid.items[axis as usize]) as i32);
                (0..self.blocks as u32).map(id).collect()
            }
            Op::Gpu(GpuOp::Check { value, check: Check::Divisor, .. }) => {
                self.values.get(&value).filter(|divisors| divisors.iter().all(|divisor| divisor.bits() != 0))?.clone()
            }
            ref op => {
                let operands = op.operands();
                let known: Vec<_> = operands.iter().map(|operand| self.values.get(operand)).collect::<Option<_>>()?;
                let at = |block: usize, value| {
                    let numbers = known[operands.iter().position(|&operand| operand == value)?];
                    numbers.get(block).or(numbers.first()).copied()
                };
                let count = known.iter().map(|numbers| numbers.len()).max().unwrap_or(1);
                (0..count).map(|block| eval::fold(op, ty, &|value| at(block, value))).collect::<Option<Vec<_>>>()?
            }
        };
        if numbers.iter().all(|&number| number == numbers[0]) {
            numbers.truncate(1);
        }
        Some(numbers)
    }
}

/// The least of some different integers, the greatest step that reaches them all, and how many steps each takes.
fn count_off(numbers: &[Const]) -> Option<(i64, i64, Vec<u32>)> {
    let number = |number: &Const| i32::try_from(number.as_integer().filter(|_| number.ty().is_integer())?).ok();
    let numbers: Vec<i64> = numbers.iter().map(|each| number(each).map(i64::from)).collect::<Option<_>>()?;
    let least = *numbers.iter().min()?;
    let step = numbers.iter().fold(0, |step, number| gcd(step, number - least));
    Some((least, step, numbers.iter().map(|number| ((number - least) / step) as u32).collect()))
}

/// The grid that has exactly one block for each combination of `ids`.
fn extents_if_covered(ids: &[Vec<u32>], blocks: usize) -> Option<[u32; 3]> {
    let mut extents = [1; 3];
    for (axis, along) in ids.iter().enumerate() {
        *extents.get_mut(axis)? = along.iter().max()?.checked_add(1)?;
    }
    (Geometry::of_groups(extents, [1; 3]).item_count() == blocks as u64).then_some(())?;
    let mut is_taken = vec![false; blocks];
    let place = |block: usize| ids.iter().zip(extents).fold(0, |place, (along, extent)| place * extent + along[block]);
    (0..blocks).all(|block| !core::mem::replace(&mut is_taken[place(block) as usize], true)).then_some(extents)
}
