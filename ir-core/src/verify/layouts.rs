//! Layouts must say what a C compiler would make of their members.

use super::{Checked, each, require};
use crate::diagnostic::Diagnostic;
use crate::ir::{BUFFER_ALIGNMENT, Extent, Id, Layout, LayoutId, Member, Module, Pointee, Scalar, Table};
use crate::limits;
use alloc::vec::Vec;

pub(super) fn check(module: &Module) -> Result<(), Diagnostic> {
    let mut depths = Vec::<u32>::new();
    each("layout", module.layouts.values(), |_, layout| {
        let mut depth = 1;
        for member in &layout.members {
            if let Pointee::Struct { layout: inner } = member.ty {
                depth = depth.max(depths.get(inner.index()).ok_or("a member names only earlier layouts")? + 1);
                require(is_fixed(&module.layouts[inner]), "a struct inside another has no size members")?;
            }
            extent(layout, member)?;
        }
        depths.push(depth);
        require(depth <= limits::MAX_NESTING, "structs nest too deeply")?;
        placement(layout, &module.layouts)
    })
}

pub(super) fn is_fixed(layout: &Layout) -> bool {
    layout.members.iter().all(|member| matches!(member.extent, Extent::One | Extent::Fixed { .. }))
}

fn extent(layout: &Layout, member: &Member) -> Checked {
    match &member.extent {
        Extent::One => Ok(()),
        Extent::Fixed { length } => require(*length <= limits::MAX_LAYOUT_BYTES, "an array is too long"),
        _ if layout.is_union => Err("a union has no size members and no bound arrays"),
        Extent::Size => require(
            [Scalar::Int, Scalar::Long].map(Pointee::from).contains(&member.ty),
            "a size is an `int` or a `long`",
        ),
        Extent::Bound { sizes, stride } => {
            let is_size =
                |&size: &u32| layout.members.get(size as usize).is_some_and(|size| size.extent == Extent::Size);
            require(!sizes.is_empty() && sizes.iter().all(is_size), "a bound array names size members")?;
            require((1..=limits::MAX_LAYOUT_BYTES).contains(stride), "a stride is out of range")
        }
    }
}

fn placement(layout: &Layout, layouts: &Table<LayoutId, Layout>) -> Checked {
    let align = u64::from(layout.align);
    require(align.is_power_of_two() && align <= BUFFER_ALIGNMENT, "the alignment is not a small power of two")?;
    require(layout.size <= limits::MAX_LAYOUT_BYTES, "the layout is too large")?;
    require(layout.size.is_multiple_of(align), "the size is no multiple of the alignment")?;
    let lead = u64::from(layout.lead);
    require(lead < BUFFER_ALIGNMENT && lead.is_multiple_of(align), "the lead is too long, or misaligns the members")?;
    let mut end = 0u64;
    for Member { ty, extent, offset, pad, .. } in &layout.members {
        let start = if layout.is_union { Some(*pad) } else { end.checked_add(*pad) };
        let start = start.and_then(|start| start.checked_next_multiple_of(ty.align(layouts).into()));
        require(start == Some(*offset), "a member's offset does not follow from the members before it")?;
        require(ty.align(layouts) <= layout.align, "a member needs more alignment than the layout has")?;
        let length = match extent {
            Extent::One | Extent::Size => 1,
            Extent::Fixed { length } => *length,
            Extent::Bound { .. } => 0,
        };
        end = offset.saturating_add(length.saturating_mul(ty.size(layouts)));
        require(end <= layout.size, "a member ends after the layout does")?;
    }
    Ok(())
}
