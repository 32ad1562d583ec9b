//! Records what the analyses prove: checks that cannot fail go, arithmetic that cannot wrap is marked plain, and
//! a vector access that is aligned says so.
//!
//! It moves nothing, so it suits the line-for-line translation too, and it follows calls.

use crate::analysis::{Dependence, IdRanges, Ids, Interval, Numbers, Reference, is_check};
use crate::ir::{
    Argument, BinaryOp, CoreOp, FuncId, Function, GpuOp, Inst, JavaOp, KernelId, Module, Op, Pointee, Region, Space,
    Table, Type, Value,
};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// What all callers pass for one parameter.
#[derive(Clone)]
struct Passed {
    range: Interval,
    /// The size members, if it is a buffer and they are always the same.
    sizes: Option<Vec<u64>>,
}

/// `trust_subscripts` assumes that a sum of products used only as a subscript does not overflow.
pub(crate) fn prove(module: &mut Module, trust_subscripts: bool) {
    let only_kernel = module.kernels.get(KernelId(0)).filter(|_| module.kernels.len() == 1);
    let ids = IdRanges::new(only_kernel.and_then(|kernel| kernel.geometry));
    let mut passed: Table<FuncId, Option<Vec<Passed>>> = module.functions.side(None);
    for kernel in module.kernels.values() {
        let arguments = kernel.facts.iter().flat_map(|facts| &facts.arguments).map(Passed::of_argument);
        let params =
            arguments.chain(core::iter::repeat(Passed::UNKNOWN)).take(module.functions[kernel.function].params.len());
        merge(&mut passed[kernel.function], params.collect());
    }
    for id in module.callers_first() {
        let function = &module.functions[id];
        let params: HashMap<Value, Passed> =
            function.params.iter().copied().zip(passed[id].take().unwrap_or_default()).collect();
        let mut numbers = Numbers::new(function, &module.layouts, ids).merging_invariants();
        for (&param, passed) in &params {
            numbers.bound_param(param, passed.range);
            if let (Some(sizes), Type::Ptr { pointee: Pointee::Struct { layout }, .. }) =
                (&passed.sizes, function.type_of(param))
            {
                numbers.know_sizes(param, module.layouts[layout].size_members().zip(sizes.iter().copied()));
            }
        }
        let mut needless = HashMap::new();
        let mut visit = |numbers: &Numbers, inst: &Inst| match inst.op {
            Op::Gpu(GpuOp::Check { value, check, .. }) if numbers.passes(value, check) => {
                needless.extend(inst.result.zip(Some(value)))
            }
            Op::Core(CoreOp::Call { callee, ref args }) => {
                let sizes = |arg| params.get(arg).and_then(|passed: &Passed| passed.sizes.clone());
                merge(
                    &mut passed[callee],
                    args.iter().map(|arg| Passed { range: numbers.range(*arg), sizes: sizes(arg) }).collect(),
                );
            }
            _ => {}
        };
        if function.vars.values().any(|slot| slot.ty.is_integer()) && function.nested().any(&mut is_check) {
            numbers.survey_with_variables(function, &mut visit);
        } else {
            numbers.survey(function, function.nested(), &mut visit);
        }
        let is_kernel = module.kernels.values().any(|kernel| kernel.function == id);
        let function = &mut module.functions[id];
        if is_kernel {
            trust_uniform_barriers(function, &numbers);
        }
        if module.kernels.values().any(|kernel| kernel.function == id && kernel.facts.is_some()) {
            mark_aligned(function, &numbers);
        }
        remove_checks(function, &needless);
        super::remove_dead_code(function);
        let subscripts = trust_subscripts.then(|| subscripts(function));
        mark_plain(function, &|value| numbers.is_plain(value) || subscripts.as_ref().is_some_and(|only| only[value]));
    }
}

impl Passed {
    const UNKNOWN: Self = Self { range: Interval::ANY, sizes: None };

    fn of_argument(argument: &Argument) -> Self {
        match argument {
            Argument::Scalar { value } => {
                Self { range: value.as_integer().map_or(Interval::ANY, Interval::point), sizes: None }
            }
            Argument::Buffer { sizes, .. } => Self { range: Interval::ANY, sizes: sizes.clone() },
            Argument::Unknown | Argument::Null => Self::UNKNOWN,
        }
    }
}

fn merge(known: &mut Option<Vec<Passed>>, mut call: Vec<Passed>) {
    for (new, old) in call.iter_mut().zip(known.iter().flatten()) {
        new.range = new.range.join(old.range);
        new.sizes = new.sizes.take().filter(|sizes| Some(sizes) == old.sizes.as_ref());
    }
    *known = Some(call);
}

/// Removes every check, for `--unchecked`.
pub(crate) fn remove_all_checks(function: &mut Function) {
    let mut checks = HashMap::new();
    function.walk_mut(&mut |inst| match &mut inst.op {
        Op::Gpu(GpuOp::Check { value, .. }) => checks.extend(inst.result.zip(Some(*value))),
        Op::Gpu(GpuOp::Barrier { checked }) => *checked = false,
        _ => {}
    });
    remove_checks(function, &checks);
}

/// `checks` maps the result of each to its operand.
fn remove_checks(function: &mut Function, checks: &HashMap<Value, Value>) {
    if checks.is_empty() {
        return;
    }
    function.edit_body(|_, body| {
        body.for_each_region_mut(&mut |region| {
            region.insts.retain(|inst| !inst.result.is_some_and(|result| checks.contains_key(&result)))
        });
        body.map_uses(&mut |value| {
            core::iter::successors(Some(value), |value| checks.get(value).copied()).last().unwrap_or(value)
        });
    });
}

/// Unchecks the barriers of a kernel that a whole group is sure to reach together.
pub(crate) fn trust_uniform_barriers(function: &mut Function, numbers: &Numbers) {
    fn visit(region: &mut Region, dependence: &Dependence, numbers: &Numbers) {
        for inst in &mut region.insts {
            if let Op::Gpu(GpuOp::Barrier { checked }) = &mut inst.op {
                *checked = false;
            }
            let is_decided = matches!(inst.op, Op::Core(CoreOp::If { test, .. }) if numbers.constant(test).is_some());
            if is_decided || !dependence.inst(inst).meets(Ids::LOCAL | Ids::RACY) {
                inst.op.regions_mut().into_iter().for_each(|inner| visit(inner, dependence, numbers));
            }
        }
    }
    function.edit_body(|function, body| {
        if body.any(&mut |inst| inst.op == GpuOp::Barrier { checked: true }.into()) {
            let dependence = Dependence::of(function, body, numbers);
            if !dependence.early_returns().meets(Ids::LOCAL | Ids::RACY) {
                visit(body, &dependence, numbers);
            }
        }
    });
}

/// Only a launch's buffers are known to be aligned.
fn mark_aligned(kernel: &mut Function, numbers: &Numbers) {
    kernel.edit_body(|function, body| {
        body.walk_mut(&mut |inst| {
            let vector = Reference::of(function, numbers, inst)
                .filter(|own| own.space == Space::Global && own.ty.scalar().is_none());
            if let (
                Some(Reference { address: Some(address), ty, .. }),
                Op::Gpu(GpuOp::Load { aligned, .. } | GpuOp::Store { aligned, .. }),
            ) = (vector, &mut inst.op)
            {
                let start =
                    numbers.alignment(&address.bytes) | (address.bytes.constant + numbers.lead(function, address.root));
                *aligned |= ty.bytes().is_power_of_two() && start % i64::from(ty.bytes()) == 0;
            }
        })
    });
}

fn mark_plain(function: &mut Function, is_plain: &dyn Fn(Value) -> bool) {
    function.walk_mut(&mut |inst| match &mut inst.op {
        Op::Java(JavaOp::Unary { plain, .. } | JavaOp::Binary { plain, .. }) => {
            *plain = inst.result.is_some_and(is_plain)
        }
        Op::Core(CoreOp::For { index, plain, .. }) => *plain = is_plain(index.0),
        _ => {}
    });
}

/// The sums and products of integers that lead only to subscripts.
fn subscripts(function: &Function) -> Table<Value, bool> {
    let mut insts = Vec::new();
    function.walk(&mut |inst| insts.push(inst));
    let mut other_use = function.values.side(false);
    for inst in &insts {
        inst.op.for_each_region(&mut |region| region.result.into_iter().for_each(|value| other_use[value] = true));
    }
    let mut only = function.values.side(false);
    for inst in insts.into_iter().rev() {
        let subscript = inst.result.filter(|&result| !other_use[result] && function.type_of(result).is_integer());
        match (&inst.op, subscript) {
            (Op::Java(JavaOp::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, .. }), Some(result)) => {
                only[result] = true
            }
            (Op::Java(JavaOp::Convert { .. }), Some(result)) if function.type_of(result) == Type::LONG => {}
            (Op::Gpu(GpuOp::Load { .. } | GpuOp::Offset { .. }), _) => {}
            (Op::Gpu(GpuOp::Store { value, .. } | GpuOp::Atomic { value, .. }), _) => other_use[*value] = true,
            _ => inst.op.for_each_operand(|operand| other_use[operand] = true),
        }
    }
    only
}
