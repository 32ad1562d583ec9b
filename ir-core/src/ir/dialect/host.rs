//! `host`: the few things that the bundled library cannot write in Java.

use crate::ir::{KernelId, Value};
use alloc::vec::Vec;

variants! {
    HostOp {
        /// The scalar at a `long` byte `offset` from the start of a buffer or of a struct in one. Throws unless it is
        /// aligned and inside the buffer. Fetches it from its device if need be.
        Load "load" { mapped: Value, "," offset: Value },
        /// Marks the place as changed.
        Store "store" { mapped: Value, "," offset: Value, "=" value: Value },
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
        /// `(char[] specifier, long bits, char type) -> char[]`: one scalar by one specifier of `String.format`, such as
        /// `%-8.3f`, or null if the two do not go together. `type` is one of `ZBSCIJFD`, and `%s` gives `toString`.
        FormatScalar "format_scalar",
        /// `(char[] text, boolean isFloat) -> double`: NaN for text that is no number.
        ParseDecimal "parse_decimal",
        /// `(char[] text, boolean upper) -> char[]`: by Unicode's rules, in no particular locale.
        ChangeCase "change_case",
        /// `(int classId, long[] sizes) -> Object`: a new buffer of the class's layout, zeroed but for its sizes.
        Allocate "allocate",
        /// `(Object mapped) -> long`: the bytes from there to the end of its buffer.
        ByteSize "byte_size",
        /// `(int[] range)`: the rank, then three each of global, local, tile and warp.
        SetRange "set_range",
        /// `(int backends)`: where later dispatches may run, as a sum of 1 for CUDA, 2 for OpenCL and 4 for the CPU.
        UseBackends "use_backends",
        /// `(Throwable) -> char[]`: a line `\tat Class.method(File.java:1)\n` for each call that it has left so far.
        StackTrace "stack_trace",
        /// `(char[] name) -> char[]`: a variable of the environment, or null.
        Environment "environment",
        /// `(char[] path, char[] text) -> char[]`: null, or why the file was not written.
        WriteFile "write_file",
    }
}
