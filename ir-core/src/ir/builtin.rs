//! What a library method or a schema's accessor means, beyond its Java body.
//!
//! Bundled Java gives the meaning as text: `@Op("op gpu.id global x")`, `@Op("op java.sqrt (%a)")`, `@Op("set_lane 2")`.

use super::{LayoutId, Op, Space};
use alloc::boxed::Box;

variants! {
    /// Device code always takes this meaning. Host code takes it only where the method has no body.
    Builtin {
        /// One op, in which value `n` is parameter `n` of the method; `this` is the first. In device code the operands
        /// and the result have their classes' device types.
        Op "op" { op: Box<Op> },
        /// `T m()` or `T m(index)` of the receiver's layout. A struct, F16 or BF16 member yields a reference.
        Get "get" { member: u32 },
        /// `void m(value)` or `void m(index, value)`.
        Set "set" { member: u32 },
        /// `arrayView()` and its kin: an alias of the array `member`. The result type says which kind.
        View "view" { member: u32 },
        /// `float4View(index)`; the result type gives the lanes.
        LoadVector "load_vector" { member: u32 },
        /// `storeFloat4View(vector, index)`.
        StoreVector "store_vector" { member: u32 },
        /// `atomicNameInc()`: adds one and yields the old value.
        AtomicIncrement "atomic_increment" { member: u32 },
        /// `createLocal()` or `createPrivate()`.
        Create "create" { space: Space, layout: LayoutId },
        /// `value(short)` of an F16 or BF16: writes through a reference, and does nothing to a computed value.
        SetBits "set_bits",
        /// `v.x(f)`: changes a lane of the variable that the receiver was read from.
        SetLane "set_lane" { lane: u8 },
        /// `String.valueOf(x)`. Kernels hold text only on its way to being printed.
        Text "text",
        /// `a.concat(b)`.
        Concat "concat",
        /// `print` or `println` of the last argument, if there is one.
        Print "print" { newline: bool },
        /// `printf(format, arguments)`.
        Printf "printf",
    }
}
