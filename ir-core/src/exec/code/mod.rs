//! Register code: a flat function with everything about Java and the GPU spelled out.
//!
//! Vectors and tuples are split into registers, fields and members are offsets, and checks are branches. The
//! interpreter runs this form and native code is translated from it, so neither knows what a class or a layout is.

mod assembler;
mod lowering;

pub use assembler::Assembler;
pub(super) use lowering::{Lowering, kinds};

use super::Frame;
use crate::ir::{
    Axis, BinaryOp, BlockId, ClassId, CompareOp, FuncId, IdKind, Intrinsic, KernelId, Loc, MathOp, Module, Scalar,
    ShuffleMode, Table, UnaryOp,
};
use alloc::vec::Vec;

macro_rules! index {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl crate::ir::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index! {
    /// Holds bits as a [`Const`](crate::ir::Const) does. It may be written many times.
    Reg
}

index! {
    /// A place in [`Sites`].
    SiteId
}

/// What a register or a place in memory holds. A device pointer is a `long`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Scalar(Scalar),
    /// The address of an object in the heap, or 0.
    Object,
}

/// Block 0 is the entry, and nothing jumps to it.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub kinds: Table<Reg, Kind>,
    pub params: Vec<Reg>,
    pub blocks: Table<BlockId, Block>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// Where `exit` comes from.
    pub site: SiteId,
    /// Whether it hardly ever runs.
    pub is_cold: bool,
    /// In the first block of a loop, the empty block through which the loop is entered.
    pub loop_entry: Option<BlockId>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub to: Option<Reg>,
    pub action: Action,
    pub site: SiteId,
}

/// `ty` is the type of the operands, or of the place in memory. Arithmetic is that of [`eval`](crate::ir::eval).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Constant(u64),
    Move(Reg),
    Unary {
        op: UnaryOp,
        ty: Scalar,
        value: Reg,
        plain: bool,
    },
    /// An integer division by zero gives any value.
    Binary {
        op: BinaryOp,
        ty: Scalar,
        lhs: Reg,
        rhs: Reg,
        plain: bool,
    },
    Compare {
        op: CompareOp,
        ty: Scalar,
        lhs: Reg,
        rhs: Reg,
    },
    /// `0 <= index < length`, for a length that is not negative.
    Below {
        index: Reg,
        length: Reg,
    },
    Math {
        op: MathOp,
        ty: Scalar,
        args: [Reg; 3],
    },
    Convert {
        from: Scalar,
        to: Scalar,
        value: Reg,
    },
    Bitcast {
        to: Scalar,
        value: Reg,
    },
    Select {
        test: Reg,
        then: Reg,
        otherwise: Reg,
    },
    /// `is_constant` if the place has its last value by the time that anything can load it.
    Load {
        ty: Scalar,
        place: Place,
        is_constant: bool,
    },
    Store {
        ty: Scalar,
        place: Place,
        value: Reg,
    },
    Host(HostAction),
    Kernel(KernelAction),
}

/// The address `base + offset + index * size`, where `size` is that of the scalar there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub base: Reg,
    pub index: Option<Reg>,
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HostAction {
    /// A zeroed object. Like a service, it may collect garbage.
    New {
        class: ClassId,
        bytes: u32,
    },
    /// The scalar at a checked, aligned byte `offset` of the storage of the object `buffer`.
    BufferLoad {
        ty: Scalar,
        buffer: Reg,
        offset: Reg,
    },
    BufferStore {
        ty: Scalar,
        buffer: Reg,
        offset: Reg,
        value: Reg,
    },
    /// It may end the run, and never throws.
    Serve {
        service: Service,
        args: Vec<Reg>,
    },
}

/// What the machine does for host code. Object arguments have been checked for null, but those of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Service {
    Intrinsic(Intrinsic),
    /// `(int length)`, which is not negative.
    NewArray(ClassId),
    Dispatch(KernelId),
    /// A `char[]` of the program's text of this number.
    Text(u32),
    /// Ends the run with the program's text of this number as the message.
    Refuse(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KernelAction {
    Id(IdKind, Axis),
    /// The address of the kernel's allocation of this number, whose content is now unspecified.
    Alloc(u32),
    Copy {
        to: Reg,
        from: Reg,
        bytes: u32,
    },
    AtomicAdd {
        ty: Scalar,
        place: Place,
        value: Reg,
    },
    /// The compiler's promise that a vector of `lanes` at `place` is aligned to its size.
    Aligned {
        ty: Scalar,
        place: Place,
        lanes: u8,
    },
    /// Prints by the kernel's format of this number. `args` start with the work-item's three ids.
    Print {
        format: u32,
        args: Vec<Reg>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exit {
    #[default]
    Unreachable,
    Jump(BlockId),
    Branch {
        test: Reg,
        then: BlockId,
        otherwise: BlockId,
    },
    Return(Vec<Reg>),
    /// Without `next`, the callee always throws.
    Call {
        callee: Callee,
        args: Vec<Reg>,
        results: Vec<Reg>,
        next: Option<BlockId>,
        catch: Option<Catch>,
    },
    Throw {
        exception: Reg,
        catch: Option<Catch>,
    },
    Barrier {
        next: BlockId,
    },
    Shuffle {
        to: Reg,
        mode: ShuffleMode,
        value: Reg,
        lane: Reg,
        next: BlockId,
    },
    /// `item` holds the ids of the work-item to blame.
    Fault {
        violation: Violation,
        item: [Reg; 3],
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Known(FuncId),
    /// An `int` that holds a [`FuncId`].
    Computed(Reg),
}

/// Where an exception goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Catch {
    pub exception: Reg,
    pub block: BlockId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Violation {
    Index { index: Reg, length: Reg },
    DivisionByZero,
    NullReference,
    DivergentBarrier,
}

/// The places in the source that code may have to name.
#[derive(Debug, Default)]
pub struct Sites(Table<SiteId, Site>);

#[derive(Clone, Copy, Debug)]
struct Site {
    function: FuncId,
    loc: Loc,
    /// The call at which register code was inlined.
    caller: Option<SiteId>,
}

impl Sites {
    pub(super) fn add(&mut self, function: FuncId, loc: Loc) -> SiteId {
        self.0.push(Site { function, loc, caller: None })
    }

    /// What `site` becomes when its code is inlined at `caller`.
    pub fn inlined(&mut self, site: SiteId, caller: SiteId) -> SiteId {
        let caller = self.0[site].caller.map_or(caller, |inner| self.inlined(inner, caller));
        self.0.push(Site { caller: Some(caller), ..self.0[site] })
    }

    /// The frames of a stack of sites, the innermost first.
    pub fn trace(&self, module: &Module, stack: &[SiteId]) -> Vec<Frame> {
        self.places(module, stack).flat_map(|(function, loc)| Frame::trace(module, function, loc)).collect()
    }

    /// It leaves out a caller that stands for a whole method, as the code that starts `main` does.
    pub(super) fn places(&self, module: &Module, stack: &[SiteId]) -> impl Iterator<Item = (FuncId, Loc)> {
        let chain = |&site| core::iter::successors(Some(self.0[site]), |inner| Some(self.0[inner.caller?]));
        let is_written =
            |(depth, site): &(usize, Site)| *depth == 0 || site.loc.span != module.functions[site.function].span;
        stack.iter().flat_map(chain).enumerate().filter(is_written).map(|(_, site)| (site.function, site.loc))
    }
}

impl Kind {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const INT: Self = Self::Scalar(Scalar::Int);
    pub const LONG: Self = Self::Scalar(Scalar::Long);

    /// The scalar with the same bits.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Scalar(scalar) => scalar,
            Self::Object => Scalar::Long,
        }
    }
}

impl Place {
    pub fn at(base: Reg, offset: u32) -> Self {
        Self { base, index: None, offset }
    }
}
