//! The types of `core`'s ops, of Java's arithmetic, and of Java's nested ops.

use super::{Checked, Context, device, fits, host, require};
use crate::ir::{BinaryOp, Case, CompareOp, CoreOp, Inst, JavaOp, MathOp, Op, Region, Scalar, Type, UnaryOp, Value};
use hashbrown::HashSet;

/// The type that an op's result must have.
pub(super) type Typed = Result<Type, &'static str>;

const WRONG_TYPE: &str = "an operand has the wrong type";

/// All ids in `inst` are known to be valid.
pub(super) fn check(context: Context, inst: &Inst) -> Checked {
    let found = context.result(inst);
    let wanted = match &inst.op {
        Op::Core(op) => core(context, op, found)?,
        Op::Java(op) => java(context, op, found)?,
        Op::Gpu(op) => device::gpu(context, op, found)?,
        Op::Host(op) => host::host(context, op, found)?,
        Op::Tile(_) => return super::tile::check_types(context.function, inst),
    };
    require(fits(found, wanted), "the result has the wrong type")
}

/// `ty`, if the operands are right.
pub(super) fn given(operands_fit: bool, ty: Type) -> Typed {
    require(operands_fit, WRONG_TYPE).map(|()| ty)
}

fn is_reference(ty: Type) -> bool {
    matches!(ty, Type::Object { .. } | Type::Ptr { .. })
}

fn core(context: Context, op: &CoreOp, found: Type) -> Typed {
    let Context { module, function } = context;
    match *op {
        CoreOp::Constant { value } => return Ok(value.ty().into()),
        CoreOp::Null => return require(is_reference(found), "only a reference can be null").map(|()| found),
        CoreOp::Read { var } => return Ok(function.vars[var].ty),
        CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value } => {
            context.expect(value, function.vars[var].ty)?
        }
        CoreOp::Tuple { ref elements } => {
            let Type::Tuple { tuple } = found else { return Err("the result is no tuple") };
            return context.expect_all(elements, module.tuples[tuple].elements.iter().copied()).map(|()| found);
        }
        CoreOp::Element { tuple, index } => {
            let Type::Tuple { tuple } = context.ty(tuple) else { return Err(WRONG_TYPE) };
            return module.tuples[tuple].elements.get(index as usize).copied().ok_or("the tuple has no such element");
        }
        CoreOp::Select { test, then, otherwise } => {
            return context
                .expect_all(&[test, then, otherwise], [Type::BOOL, found, found].into_iter())
                .map(|()| found);
        }
        CoreOp::Call { callee, ref args } => return context.call(&module.functions[callee], args),
        CoreOp::Closure { class, ref captures } => {
            context.expect_all(captures, module.classes[class].fields.iter().map(|field| field.ty))?;
            return Ok(Type::Object { class });
        }
        CoreOp::If { test, ref then, ref otherwise } => return conditional(context, test, &[then, otherwise], found),
        CoreOp::While { ref test, ref body, ref update, .. } => repetition(context, test, &[body, update])?,
        CoreOp::For { index, start, end, step, ref body, .. } => {
            let ty = context.ty(index.0);
            require(matches!(ty, Type::INT | Type::LONG), "a loop counts in `int` or `long`")?;
            context.expect_all(&[start, end, step], [ty; 3].into_iter())?;
            yields(context, body, Type::Void)?;
        }
        CoreOp::Switch { selector, ref cases, .. } => switch(context, selector, cases)?,
        CoreOp::Block { ref body, .. } => yields(context, body, Type::Void)?,
        CoreOp::Branch { test, .. } => context.expect(test, Type::BOOL)?,
        CoreOp::Declare { .. }
        | CoreOp::Break { .. }
        | CoreOp::Continue { .. }
        | CoreOp::Unreachable
        | CoreOp::Jump { .. } => {}
    }
    Ok(Type::Void)
}

pub(super) fn yields(context: Context, region: &Region, ty: Type) -> Checked {
    let yielded = region.result.map_or(Type::Void, |result| context.ty(result));
    if region.leaves() {
        return require(yielded == Type::Void, "a region that leaves yields nothing");
    }
    require(fits(yielded, ty), "a region yields the wrong type")
}

fn conditional(context: Context, test: Value, arms: &[&Region], ty: Type) -> Typed {
    context.expect(test, Type::BOOL)?;
    arms.iter().try_for_each(|arm| yields(context, arm, ty)).map(|()| ty)
}

fn repetition(context: Context, test: &Region, others: &[&Region]) -> Checked {
    yields(context, test, Type::BOOL)?;
    others.iter().try_for_each(|region| yields(context, region, Type::Void))
}

fn switch(context: Context, selector: Value, cases: &[Case]) -> Checked {
    context.expect(selector, Type::INT)?;
    let mut keys = HashSet::new();
    require(cases.iter().flat_map(|case| &case.keys).all(|key| keys.insert(key)), "a key is listed twice")?;
    require(cases.iter().filter(|case| case.is_default).count() <= 1, "there are two defaults")?;
    cases.iter().try_for_each(|case| yields(context, &case.body, Type::Void))
}

fn java(context: Context, op: &JavaOp, found: Type) -> Typed {
    match *op {
        JavaOp::Unary { op, value, .. } => {
            let (ty, element) = (context.ty(value), element(context, value)?);
            return given(if op == UnaryOp::Neg { element != Scalar::Bool } else { !element.is_floating() }, ty);
        }
        JavaOp::Binary { op, lhs, rhs, .. } => return binary(context, op, lhs, rhs),
        JavaOp::Compare { op, lhs, rhs } => {
            let ty = context.ty(lhs);
            let compares = ty.scalar().is_some() || is_reference(ty) && matches!(op, CompareOp::Eq | CompareOp::Ne);
            return given(compares && fits(context.ty(rhs), ty), Type::BOOL);
        }
        JavaOp::Math { op, ref args } => return math(context, op, args),
        JavaOp::Convert { value } => {
            let lanes = |ty: Type| ty.lanes().map(|(_, lanes)| lanes);
            return given(lanes(found).is_some() && lanes(found) == lanes(context.ty(value)), found);
        }
        JavaOp::Bitcast { value } => {
            let bytes = |ty: Type| ty.lanes().map(|(element, lanes)| element.size() * u32::from(lanes));
            return given(bytes(found).is_some() && bytes(found) == bytes(context.ty(value)), found);
        }
        JavaOp::Return { value } => {
            let returned = value.map_or(Type::Void, |value| context.ty(value));
            require(fits(returned, context.function.result), "the function returns another type")?;
        }
        JavaOp::If { test, ref then, ref otherwise } | JavaOp::Conditional { test, ref then, ref otherwise } => {
            return conditional(context, test, &[then, otherwise], found);
        }
        JavaOp::AndThen { lhs, ref rhs } | JavaOp::OrElse { lhs, ref rhs } => {
            return conditional(context, lhs, &[rhs], Type::BOOL);
        }
        JavaOp::For { ref init, ref test, ref update, ref body, .. } => {
            if *test != Region::default() {
                yields(context, test, Type::BOOL)?;
            }
            [init, update, body].into_iter().try_for_each(|region| yields(context, region, Type::Void))?;
        }
        JavaOp::While { ref test, ref body, .. } | JavaOp::Do { ref test, ref body, .. } => {
            repetition(context, test, &[body])?
        }
        JavaOp::Switch { selector, ref cases, .. } => switch(context, selector, cases)?,
        _ => return host::objects(context, op, found),
    }
    Ok(Type::Void)
}

/// The scalar of a scalar or a vector.
fn element(context: Context, value: Value) -> Result<Scalar, &'static str> {
    context.ty(value).lanes().map(|(element, _)| element).ok_or(WRONG_TYPE)
}

fn binary(context: Context, op: BinaryOp, lhs: Value, rhs: Value) -> Typed {
    let (ty, other, element) = (context.ty(lhs), context.ty(rhs), element(context, lhs)?);
    let operands_fit = match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => {
            other == ty && element != Scalar::Bool
        }
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => other == ty && !element.is_floating(),
        BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr => other == Type::INT && matches!(ty, Type::INT | Type::LONG),
    };
    given(operands_fit, ty)
}

fn math(context: Context, op: MathOp, args: &[Value]) -> Typed {
    require(args.len() == op.arity(), "the number of operands is wrong")?;
    let (ty, element) = (context.ty(args[0]), element(context, args[0])?);
    args.iter().try_for_each(|&arg| context.expect(arg, ty))?;
    let is_word = matches!(ty, Type::INT | Type::LONG);
    match op {
        MathOp::Abs | MathOp::Min | MathOp::Max => given(element != Scalar::Bool, ty),
        MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros => given(is_word, Type::INT),
        MathOp::ReverseBits => given(is_word, ty),
        MathOp::NativeExp | MathOp::NativeSin | MathOp::NativeCos | MathOp::NativeTan => {
            given(element == Scalar::Float, ty)
        }
        _ => given(element.is_floating(), ty),
    }
}
