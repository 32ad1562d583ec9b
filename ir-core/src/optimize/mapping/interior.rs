//! Finds the box of work-items for which guards, clamps, wrap-around and checks all go one way.
//!
//! A blur that clamps `x - 1` to 0 and `x + 1` to the last column has the interior `1..width - 1`. There its indices are
//! plain sums, so loads can be shared and widened; the few items at the edges run the kernel as written.

use super::ids::{gather_global_ids, global_ids};
use super::reshape::divisor;
use crate::analysis::{Affine, Interval, Numbers, integer_comparison};
use crate::ir::{Axis, Check, CompareOp, Function, GpuOp, IdKind, Inst, JavaOp, MathOp, Op, Value};
use crate::optimize::scalar::{Setting, simplify};
use core::ops::Range;

/// One clamp must go before the next around it is seen.
const ROUNDS: usize = 3;

/// The kernel as it is inside `items`.
pub(super) struct Interior<'m> {
    pub(super) function: Function,
    pub(super) setting: Setting<'m>,
    pub(super) items: [Range<u32>; 3],
}

pub(super) fn interior<'m>(kernel: &Function, mut setting: Setting<'m>) -> Interior<'m> {
    let whole = core::array::from_fn(|axis| setting.ids.get(IdKind::Global, Axis::ALL[axis]));
    let mut function = kernel.clone();
    let mut inside = whole;
    for _ in 0..ROUNDS {
        gather_global_ids(&mut function);
        let numbers = Numbers::of(&function, setting.layouts, setting.ids);
        let mut search = Search { function: &function, numbers, ids: global_ids(&function), whole, inside };
        function.walk(&mut |inst| {
            search.inst(inst);
        });
        if search.inside == inside {
            break;
        }
        inside = search.inside;
        Axis::ALL.iter().for_each(|&axis| setting.ids.set(IdKind::Global, axis, inside[axis as usize]));
        simplify(&mut function, setting);
    }
    gather_global_ids(&mut function);
    Interior { function, setting, items: inside.map(|range| range.low as u32..range.high as u32 + 1) }
}

struct Search<'a> {
    function: &'a Function,
    numbers: Numbers<'a>,
    ids: [Option<Value>; 3],
    whole: [Interval; 3],
    inside: [Interval; 3],
}

impl Search<'_> {
    fn inst(&mut self, inst: &Inst) -> Option<()> {
        let difference = |lhs, rhs| self.numbers.form(lhs).minus(&self.numbers.form(rhs));
        let (form, cuts) = match inst.op {
            Op::Java(JavaOp::Math { op: MathOp::Min | MathOp::Max, ref args })
                if self.function.type_of(args[0]).is_integer() =>
            {
                (difference(args[0], args[1])?, [0, 0])
            }
            Op::Java(JavaOp::Math { op: MathOp::Abs, ref args }) if self.function.type_of(args[0]).is_integer() => {
                (self.numbers.form(args[0]), [0, 0])
            }
            Op::Gpu(GpuOp::Check { value, check: Check::Index { length }, .. }) => {
                (self.numbers.form(value), [0, self.numbers.integer_value(length)?.into()])
            }
            Op::Java(JavaOp::Binary { op, lhs, rhs, .. }) => {
                let period = i128::from(divisor(op, self.numbers.integer_value(rhs)?)?);
                let form = self.numbers.form(lhs);
                let range = self.numbers.range_of(&form);
                let below = (range.low / 2 + range.high / 2).div_euclid(period) * period;
                (form, [below, below + period])
            }
            ref op => {
                let (op, lhs, rhs) = integer_comparison(self.function, op)?;
                let cuts = match op {
                    CompareOp::Lt | CompareOp::Ge => [0, 0],
                    CompareOp::Le | CompareOp::Gt => [1, 1],
                    CompareOp::Eq | CompareOp::Ne => [0, 1],
                };
                (difference(lhs, rhs)?, cuts)
            }
        };
        self.keep_between(&form, cuts)
    }

    /// Shrinks the box until `form` stays on one side of each cut, which lies just below its number, if that is cheap.
    fn keep_between(&mut self, form: &Affine, cuts: [i128; 2]) -> Option<()> {
        let (axis, id) = (0..3).find_map(|axis| Some((axis, self.ids[axis].filter(|&id| form.factor(id) != 0)?)))?;
        let (factor, rest) = (form.factor(id), self.numbers.range_of(&form.filtered(|atom, _| atom != id)));
        let mut inside = self.inside[axis];
        let middle = Interval::point((inside.low + inside.high) / 2).scaled(factor).plus(rest);
        for cut in cuts {
            let allowed = match () {
                () if middle.high < cut => Interval { high: cut - 1 - rest.high, ..Interval::ANY },
                () if middle.low >= cut => Interval { low: cut - rest.low, ..Interval::ANY },
                () => return None,
            };
            inside = inside.meet(allowed.divided_exactly(factor));
        }
        let count = |range: Interval| range.high - range.low + 1;
        (4 * count(inside) >= 3 * count(self.whole[axis])).then(|| self.inside[axis] = inside)
    }
}
