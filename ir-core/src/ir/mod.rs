//! The intermediate representation: one data structure for every stage, with its ops grouped in dialects.

#[macro_use]
mod part;
#[macro_use]
mod table;

mod allocation;
mod builder;
mod builtin;
mod calls;
mod class;
mod constant;
mod dialect;
pub mod eval;
mod function;
mod launch;
mod layout;
mod module;
mod renumber;
pub mod text;
mod types;
mod walk;

pub use allocation::Allocation;
pub use builder::Builder;
pub use builtin::Builtin;
pub use class::{Class, ClassId, Field, Global, GlobalId, Implementation, Selector, SelectorId};
pub use constant::Const;
pub use dialect::Op;
pub use dialect::core::{Case, CoreOp, Edge};
pub use dialect::gpu::{AtomicOp, Axis, Check, GpuOp, IdKind, ShuffleMode};
pub use dialect::host::{HostOp, Intrinsic};
pub use dialect::java::{BinaryOp, CompareOp, JavaOp, MathOp, UnaryOp};
pub use dialect::tile::{CudaOp, TensorMap, TileArithmetic, TileOp, Window};
pub use function::{Block, BlockId, Body, Def, FuncId, Function, Inst, Label, Region, Slot, Value, Var};
pub use launch::{Argument, DeviceLimits, Geometry, LaunchFacts, NdRange, WARP_SIZE};
pub use layout::{BUFFER_ALIGNMENT, Extent, Layout, LayoutId, Member, Step};
pub use module::{
    AddedParam, CallId, FloatMode, Hook, HookTarget, InlinedCall, Kernel, KernelId, KernelKind, Loc, Module,
    SourceName, Stage, Tuple,
};
pub use part::{Item, ItemMut};
pub use renumber::Renaming;
pub use table::{Id, Table};
pub use types::{Pointee, Scalar, Space, TupleId, Type};
