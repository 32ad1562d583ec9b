//! Tests an index that moves steadily once, at both ends of its loop, where launch facts could not prove it in range.
//!
//! If the test fails, the loop runs with its checks, so a fault is still the one that Java would meet first.

use crate::analysis::{defined_in, has_other_effects, is_check, is_loop};
use crate::ir::{BinaryOp, Builder, Check, CompareOp, CoreOp, GpuOp, Inst, JavaOp, Op, Renaming, Scalar, Type, Value};
use crate::optimize::rewrite::rewrite;
use crate::optimize::unit::Unit;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// The loop is copied, so its body must be modest.
const MAX_BODY_SIZE: usize = 256;

/// The most ops in a subscript. With one product at most, they cannot overflow a `long`.
const MAX_DEPTH: u32 = 6;

pub(crate) fn move_checks_out_of_loops(unit: &mut Unit) -> bool {
    if !unit.function.nested().any(&mut is_check) {
        return false;
    }
    let (numbers, mut changed) = (unit.numbers(), false);
    rewrite(unit.function, &mut |builder, inst| {
        let Op::Core(CoreOp::For {
            index,
            start,
            compare: compare @ (CompareOp::Lt | CompareOp::Le),
            end,
            ref body,
            ..
        }) = inst.op
        else {
            return builder.insts.push(inst);
        };
        let suits = numbers.is_plain(index.0) && builder.type_of(index.0) == Type::INT && body.size() <= MAX_BODY_SIZE;
        if !suits || body.any(&mut is_loop) || has_other_effects(body) {
            return builder.insts.push(inst);
        }
        let definitions = body.insts.iter().filter_map(|inner| Some((inner.result?, inner.op.clone()))).collect();
        let subscripts = Subscripts { index: index.0, inside: defined_in(&inst), definitions };
        let steady = |inner: &Inst| match inner.op {
            Op::Gpu(GpuOp::Check { value, check: Check::Index { length }, .. })
                if builder.type_of(value) == Type::INT
                    && subscripts.products(value, 0) <= 1
                    && subscripts.is_fixed(length) =>
            {
                Some((inner.result?, value, length))
            }
            _ => None,
        };
        let checks: Vec<_> = body.insts.iter().filter_map(steady).collect();
        if checks.is_empty() {
            return builder.insts.push(inst);
        }
        let [first, end] = [start, end].map(|bound| builder.convert(bound, Scalar::Long));
        let last = builder.binary_by(BinaryOp::Sub, end, (compare == CompareOp::Lt).into());
        let mut in_range = builder.constant(true);
        for (&(_, value, length), at) in checks.iter().flat_map(|check| [(check, first), (check, last)]) {
            let (value, length) = (subscripts.build(builder, value, at), subscripts.build(builder, length, at));
            for test in [builder.compare_to(CompareOp::Ge, value, 0), builder.compare(CompareOp::Lt, value, length)] {
                in_range = builder.binary(BinaryOp::And, in_range, test);
            }
        }
        let mut unchecked = inst.clone();
        let passed: HashMap<_, _> = checks.iter().map(|&(result, value, _)| (result, value)).collect();
        unchecked.op.regions_mut()[0]
            .insts
            .retain(|inner| !inner.result.is_some_and(|result| passed.contains_key(&result)));
        unchecked.map_uses(&mut |value| passed.get(&value).copied().unwrap_or(value));
        let unchecked = Renaming::default().copy(&unchecked, builder.function);
        changed = true;
        unit.remarks.applied(inst.loc.span, "indices that move steadily are checked once, before the loop");
        builder.effect(CoreOp::If {
            test: in_range,
            then: Vec::from([unchecked]).into(),
            otherwise: Vec::from([inst]).into(),
        });
    });
    changed
}

/// The `int` expressions of one loop's body.
struct Subscripts {
    index: Value,
    inside: HashSet<Value>,
    definitions: HashMap<Value, Op>,
}

impl Subscripts {
    /// Whether `value` is the same in every iteration and can be had before the loop.
    fn is_fixed(&self, value: Value) -> bool {
        !self.inside.contains(&value)
            || matches!(self.definitions.get(&value), Some(Op::Core(CoreOp::Constant { .. })))
            || matches!(self.definitions.get(&value), Some(Op::Gpu(GpuOp::Size { buffer, .. })) if !self.inside.contains(buffer))
            || matches!(self.definitions.get(&value), Some(Op::Java(JavaOp::Binary { op: BinaryOp::Mul, lhs, rhs, .. })) if ![lhs, rhs].iter().any(|side| self.inside.contains(*side)))
    }

    /// How many times `value` multiplies the index; 2 or more if it is not a line in the index.
    fn products(&self, value: Value, depth: u32) -> u32 {
        match self.definitions.get(&value) {
            _ if value == self.index || self.is_fixed(value) => 0,
            Some(&Op::Java(JavaOp::Binary { op, lhs, rhs, .. })) if depth < MAX_DEPTH => match op {
                BinaryOp::Add | BinaryOp::Sub => self.products(lhs, depth + 1) + self.products(rhs, depth + 1),
                BinaryOp::Mul
                    if [(lhs, rhs), (rhs, lhs)]
                        .iter()
                        .any(|&(one, other)| one == self.index && self.is_fixed(other)) =>
                {
                    1
                }
                _ => 2,
            },
            _ => 2,
        }
    }

    /// `value` in `long`, where the index is `at`.
    fn build(&self, builder: &mut Builder, value: Value, at: Value) -> Value {
        let fixed = match self.definitions.get(&value) {
            _ if value == self.index => return at,
            Some(&Op::Java(JavaOp::Binary { op, lhs, rhs, .. })) if !self.is_fixed(value) => {
                let (lhs, rhs) = (self.build(builder, lhs, at), self.build(builder, rhs, at));
                return builder.binary(op, lhs, rhs);
            }
            Some(op) => builder.value(op.clone(), builder.type_of(value)),
            None => value,
        };
        builder.convert(fixed, Scalar::Long)
    }
}
