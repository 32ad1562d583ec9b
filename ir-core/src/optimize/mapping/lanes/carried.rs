//! What a loop carries from one iteration to the next, and whether the order of the iterations can show in it.

use crate::analysis::{defined_in, outer_writes};
use crate::ir::{
    BinaryOp, Builder, Const, CoreOp, FloatMode, Function, GpuOp, Inst, JavaOp, MathOp, Op, Region, Scalar, Value, Var,
};
use alloc::vec::Vec;
use hashbrown::HashSet;

#[derive(Clone)]
pub(super) enum Carried {
    /// Each lane can gather its own iterations, and the lanes combine what they have at the end.
    Reduced(Vec<(Var, Reduction)>),
    /// The body in two parts. The second updates `vars` from the first's `inputs`, and touches no memory.
    Ordered { vars: Vec<Var>, unordered: Region, inputs: Vec<Value>, ordered: Region },
}

/// An associative and commutative op.
#[derive(Clone, Copy)]
pub(super) enum Reduction {
    Binary(BinaryOp),
    Extreme(MathOp),
}

impl Carried {
    pub(super) fn of(function: &Function, body: &Region, float: FloatMode) -> Option<Self> {
        let vars = outer_writes(body);
        if let Some(reductions) =
            vars.iter().map(|&var| Some((var, Reduction::of(function, body, var, float)?))).collect()
        {
            return Some(Self::Reduced(reductions));
        }
        let is_ordered = following(body, &vars);
        let mut parts = [Region::default(), Region::default()];
        body.insts
            .iter()
            .zip(is_ordered)
            .for_each(|(inst, is_ordered)| parts[usize::from(is_ordered)].insts.push(inst.clone()));
        let [unordered, ordered] = parts;
        let mut used = HashSet::new();
        ordered.for_each_use(&mut |value| used.extend([value]));
        let inputs: Vec<_> =
            unordered.insts.iter().filter_map(|inst| inst.result).filter(|result| used.contains(result)).collect();
        let is_possible = vars.iter().all(|&var| function.vars[var].ty.scalar().is_some())
            && inputs.iter().all(|&input| function.type_of(input).lanes().is_some())
            && !ordered.any(&mut |inst| matches!(inst.op, Op::Gpu(GpuOp::Load { .. } | GpuOp::Store { .. })));
        is_possible.then_some(Self::Ordered { vars, unordered, inputs, ordered })
    }

    pub(super) fn ordered_size(&self) -> usize {
        let mut size = 0;
        if let Self::Ordered { ordered, .. } = self {
            ordered.walk(&mut |inst| size += usize::from(variable(inst).is_none()));
        }
        size
    }

    pub(super) fn describe(&self) -> &'static str {
        match self {
            Self::Reduced(reductions) if reductions.is_empty() => "",
            Self::Reduced(_) => ", which combine their partial results",
            Self::Ordered { .. } => ", which hand on what it carries in Java's order",
        }
    }
}

fn variable(inst: &Inst) -> Option<Var> {
    match inst.op {
        Op::Core(CoreOp::Declare { var, .. } | CoreOp::Read { var } | CoreOp::Write { var, .. }) => Some(var),
        _ => None,
    }
}

/// For each instruction of `body`, whether it is tied to `vars`: by a value, or by a variable that they share.
fn following(body: &Region, vars: &[Var]) -> Vec<bool> {
    let (mut vars, mut values): (HashSet<_>, HashSet<Value>) = (vars.iter().copied().collect(), HashSet::new());
    let mut follows = alloc::vec![false; body.insts.len()];
    loop {
        let before = follows.clone();
        for (inst, follows) in body.insts.iter().zip(&mut follows).filter(|(_, follows)| !**follows) {
            inst.for_each_use(&mut |value| *follows |= values.contains(&value));
            *follows |= inst.any(&mut |inner| variable(inner).is_some_and(|var| vars.contains(&var)));
            if *follows {
                values.extend(defined_in(inst));
                inst.walk(&mut |inner| vars.extend(variable(inner)));
            }
        }
        if follows == before {
            return follows;
        }
    }
}

impl Reduction {
    /// The op, if all that `body` does with `var` is `var = var op x`.
    fn of(function: &Function, body: &Region, var: Var, float: FloatMode) -> Option<Self> {
        let mut mentions = Vec::new();
        body.walk(&mut |inst| mentions.extend(variable(inst).filter(|&other| other == var).map(|_| inst)));
        let [
            &Inst { op: Op::Core(CoreOp::Read { .. }), result: Some(old), .. },
            &Inst { op: Op::Core(CoreOp::Write { value: new, .. }), .. },
        ] = mentions[..]
        else {
            return None;
        };
        let (mut uses, mut update) = ([0, 0], None);
        body.for_each_use(&mut |value| uses = [uses[0] + u32::from(value == old), uses[1] + u32::from(value == new)]);
        body.walk(&mut |inst| update = update.or((inst.result == Some(new)).then_some(&inst.op)));
        let (update, ty) =
            update.filter(|op| uses == [1, 1] && op.operands().contains(&old)).zip(function.vars[var].ty.scalar())?;
        match *update {
            Op::Java(JavaOp::Math { op: op @ (MathOp::Min | MathOp::Max), .. }) => Some(Self::Extreme(op)),
            Op::Java(JavaOp::Binary {
                op: op @ (BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor),
                ..
            }) if !ty.is_floating() || float == FloatMode::Fast => Some(Self::Binary(op)),
            _ => None,
        }
    }

    /// What a lane other than the first starts from, unless it does no harm for all to start from the variable's value.
    pub(super) fn identity(self, ty: Scalar) -> Option<Const> {
        match self {
            Self::Binary(BinaryOp::Add | BinaryOp::Xor) => Some(Const::zero(ty)),
            Self::Binary(BinaryOp::Mul) => Some(Const::from(1).convert(ty)),
            _ => None,
        }
    }

    pub(super) fn apply(self, builder: &mut Builder, lhs: Value, rhs: Value) -> Value {
        match self {
            Self::Binary(op) => builder.binary(op, lhs, rhs),
            Self::Extreme(op) => builder.math(op, &[lhs, rhs]),
        }
    }
}
