//! `gpu`: work-items, device memory, vectors and checks.

use crate::ir::Value;
use alloc::string::String;
use alloc::vec::Vec;

variants! {
    /// An index is an `int` or a `long`, and counts pointees. Accesses are unchecked: a `Check` makes their index safe.
    GpuOp {
        /// An `int` of the kernel's [`geometry`](crate::ir::Kernel::geometry).
        Id "id" { kind: IdKind, axis: Axis },
        /// `checked` while it is not proved that all of a group, or none of it, arrives.
        Barrier "barrier" { checked: bool },

        /// `count` uninitialised pointees of the result's type, in local or private memory: one instance for each group
        /// or work-item. Local memory is allocated only at the top level of a kernel's own function.
        Alloc "alloc" { count: u32, "align" align: u32 },
        /// A member of a struct, or its first element. Members after the first bound array need `At`.
        Member "member" { base: Value, "," member: u32 },
        /// `base + index`.
        Offset "offset" { base: Value, "," index: Value },
        /// The result's pointee at a distance of `bytes` from `base`.
        At "at" { base: Value, "," bytes: Value },
        /// A buffer's size member, which never changes.
        Size "size" { buffer: Value, "," member: u32 },
        /// A scalar, or a vector of the scalars from `index` on. `aligned` promises that a vector's address is a
        /// multiple of its size.
        Load "load" { base: Value, "," index: Value, aligned: bool },
        Store "store" { base: Value, "," index: Value, "=" value: Value, aligned: bool },
        /// Copies one struct.
        Copy "copy" { to: Value, "=" from: Value },
        /// Yields the old value.
        Atomic "atomic" { op: AtomicOp, base: Value, "," index: Value, "," value: Value },

        Pack "pack" { lanes: Vec<Value> },
        Lane "lane" { vector: Value, "," lane: u8 },
        /// The scalar `value` of another thread in the warp. All of the warp must take part.
        Shuffle "shuffle" { mode: ShuffleMode, value: Value, "," lane: Value },

        /// Yields `value` if it passes, and is a fault otherwise. `item` holds the three ids of the work-item to blame;
        /// while it is empty, that is the thread's own.
        Check "check" { value: Value, check: Check, "item" item: Vec<Value> },
        /// Prints scalars by a format of `String.format`.
        Print "print" { format: String, args: Vec<Value> },
    }
}

variants! {
    #[derive(Copy)]
    Check {
        /// `0 <= value < length`, both of one type. The length is never negative.
        Index "below" { length: Value },
        Divisor "divisor",
        NotNull "not_null",
    }
}

keywords! {
    Axis {
        X "x",
        Y "y",
        Z "z",
    }
}

keywords! {
    IdKind {
        /// `GIX()`
        Global "global",
        /// `LIX()`
        Local "local",
        /// `BIX()`
        Group "group",
        /// `GSX()`
        GlobalSize "global_size",
        /// `LSX()`
        LocalSize "local_size",
        /// `BSX()`
        Groups "groups",
    }
}

keywords! {
    AtomicOp {
        Add "add",
    }
}

keywords! {
    ShuffleMode {
        /// From the thread `lane`.
        From "from",
        /// From the thread `lane` places further on; its own value where the warp has none.
        Down "down",
        /// From the thread whose place differs in the bits of `lane`.
        Xor "xor",
    }
}
