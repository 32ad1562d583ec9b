//! Bounds on what a kernel may ask of lowering.

pub(super) use crate::limits::MAX_IR_NESTING;

/// The instructions that lowering may build for one kernel, with what it inlines and the methods that it clones.
pub(super) const MAX_KERNEL_INSTRUCTIONS: usize = 4 << 20;

/// The kinds of value that one variable of a kernel may hold, such as references into different memories.
pub(super) const MAX_FORMS: usize = 16;

/// The elements of an array that a kernel makes, or reads from a `static final` field.
pub(super) const MAX_PRIVATE_ARRAY: u32 = 1 << 16;

/// The pieces of text and the values in one string of a kernel.
pub(super) const MAX_PRINTED_PIECES: usize = 4096;

/// The instructions that the compiler runs to find the value of a `static final` field for a kernel.
pub(super) const MAX_INITIALIZER_STEPS: usize = 4 << 20;
