//! `host`: the few things that the bundled library cannot write in Java.

use crate::ir::{KernelId, Value};
use alloc::vec::Vec;

variants! {
    HostOp {
        /// A scalar at the `long` byte `offset` of a buffer's storage. Fetches the buffer from its device if need be.
        Load "load" { storage: Value, "," offset: Value },
        /// Marks the buffer as changed.
        Store "store" { storage: Value, "," offset: Value, "=" value: Value },
        /// Launches a kernel over the range last set. `args` are its Java parameters that are not contexts.
        Dispatch "dispatch" { kernel: KernelId, args: Vec<Value> },
        Intrinsic "" { intrinsic: Intrinsic, args: Vec<Value> },
    }
}

keywords! {
    Intrinsic {
        /// `(int stream, char[] text)`: 1 is standard output, and 2 standard error.
        Print "print",
        /// `() -> long`
        NanoTime "nano_time",
        /// `() -> long`
        CurrentTimeMillis "current_time_millis",
        /// `(int status)`
        Exit "exit",
        /// `(Object) -> int`
        ClassOf "class_of",
        /// `(int classId) -> char[]`
        ClassName "class_name",
        /// `(Object) -> int`
        IdentityHash "identity_hash",
        /// `(Object) -> Object`: a shallow copy.
        Clone "clone",
        /// `(Object array, int length) -> Object`: a zeroed array of the same type.
        NewArrayLike "new_array_like",
        /// `(Object array) -> int`
        ArrayLength "array_length",
        /// `(Object from, int fromIndex, Object to, int toIndex, int count)`, on ranges that the caller has checked.
        ArrayCopy "array_copy",
        /// `(double value, boolean isFloat) -> char[]`: the shortest decimal that reads back, as `1.25e-3`.
        ShortestDecimal "shortest_decimal",
        /// `(char[] text, boolean isFloat) -> double`: NaN for text that is no number.
        ParseDecimal "parse_decimal",
        /// `(int classId, long[] sizes) -> Object`: a new buffer of the class's layout, zeroed but for its sizes.
        Allocate "allocate",
        /// `(int[] range)`: the rank, then three each of global, local, tile and warp.
        SetRange "set_range",
    }
}
