//! Where things lie in an object, and in the runtime's own words at the start of the heap.

/// Every object starts with its class, an `int`.
pub const CLASS: u32 = 0;
/// Then comes the number of elements that follow its fields, an `int`.
pub const LENGTH: u32 = 4;
/// Where fields start, and so an array's elements. Objects are aligned to this too.
pub const HEADER: u32 = 8;

/// In a buffer, and in a reference to a part of one: the buffer.
pub(super) const MAPPED_BUFFER: u32 = 8;
/// And where the part starts in the buffer's storage.
pub(super) const MAPPED_OFFSET: u32 = 16;
pub(super) const MAPPED_BYTES: u32 = 24;

/// A buffer goes on with `long`s: the executor's number for it,
pub(super) const BUFFER_NUMBER: u32 = 24;
/// the address of its storage,
pub const BUFFER_STORAGE: u32 = 32;
/// the address of the [`Page`](crate::exec::Page) of each page of that,
pub const BUFFER_PAGES: u32 = 40;
/// the size of the storage,
pub(super) const BUFFER_END: u32 = 48;
/// and two for each member: its offset, then its length, or its value if it is a size.
pub(super) const BUFFER_MEMBERS: u32 = 56;

/// From the heap's origin: where the next object goes. Memory from there on is zero,
pub const CURSOR: u64 = 8;
/// up to here.
pub const LIMIT: u64 = 16;
/// The first place for an object.
pub(super) const FIRST_OBJECT: u64 = 24;
