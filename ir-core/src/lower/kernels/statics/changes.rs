//! Whether a program can change the elements of a `static final` array after its class is initialised.

use crate::ir::{
    Builtin, ClassId, CoreOp, FuncId, Function, GlobalId, HostOp, Inst, Intrinsic, JavaOp, Module, Op, Type, Value,
};
use crate::span::Span;
use alloc::vec::Vec;
use hashbrown::HashSet;

/// The first place that writes to the array in `global`, or lets it out of sight.
pub(super) fn first_change(java: &Module, global: GlobalId) -> Option<Span> {
    let initializer = java.classes[java.globals[global].class].initializer;
    let holds_scalars = |class: ClassId| java.classes[class].element.and_then(Type::scalar).is_some();
    let has_rows = !matches!(java.globals[global].ty, Type::Object { class } if holds_scalars(class));
    let mut pending = Vec::new();
    for (id, function) in java.functions.iter().filter(|&(id, _)| Some(id) != initializer) {
        function.walk(&mut |inst| {
            if inst.op == (JavaOp::GetStatic { global }).into() {
                pending.extend(inst.result.map(|array| (id, array, None)));
            }
        });
    }
    let mut seen = HashSet::new();
    // A change in a called method is blamed on the call that first passes the array.
    while let Some((id, array, call)) = pending.pop() {
        if !seen.insert((id, array)) {
            continue;
        }
        let function = &java.functions[id];
        let (aliases, mut change) = (aliases(function, array), None);
        function.walk(&mut |inst| {
            let span = call.unwrap_or(inst.loc.span);
            for (position, _) in inst.op.operands().iter().enumerate().filter(|(_, operand)| aliases.contains(*operand))
            {
                if let Op::Core(CoreOp::Closure { class, .. }) = inst.op {
                    pending
                        .extend(captured(java, class, position).into_iter().map(|(id, array)| (id, array, Some(span))));
                    continue;
                }
                match callee(java, inst) {
                    Some((id, callee)) if callee.region().is_some() => {
                        pending.push((id, callee.params[position], Some(span)))
                    }
                    Some((_, Function { builtin: Some(Builtin::Op { op }), .. }))
                        if only_reads(op, position, has_rows) => {}
                    None if only_reads(&inst.op, position, has_rows) => {}
                    _ => change = change.or(Some(span)),
                }
            }
        });
        if change.is_some() {
            return change;
        }
    }
    None
}

fn callee<'a>(java: &'a Module, inst: &Inst) -> Option<(FuncId, &'a Function)> {
    let (Op::Java(JavaOp::Invoke { callee, .. }) | Op::Core(CoreOp::Call { callee, .. })) = inst.op else {
        return None;
    };
    Some((callee, &java.functions[callee]))
}

/// Where a lambda of `class` reads its capture at `position`.
fn captured(java: &Module, class: ClassId, position: usize) -> Vec<(FuncId, Value)> {
    let mut reads = Vec::new();
    for (id, function) in java.functions.iter() {
        function.walk(&mut |inst| {
            if matches!(inst.op, Op::Java(JavaOp::GetField { class: owner, field, .. }) if (owner, field as usize) == (class, position)) {
                reads.extend(inst.result.map(|value| (id, value)));
            }
        });
    }
    reads
}

fn only_reads(op: &Op, position: usize, has_rows: bool) -> bool {
    match op {
        Op::Core(CoreOp::Declare { .. } | CoreOp::Write { .. })
        | Op::Java(JavaOp::ArrayGet { .. } | JavaOp::ArrayLength { .. } | JavaOp::Compare { .. })
        | Op::Java(JavaOp::Cast { .. } | JavaOp::InstanceOf { .. }) => true,
        // A copy of a matrix shares its rows.
        Op::Host(HostOp::Intrinsic { intrinsic: Intrinsic::ArrayCopy | Intrinsic::Clone, .. }) => {
            position == 0 && !has_rows
        }
        Op::Host(HostOp::Intrinsic { .. }) => true,
        _ => false,
    }
}

/// The values of `function` that can be `array`, or one of its rows.
fn aliases(function: &Function, array: Value) -> HashSet<Value> {
    let (mut values, mut vars) = (HashSet::from([array]), HashSet::new());
    let mut grew = true;
    while core::mem::take(&mut grew) {
        function.walk(&mut |inst| {
            let is_alias = match &inst.op {
                Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }) => {
                    return grew |= values.contains(value) && vars.insert(*var);
                }
                Op::Core(CoreOp::Read { var }) => vars.contains(var),
                Op::Java(JavaOp::Cast { value } | JavaOp::ArrayGet { array: value, .. }) => {
                    values.contains(value)
                        && inst.result.is_some_and(|result| function.type_of(result).scalar().is_none())
                }
                op => op.regions().iter().filter_map(|region| region.result).any(|value| values.contains(&value)),
            };
            grew |= is_alias && inst.result.is_some_and(|result| values.insert(result));
        });
    }
    values
}
