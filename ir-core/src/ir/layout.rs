//! The memory layout of buffers, and of user types in local and private memory.

use super::{Pointee, Table};
use alloc::string::String;
use alloc::vec::Vec;

/// Every buffer's allocation, on the host and on a device, starts at a multiple of this.
pub const BUFFER_ALIGNMENT: u64 = 128;

id! {
    /// A layout in [`Module::layouts`](super::Module::layouts). A layout's members only name earlier layouts.
    LayoutId "!"
}

record! {
    /// A C struct or union.
    Layout {
        /// The simple name of the Java interface.
        name: String,
        is_union: bool,
        members: Vec<Member>,
        /// The size with every bound array empty, trailing padding included.
        size: u64,
        align: u32,
        /// Bytes between the pointer that a kernel is given and the buffer's first member. It is 0 in general code, and
        /// [`aligning_lead`](Self::aligning_lead) in code for a launch. Offsets never include it.
        lead: u32,
    }
}

record! {
    Member {
        name: String,
        /// An F16 or BF16 element is that scalar, not a struct around a `short`.
        ty: Pointee,
        extent: Extent,
        /// The offset with every bound array empty. [`Layout::offset`] gives it for real sizes.
        offset: u64,
        /// Explicit padding before this member.
        pad: u64,
    }
}

variants! {
    /// How many elements a member has.
    Extent {
        One "one",
        /// One `int` or `long` that holds a size. It is set at allocation and never changes.
        Size "size",
        Fixed "fixed" { length: u64 },
        /// The product of the members `sizes`, times `stride`.
        Bound "bound" { sizes: Vec<u32>, "*" stride: u64 },
    }
}

/// From one member's offset to the next one's: `(offset + product of sizes * bytes + gap) & mask`.
pub struct Step<'a> {
    pub sizes: &'a [u32],
    pub bytes: u64,
    pub gap: u64,
    pub mask: Option<i64>,
}

impl Pointee {
    pub fn size(self, layouts: &Table<LayoutId, Layout>) -> u64 {
        match self {
            Pointee::Scalar { scalar } => scalar.size().into(),
            Pointee::Struct { layout } => layouts[layout].size,
        }
    }

    pub fn align(self, layouts: &Table<LayoutId, Layout>) -> u32 {
        match self {
            Pointee::Scalar { scalar } => scalar.size(),
            Pointee::Struct { layout } => layouts[layout].align,
        }
    }
}

/// `sizes` below holds a buffer's [`Extent::Size`] members, in order. Arithmetic saturates, so that an absurd size is
/// refused by the allocator.
impl Layout {
    /// The members that hold sizes.
    pub fn size_members(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.members).filter(|(_, member)| member.extent == Extent::Size).map(|(index, _)| index)
    }

    /// The value of the size member `member`.
    pub fn size_value(&self, member: u32, sizes: &[u64]) -> u64 {
        self.size_members().zip(sizes).find(|&(index, _)| index == member).map_or(0, |(_, &size)| size)
    }

    /// The number of elements in `member`.
    pub fn length(&self, member: u32, sizes: &[u64]) -> u64 {
        match &self.members[member as usize].extent {
            Extent::One | Extent::Size => 1,
            Extent::Fixed { length } => *length,
            Extent::Bound { sizes: factors, stride } => {
                factors.iter().fold(*stride, |length, &factor| length.saturating_mul(self.size_value(factor, sizes)))
            }
        }
    }

    /// The first bound array. Members up to it lie at their [`Member::offset`] whatever the sizes.
    pub fn first_bound(&self) -> Option<u32> {
        self.members.iter().position(|member| matches!(member.extent, Extent::Bound { .. })).map(|index| index as u32)
    }

    /// Where `member` starts.
    pub fn offset(&self, member: u32, sizes: &[u64], layouts: &Table<LayoutId, Layout>) -> u64 {
        let (start, steps) = self.path_to(member, layouts);
        steps.fold(start, |offset, step| {
            let bytes =
                step.sizes.iter().fold(step.bytes, |bytes, &size| bytes.saturating_mul(self.size_value(size, sizes)));
            offset.saturating_add(bytes).saturating_add(step.gap) & step.mask.map_or(u64::MAX, i64::cast_unsigned)
        })
    }

    /// The last fixed offset on the way to `member`, and the steps from there, for code that must compute it.
    pub fn path_to(&self, member: u32, layouts: &Table<LayoutId, Layout>) -> (u64, impl Iterator<Item = Step<'_>>) {
        let first = self.first_bound().map_or(member, |first| first.min(member)) as usize;
        let steps = self.members[first..=member as usize].array_windows().map(|[this, next]| {
            let (sizes, count) = match &this.extent {
                Extent::One | Extent::Size => (&[][..], 1),
                Extent::Fixed { length } => (&[][..], *length),
                Extent::Bound { sizes, stride } => (&sizes[..], *stride),
            };
            let align = u64::from(next.ty.align(layouts).max(1));
            let is_aligned = u64::from(this.ty.align(layouts)) >= align && next.pad.is_multiple_of(align);
            Step {
                sizes,
                bytes: count.saturating_mul(this.ty.size(layouts)),
                gap: next.pad.saturating_add(if is_aligned { 0 } else { align - 1 }),
                mask: (!is_aligned).then(|| -align.cast_signed()),
            }
        });
        (self.members[first].offset, steps)
    }

    /// The size of a buffer, without its lead.
    pub fn total_size(&self, sizes: &[u64], layouts: &Table<LayoutId, Layout>) -> u64 {
        let Some(last) = (self.members.len() as u32).checked_sub(1) else { return self.size };
        self.offset(last, sizes, layouts).saturating_add(self.bytes(last, sizes, layouts)).max(self.size)
    }

    /// The lead that starts the first bound array at a multiple of [`BUFFER_ALIGNMENT`], or as near as the other
    /// members' alignment allows.
    pub fn aligning_lead(&self) -> u32 {
        let header = self.first_bound().map_or(0, |first| self.members[first as usize].offset);
        let lead = (header.wrapping_neg() % BUFFER_ALIGNMENT) as u32;
        lead - lead % self.align.max(1)
    }

    fn bytes(&self, member: u32, sizes: &[u64], layouts: &Table<LayoutId, Layout>) -> u64 {
        self.length(member, sizes).saturating_mul(self.members[member as usize].ty.size(layouts))
    }
}
