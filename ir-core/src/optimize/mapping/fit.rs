//! The plain mapping, one work-item to a thread: rounds the range up to whole groups, and stops the surplus threads.

use super::ids::{digits, record_blame, replace_ids, scale_and_add};
use crate::analysis::{Effect, effect};
use crate::ir::{
    AddedParam, Axis, BinaryOp, Builder, CompareOp, CoreOp, DeviceLimits, FuncId, Function, Geometry, GpuOp, IdKind,
    Inst, JavaOp, KernelId, Module, Op, Region, Space, Table, Type, Value,
};
use alloc::format;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// Fits every kernel that no other pass has mapped.
pub(crate) fn fit(module: &mut Module) {
    let launch =
        module.kernels.get(KernelId(0)).and_then(|kernel| Some((kernel.geometry?, kernel.facts.as_ref()?.device)));
    match launch {
        Some((geometry, device)) => fit_launch(module, geometry, &device),
        None => fit_any_launch(module),
    }
}

fn fit_launch(module: &mut Module, wanted: Geometry, device: &DeviceLimits) {
    let kernel = &mut module.kernels[KernelId(0)];
    let mut threads = wanted;
    // Work-items that never meet can run in groups of any size.
    if !kernel.has_barrier && !module.functions.values().any(uses_local_memory) {
        threads.group = core::array::from_fn(|axis| threads.group[axis].min(device.max_group[axis]));
        while threads.group_size() > device.max_group_size.max(1).into() {
            let axis = threads.group.iter().rposition(|&size| size > 1).unwrap_or(0);
            threads.group[axis] = threads.group[axis].div_ceil(2);
        }
    }
    let groups = threads.groups();
    let count = Geometry::of_groups(groups, [1; 3]).item_count();
    let is_flattened = (0..3).any(|axis| groups[axis] > device.max_groups[axis])
        && count * u64::from(threads.group[0]) <= device.max_groups[0].min(i32::MAX as u32).into();
    let launched =
        if is_flattened { Geometry::of_groups([count as u32, 1, 1], threads.group) } else { threads.rounded_up() };
    kernel.geometry = Some(launched);
    if launched == wanted {
        return;
    }
    for (id, function) in (0..).map(FuncId).zip(module.functions.values_mut()) {
        if id == kernel.function {
            let partial = Axis::ALL
                .iter()
                .copied()
                .filter(|&axis| !wanted.items[axis as usize].is_multiple_of(threads.group[axis as usize]));
            stop_surplus(function, &partial.collect::<Vec<_>>());
        }
        function.edit_body(|function, body| {
            if is_flattened {
                record_blame(function, body);
            }
            replace_ids(function, body, &mut |builder, kind, axis| {
                program_id(builder, kind, axis, wanted, threads, is_flattened)
            });
        });
    }
}

/// An id of the launch `wanted` in a thread of `threads`, whose groups may be numbered along x alone.
fn program_id(
    builder: &mut Builder,
    kind: IdKind,
    axis: Axis,
    wanted: Geometry,
    threads: Geometry,
    is_flattened: bool,
) -> Option<Value> {
    let at = axis as usize;
    let group = |builder: &mut Builder| {
        let number = builder.id(IdKind::Group, Axis::X);
        digits(builder, number, threads.groups())[at]
    };
    let global = |builder: &mut Builder| {
        if !is_flattened {
            return builder.id(IdKind::Global, axis);
        }
        let (group, local) = (group(builder), builder.id(IdKind::Local, axis));
        scale_and_add(builder, group, threads.group[at], local)
    };
    let is_regrouped = wanted.group[at] != threads.group[at];
    match kind {
        IdKind::Global => is_flattened.then(|| global(builder)),
        IdKind::Local | IdKind::Group if is_regrouped => {
            let (global, op) = (global(builder), if kind == IdKind::Local { BinaryOp::Rem } else { BinaryOp::Div });
            Some(builder.binary_by(op, global, wanted.group[at].into()))
        }
        IdKind::Local => None,
        IdKind::Group => is_flattened.then(|| group(builder)),
        IdKind::GlobalSize => Some(builder.constant(wanted.items[at] as i32)),
        IdKind::LocalSize => Some(builder.constant(wanted.group[at] as i32)),
        IdKind::Groups => Some(builder.constant(wanted.groups()[at] as i32)),
    }
}

/// Without a launch to go by, the requested size is a parameter of every kernel that has no barrier.
fn fit_any_launch(module: &mut Module) {
    if module.kernels.values().all(|kernel| kernel.has_barrier) {
        return;
    }
    let order = module.callers_first();
    let read = reachable_axes(module, &order, |inst| match inst.op {
        Op::Gpu(GpuOp::Id { axis, .. }) => [0, 1, 2].map(|other| other == axis as usize),
        // A surplus thread that reads no id repeats another's stores, but must not repeat these.
        ref op => [effect(op) == Effect::Any && !matches!(op, Op::Core(CoreOp::Call { .. })); 3],
    });
    for kernel in module.kernels.values().filter(|kernel| !kernel.has_barrier) {
        let axes = Axis::ALL.iter().copied().filter(|&axis| axis == Axis::X || read[kernel.function][axis as usize]);
        stop_surplus(&mut module.functions[kernel.function], &axes.collect::<Vec<_>>());
    }
    let mut sized = reachable_axes(module, &order, |inst| match inst.op {
        Op::Gpu(GpuOp::Id { kind: IdKind::GlobalSize, axis }) => [0, 1, 2].map(|other| other == axis as usize),
        _ => [false; 3],
    });
    // A kernel with a barrier runs whole groups, so the hardware's size is the right one.
    module.kernels.values().filter(|kernel| kernel.has_barrier).for_each(|kernel| sized[kernel.function] = [false; 3]);
    let mut serves_exact = module.functions.side(false);
    module
        .kernels
        .values()
        .filter(|kernel| !kernel.has_barrier)
        .for_each(|kernel| serves_exact[kernel.function] = true);
    for &id in &order {
        if !serves_exact[id] {
            sized[id] = [false; 3];
        } else {
            module.functions[id].callees().into_iter().for_each(|callee| serves_exact[callee] = true);
        }
    }
    for &id in &order {
        pass_sizes(&mut module.functions[id], sized[id], &sized);
    }
    for kernel in module.kernels.values_mut() {
        kernel.added.extend(chosen(sized[kernel.function]).map(|axis| AddedParam::GlobalSize { axis }));
    }
}

/// For each function, the axes that `named` finds in it or in anything that it calls.
fn reachable_axes(module: &Module, order: &[FuncId], named: impl Fn(&Inst) -> [bool; 3]) -> Table<FuncId, [bool; 3]> {
    let mut found = module.functions.side([false; 3]);
    for &id in order.iter().rev() {
        module.functions[id].walk(&mut |inst| {
            let inner = inst.callee().map_or([false; 3], |callee| found[callee]);
            for (axis, is_named) in named(inst).into_iter().enumerate() {
                found[id][axis] |= is_named || inner[axis];
            }
        });
    }
    found
}

fn chosen(axes: [bool; 3]) -> impl Iterator<Item = Axis> {
    Axis::ALL.iter().copied().filter(move |&axis| axes[axis as usize])
}

/// Gives `function` a parameter for the size along each of `own`, and hands sizes on to the callees that take them.
fn pass_sizes(function: &mut Function, own: [bool; 3], sized: &Table<FuncId, [bool; 3]>) {
    let params =
        Axis::ALL.iter().map(|&axis| own[axis as usize].then(|| function.new_param(&format!("gs{axis}"), Type::INT)));
    let params: Vec<_> = params.collect();
    function.edit_body(|function, body| {
        body.for_each_region_mut(&mut |region| {
            for mut inst in region.take_insts() {
                if let Op::Core(CoreOp::Call { callee, args }) = &mut inst.op {
                    let mut builder = Builder::new(function, inst.loc);
                    args.extend(chosen(sized[*callee]).map(|axis| builder.id(IdKind::GlobalSize, axis)));
                    region.insts.append(&mut builder.insts);
                }
                region.insts.push(inst);
            }
        });
        replace_ids(function, body, &mut |_, kind, axis| params[axis as usize].filter(|_| kind == IdKind::GlobalSize));
    });
}

/// Starts a kernel with its ids along `axes`, and a `return` for threads past the requested size along any.
fn stop_surplus(function: &mut Function, axes: &[Axis]) {
    function.edit_body(|function, body| {
        let guarded = own_guards(body);
        // The kernel's own first reading of an id moves up, so that the C computes it once, under its Java name.
        let mut ids = [None; 3];
        let is_first = |inst: &mut Inst| match inst.op {
            Op::Gpu(GpuOp::Id { kind: IdKind::Global, axis })
                if axes.contains(&axis) && ids[axis as usize].is_none() =>
            {
                ids[axis as usize] = inst.result;
                true
            }
            _ => false,
        };
        let moved = body.insts.extract_if(.., is_first).collect();
        let mut builder = Builder::new(function, function.span.into());
        builder.insts = moved;
        for &axis in axes.iter().filter(|&&axis| !guarded[axis as usize]) {
            let id = *ids[axis as usize].get_or_insert_with(|| builder.id(IdKind::Global, axis));
            let size = builder.id(IdKind::GlobalSize, axis);
            let is_surplus = builder.compare(CompareOp::Ge, id, size);
            builder.when(is_surplus, |builder| builder.effect(JavaOp::Return { value: None }));
        }
        let start = builder.insts;
        replace_ids(function, body, &mut |_, kind, axis| ids[axis as usize].filter(|_| kind == IdKind::Global));
        body.insts.splice(0..0, start);
    });
}

/// The axes along which the kernel does nothing outside its own `if (GIX() < GSX())`, as HAT's examples are written.
fn own_guards(body: &Region) -> [bool; 3] {
    let mut guarded = [false; 3];
    let mut acting = body.insts.iter().filter(|inst| effect(&inst.op) != Effect::None && !inst.op.leaves());
    let mut tests = match acting.next_back().map(|inst| &inst.op) {
        Some(Op::Core(CoreOp::If { test, otherwise, .. })) if otherwise.insts.is_empty() => Vec::from([*test]),
        _ => return guarded,
    };
    let is_pure = |inst: &Inst| effect(&inst.op) == Effect::None || matches!(inst.op, Op::Core(CoreOp::If { .. }));
    if acting.any(|inst| inst.any(&mut |inner| !is_pure(inner))) {
        return guarded;
    }
    let mut definitions = HashMap::new();
    body.walk(&mut |inst| definitions.extend(inst.result.map(|result| (result, &inst.op))));
    let op = |value: Option<Value>| definitions.get(&value?).copied();
    while let Some(test) = tests.pop() {
        match op(Some(test)) {
            // The two sides of `&&`.
            Some(Op::Core(CoreOp::If { test, then, otherwise }))
                if op(otherwise.result) == Some(&CoreOp::Constant { value: false.into() }.into()) =>
            {
                tests.extend(then.result.into_iter().chain([*test]))
            }
            Some(&Op::Java(JavaOp::Compare { op: CompareOp::Lt, lhs, rhs })) => {
                if let Some(&Op::Gpu(GpuOp::Id { kind: IdKind::Global, axis })) = op(Some(lhs)) {
                    guarded[axis as usize] |=
                        op(Some(rhs)) == Some(&GpuOp::Id { kind: IdKind::GlobalSize, axis }.into());
                }
            }
            _ => {}
        }
    }
    guarded
}

pub(super) fn uses_local_memory(function: &Function) -> bool {
    function.values.values().any(|slot| matches!(slot.ty, Type::Ptr { space: Space::Local, .. }))
}
