//! The types of the `gpu` dialect's ops.

use super::layouts::is_fixed;
use super::ops::{Typed, given};
use super::{Context, require};
use crate::ir::{Check, Extent, GpuOp, Layout, Member, Pointee, Scalar, Space, Type, Value};
use crate::limits;

const MAX_ALIGNMENT: u32 = 1024;

pub(super) fn gpu(context: Context, op: &GpuOp, found: Type) -> Typed {
    let is_index = |value| matches!(context.ty(value), Type::INT | Type::LONG);
    match *op {
        GpuOp::Id { .. } => Ok(Type::INT),
        GpuOp::Barrier { .. } => Ok(Type::Void),
        GpuOp::Alloc { count, align } => allocation(context, count, align, found),
        GpuOp::Member { base, member } => {
            let (space, layout, Member { ty, .. }) = member_of(context, base, member)?;
            require(
                layout.first_bound().is_none_or(|first| member <= first),
                "a member after a bound array needs `gpu.at`",
            )?;
            Ok(Type::Ptr { space, pointee: *ty })
        }
        GpuOp::Offset { base, index } => pointer(context.ty(base)).and(given(is_index(index), context.ty(base))),
        GpuOp::At { base, bytes } => given(is_index(bytes) && pointer(context.ty(base))?.0 == pointer(found)?.0, found),
        GpuOp::Size { buffer, member } => match member_of(context, buffer, member)? {
            (Space::Global, _, &Member { ty: Pointee::Scalar { scalar }, extent: Extent::Size, .. }) => {
                Ok(scalar.into())
            }
            _ => Err("the member is not a buffer's size"),
        },
        GpuOp::Load { base, index, .. } => given(is_index(index) && reaches(context, base, found), found),
        GpuOp::Store { base, index, value, .. } => {
            given(is_index(index) && reaches(context, base, context.ty(value)), Type::Void)
        }
        GpuOp::Copy { to, from } => match (pointer(context.ty(to))?.1, pointer(context.ty(from))?.1) {
            (pointee @ Pointee::Struct { layout }, source) => {
                given(pointee == source && is_fixed(&context.module.layouts[layout]), Type::Void)
            }
            _ => Err("only a struct is copied"),
        },
        GpuOp::Atomic { base, index, value, .. } => {
            let (space, pointee) = pointer(context.ty(base))?;
            let is_counter = space != Space::Private && pointee == Scalar::Int.into();
            given(is_counter && is_index(index) && context.ty(value) == Type::INT, Type::INT)
        }
        GpuOp::Pack { ref lanes } => {
            let Type::Vector { element, lanes: count } = found else { return Err("the result is no vector") };
            context.expect_all(lanes, (0..count).map(|_| element.into())).map(|()| found)
        }
        GpuOp::Lane { vector, lane } => match context.ty(vector) {
            Type::Vector { element, lanes } if lane < lanes => Ok(element.into()),
            _ => Err("the operand has no such lane"),
        },
        GpuOp::Shuffle { value, lane, .. } => {
            given(context.ty(value).scalar().is_some() && context.ty(lane) == Type::INT, context.ty(value))
        }
        GpuOp::Check { value, check, ref item } => {
            context.expect_all(item, (0..if item.is_empty() { 0 } else { 3 }).map(|_| Type::INT))?;
            let ty = context.ty(value);
            match check {
                Check::Index { length } => given(is_index(value) && context.ty(length) == ty, ty),
                Check::Divisor => given(ty.is_integer(), ty),
                Check::NotNull => pointer(ty).map(|_| ty),
            }
        }
        GpuOp::Print { ref args, .. } => given(args.iter().all(|&arg| context.ty(arg).scalar().is_some()), Type::Void),
    }
}

fn pointer(ty: Type) -> Result<(Space, Pointee), &'static str> {
    if let Type::Ptr { space, pointee } = ty { Ok((space, pointee)) } else { Err("a pointer is needed") }
}

/// Whether `base` points to the scalars of `ty`.
fn reaches(context: Context, base: Value, ty: Type) -> bool {
    matches!((pointer(context.ty(base)), ty.lanes()), (Ok((_, pointee)), Some((element, _))) if pointee == element.into())
}

fn member_of(context: Context<'_>, base: Value, member: u32) -> Result<(Space, &Layout, &Member), &'static str> {
    let (space, Pointee::Struct { layout }) = pointer(context.ty(base))? else { return Err("a struct is needed") };
    let layout = &context.module.layouts[layout];
    Ok((space, layout, layout.members.get(member as usize).ok_or("the struct has no such member")?))
}

fn allocation(context: Context, count: u32, align: u32, ty: Type) -> Typed {
    let (layouts, (space, pointee)) = (&context.module.layouts, pointer(ty)?);
    require(space != Space::Global, "a kernel allocates only local and private memory")?;
    require(
        !matches!(pointee, Pointee::Struct { layout } if !is_fixed(&layouts[layout])),
        "a buffer cannot be allocated",
    )?;
    require(align.is_power_of_two() && align <= MAX_ALIGNMENT, "the alignment is not a small power of two")?;
    let bytes = pointee.size(layouts).saturating_mul(count.into());
    require(count > 0 && bytes <= limits::MAX_LAYOUT_BYTES, "the allocation is empty, or too large").map(|()| ty)
}
