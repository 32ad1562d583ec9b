//! The registers and blocks that steps and exits mention.

use ir_core::exec::code::{Action, Block, Callee, Exit, HostAction, KernelAction, Place, Reg, Violation};
use ir_core::ir::{BinaryOp, BlockId};
use smallvec::{SmallVec, smallvec};

pub(in crate::jit) type Few<T> = SmallVec<[T; 4]>;

/// Declares one walk over shared references and one over mutable ones.
macro_rules! walks {
    ($operands:ident, $exit_operands:ident, $results:ident, $successors:ident, $iter:ident $(, $mut:tt)?) => {
        pub(in crate::jit) fn $operands(action: &$($mut)? Action) -> Few<&$($mut)? Reg> {
            fn place(Place { base, index, .. }: &$($mut)? Place) -> impl Iterator<Item = &$($mut)? Reg> {
                [base].into_iter().chain(index)
            }
            match action {
                Action::Constant(_)
                | Action::Host(HostAction::New { .. })
                | Action::Kernel(KernelAction::Id(..) | KernelAction::Alloc(_)) => smallvec![],
                Action::Move(value)
                | Action::Unary { value, .. }
                | Action::Convert { value, .. }
                | Action::Bitcast { value, .. } => smallvec![value],
                Action::Binary { lhs, rhs, .. } | Action::Compare { lhs, rhs, .. } => smallvec![lhs, rhs],
                Action::Below { index, length } => smallvec![index, length],
                Action::Math { args, .. } => args.$iter().collect(),
                Action::Select { test, then, otherwise } => smallvec![test, then, otherwise],
                Action::Load { place: at, .. } | Action::Kernel(KernelAction::Aligned { place: at, .. }) => {
                    place(at).collect()
                }
                Action::Store { place: at, value, .. }
                | Action::Kernel(KernelAction::AtomicAdd { place: at, value, .. }) => place(at).chain([value]).collect(),
                Action::Host(HostAction::BufferLoad { buffer, offset, .. }) => smallvec![buffer, offset],
                Action::Host(HostAction::BufferStore { buffer, offset, value, .. }) => smallvec![buffer, offset, value],
                Action::Kernel(KernelAction::Copy { to, from, .. }) => smallvec![to, from],
                Action::Host(HostAction::Serve { args, .. }) | Action::Kernel(KernelAction::Print { args, .. }) => {
                    args.$iter().collect()
                }
            }
        }

        pub(in crate::jit) fn $exit_operands(exit: &$($mut)? Exit) -> Few<&$($mut)? Reg> {
            match exit {
                Exit::Unreachable | Exit::Jump(_) | Exit::Barrier { .. } => smallvec![],
                Exit::Branch { test: value, .. } | Exit::Throw { exception: value, .. } => smallvec![value],
                Exit::Return(args) | Exit::Call { callee: Callee::Known(_), args, .. } => args.$iter().collect(),
                Exit::Call { callee: Callee::Computed(callee), args, .. } => args.$iter().chain([callee]).collect(),
                Exit::Shuffle { value, lane, .. } => smallvec![value, lane],
                Exit::Fault { violation: Violation::Index { index, length }, item } => {
                    item.$iter().chain([index, length]).collect()
                }
                Exit::Fault { item, .. } => item.$iter().collect(),
            }
        }

        /// The registers that an exit writes.
        pub(in crate::jit) fn $results(exit: &$($mut)? Exit) -> Few<&$($mut)? Reg> {
            match exit {
                Exit::Call { results, catch, .. } => {
                    results.$iter().chain(catch.$iter().map(|catch| &$($mut)? catch.exception)).collect()
                }
                Exit::Throw { catch: Some(catch), .. } => smallvec![&$($mut)? catch.exception],
                Exit::Shuffle { to, .. } => smallvec![to],
                _ => smallvec![],
            }
        }

        pub(in crate::jit) fn $successors(exit: &$($mut)? Exit) -> Few<&$($mut)? BlockId> {
            match exit {
                Exit::Jump(next) | Exit::Barrier { next } | Exit::Shuffle { next, .. } => smallvec![next],
                Exit::Branch { then, otherwise, .. } => smallvec![then, otherwise],
                Exit::Call { next, catch, .. } => {
                    next.$iter().chain(catch.$iter().map(|catch| &$($mut)? catch.block)).collect()
                }
                Exit::Throw { catch: Some(catch), .. } => smallvec![&$($mut)? catch.block],
                _ => smallvec![],
            }
        }
    };
}

walks!(operands, exit_operands, results, successors, iter);
walks!(operands_mut, exit_operands_mut, results_mut, successors_mut, iter_mut, mut);

/// Whether an action usually takes no instruction.
pub(in crate::jit) fn is_free(action: &Action) -> bool {
    matches!(action, Action::Constant(_) | Action::Move(_))
}

/// Whether an action may be done where it was not asked for.
pub(in crate::jit) fn is_cheap_and_pure(action: &Action) -> bool {
    match *action {
        Action::Binary { op: BinaryOp::Div, ty, .. } => ty.is_floating(),
        Action::Binary { op, .. } => op != BinaryOp::Rem,
        Action::Math { op, .. } => op.is_exact(),
        Action::Load { .. } | Action::Store { .. } | Action::Host(_) | Action::Kernel(_) => false,
        _ => true,
    }
}

/// The registers that a block writes, once for each write.
pub(in crate::jit) fn definitions(block: &Block) -> impl Iterator<Item = Reg> {
    block.steps.iter().filter_map(|step| step.to).chain(results(&block.exit).into_iter().copied())
}

/// The registers that a block reads, once for each read.
pub(in crate::jit) fn uses(block: &Block) -> impl Iterator<Item = Reg> {
    block.steps.iter().flat_map(|step| operands(&step.action)).chain(exit_operands(&block.exit)).copied()
}

/// Changes every register that a block reads or writes.
pub(in crate::jit) fn rename(block: &mut Block, renamed: &mut dyn FnMut(Reg) -> Reg) {
    for step in &mut block.steps {
        operands_mut(&mut step.action).into_iter().chain(&mut step.to).for_each(|reg| *reg = renamed(*reg));
    }
    exit_operands_mut(&mut block.exit).into_iter().for_each(|reg| *reg = renamed(*reg));
    results_mut(&mut block.exit).into_iter().for_each(|reg| *reg = renamed(*reg));
}
