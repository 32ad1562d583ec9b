//! Bounds on input, each far above real use. Input past one is refused with a diagnostic.

/// The bytes in one source file.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// The depth of a syntax tree, so that a recursive walk fits a 1 MB stack. Each link of a chain of calls,
/// `else if`s, `&&`s or `||`s is a level; a chain of other binary operators is one level, however long.
pub const MAX_NESTING: u32 = 256;

/// How deep expressions, the constants that they use and the supertypes that they need may nest in all.
pub const MAX_DEPENDENCY_DEPTH: u32 = MAX_NESTING + 32;

/// The superclasses and interfaces of one class, direct or not.
pub const MAX_SUPERTYPES: usize = 256;

/// The types inside one generic type. A larger one is treated as raw.
pub const MAX_TYPE_SIZE: usize = 128;

/// The UTF-16 units of a string that constant expressions join, as on the JVM.
pub const MAX_CONSTANT_TEXT: usize = 65535;

/// What a run in the playground may print.
pub const MAX_REPORTED_OUTPUT_BYTES: usize = 1 << 20;

/// The buffers that a run in the playground keeps for inspection, and the bytes that they share.
pub const MAX_REPORTED_BUFFERS: usize = 64;
pub const MAX_REPORTED_BUFFER_BYTES: usize = 32 << 20;

/// The syntax errors reported for one file.
pub const MAX_SYNTAX_ERRORS: usize = 100;

/// The errors reported for one program, and likewise the warnings.
pub const MAX_DIAGNOSTICS: usize = 200;

/// The depth of regions in IR. A level of syntax makes at most two.
pub const MAX_IR_NESTING: usize = 2 * MAX_NESTING as usize;

/// The bytes of records that one launch may print on a real device: 16 for each call, and 8 for each value in it.
pub const MAX_PRINTED_BYTES: usize = 4 << 20;

/// The fixed part of a schema's layout, in bytes.
pub const MAX_LAYOUT_BYTES: u64 = 64 << 30;

/// The depth of calls in interpreted host code, past which it throws `StackOverflowError`.
pub const MAX_CALL_DEPTH: usize = 100_000;

/// The registers of all those calls, past which it throws too.
pub const MAX_CALL_REGISTERS: usize = 8 << 20;

/// The calls recorded for one exception, as on the JVM.
pub const MAX_TRACE_DEPTH: usize = 1024;

/// The private memory of one work-item. It is what a CUDA GPU allows.
pub const MAX_PRIVATE_BYTES: u64 = 512 << 10;

/// The instructions of one kernel once its calls are inlined.
pub const MAX_INLINED_SIZE: usize = 200_000;

/// The elements of one tile.
pub const MAX_TILE_ELEMENTS: u32 = 1 << 18;
/// The instructions of one kernel past which no more loops are unrolled.
pub const MAX_UNROLLED_SIZE: usize = 20_000;

/// The instructions that lowering may build for one kernel, with what it inlines and the methods that it clones.
pub const MAX_KERNEL_INSTRUCTIONS: usize = 4 << 20;

/// The kinds of value that one variable of a kernel may hold, such as references into different memories.
pub const MAX_FORMS: usize = 16;

/// The elements of an array that a kernel makes, or reads from a `static final` field.
pub const MAX_PRIVATE_ARRAY: u32 = 1 << 16;

/// The pieces of text and the values in one string of a kernel.
pub const MAX_PRINTED_PIECES: usize = 4096;

/// The instructions that the compiler runs to find the value of a `static final` field for a kernel.
pub const MAX_INITIALIZER_STEPS: usize = 4 << 20;
