//! Computes `(float) Math.sqrt(aFloat)` and its kin in float.

use crate::ir::{Builder, CoreOp, FloatMode, Function, JavaOp, MathOp, Op, Region, Scalar, Type, Value};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// A `double` that could as well be a `float`.
enum Double {
    Widened(Value),
    Constant(f32),
    Function(MathOp, Vec<Value>),
}

pub(crate) fn narrow(function: &mut Function, float: FloatMode) {
    if function.values.values().any(|slot| slot.ty == Type::DOUBLE) {
        function.edit_body(|function, body| narrow_region(function, body, float, &mut HashMap::new()));
    }
}

fn narrow_region(function: &mut Function, region: &mut Region, float: FloatMode, doubles: &mut HashMap<Value, Double>) {
    for mut inst in region.take_insts() {
        inst.op.for_each_region_mut(&mut |inner| narrow_region(function, inner, float, doubles));
        let ty = inst.result.map(|result| function.type_of(result));
        let is_narrow = |arg: &Value| matches!(doubles.get(arg), Some(Double::Widened(_) | Double::Constant(_)));
        let double = match (&inst.op, ty) {
            (Op::Java(JavaOp::Convert { value }), Some(Type::DOUBLE)) if function.type_of(*value) == Type::FLOAT => {
                Some(Double::Widened(*value))
            }
            (Op::Core(CoreOp::Constant { value }), Some(Type::DOUBLE)) => {
                let narrowed = value.as_double() as f32;
                (f64::from(narrowed) == value.as_double()).then_some(Double::Constant(narrowed))
            }
            (Op::Java(JavaOp::Math { op, args }), Some(Type::DOUBLE))
                if may_narrow(*op, float) && args.iter().all(is_narrow) =>
            {
                Some(Double::Function(*op, args.clone()))
            }
            _ => None,
        };
        if let Some((result, double)) = inst.result.zip(double) {
            doubles.insert(result, double);
        }
        if let (Op::Java(JavaOp::Convert { value }), Some(Type::FLOAT)) = (&inst.op, ty)
            && let Some(Double::Function(op, args)) = doubles.get(value)
        {
            let mut builder = Builder::new(function, inst.loc);
            let args = args.iter().map(|arg| match doubles[arg] {
                Double::Widened(value) => value,
                Double::Constant(value) => builder.constant(value),
                Double::Function(..) => builder.convert(*arg, Scalar::Float),
            });
            inst.op = JavaOp::Math { op: *op, args: args.collect() }.into();
            region.insts.append(&mut builder.insts);
        }
        region.insts.push(inst);
    }
}

fn may_narrow(op: MathOp, float: FloatMode) -> bool {
    // Rounding twice would change a fused product, and the other exact functions give the same float either way.
    op != MathOp::Fma && (op.is_exact() || float != FloatMode::Exact)
}
