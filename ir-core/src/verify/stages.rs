//! Which ops and types each stage may hold.

use crate::ir::{CoreOp, GpuOp, JavaOp, Module, Op, Stage, TileOp, Type};

/// Both host and device code are flattened. A host program always has classes.
pub(super) fn is_device(module: &Module) -> bool {
    match module.stage {
        Stage::Java => false,
        Stage::Gpu | Stage::Optimized => true,
        Stage::Flat => module.classes.is_empty() && !module.kernels.is_empty(),
    }
}

pub(super) fn allows_type(module: &Module, ty: Type) -> bool {
    match ty {
        Type::Void | Type::Scalar { .. } | Type::Tuple { .. } => true,
        Type::Object { .. } => !is_device(module),
        Type::Vector { .. } | Type::Ptr { .. } => is_device(module),
        Type::Tile | Type::Axes => module.stage == Stage::Gpu,
    }
}

pub(super) fn allows(module: &Module, op: &Op) -> bool {
    let is_flat = module.stage == Stage::Flat;
    match op {
        _ if is_flat && !op.regions().is_empty() => false,
        Op::Core(CoreOp::Jump { .. } | CoreOp::Branch { .. }) => is_flat,
        Op::Core(CoreOp::Break { .. } | CoreOp::Continue { .. } | CoreOp::Switch { .. }) => !is_flat,
        Op::Java(JavaOp::Switch { .. }) => module.stage == Stage::Java,
        Op::Core(CoreOp::Closure { .. }) | Op::Host(_) => !is_device(module),
        Op::Core(_) | Op::Java(JavaOp::Return { .. }) => true,
        Op::Java(op) => is_arithmetic(op) || !is_device(module),
        Op::Gpu(_) => is_device(module),
        Op::Tile(TileOp::Cuda { .. }) => matches!(module.stage, Stage::Gpu | Stage::Optimized),
        Op::Tile(_) => module.stage == Stage::Gpu,
    }
}

/// Device memory is reached only through a schema's accessors, which lowering checks.
pub(super) fn allows_builtin(op: &Op) -> bool {
    match op {
        Op::Core(op) => matches!(op, CoreOp::Constant { .. } | CoreOp::Select { .. }),
        Op::Java(op) => is_arithmetic(op),
        Op::Gpu(op) => matches!(
            op,
            GpuOp::Id { .. } | GpuOp::Barrier { .. } | GpuOp::Pack { .. } | GpuOp::Lane { .. } | GpuOp::Shuffle { .. }
        ),
        Op::Tile(op) => !matches!(op, TileOp::Cuda { .. }),
        Op::Host(_) => true,
    }
}

fn is_arithmetic(op: &JavaOp) -> bool {
    matches!(
        op,
        JavaOp::Unary { .. }
            | JavaOp::Binary { .. }
            | JavaOp::Compare { .. }
            | JavaOp::Math { .. }
            | JavaOp::Convert { .. }
            | JavaOp::Bitcast { .. }
    )
}
