//! A buffer's elements as an array of numbers with a shape.

use crate::exec;
use crate::ir::{Extent, Layout, LayoutId, Pointee, Scalar, Table};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::ops::Range;

pub(super) type Layouts = Table<LayoutId, Layout>;

/// Little-endian numbers in row-major order, as NumPy holds them.
#[derive(Clone, Debug, PartialEq)]
pub struct Array<Bytes = Vec<u8>> {
    pub element: Scalar,
    pub shape: Vec<u64>,
    pub bytes: Bytes,
}

/// An array that is read only if a launch runs, and then straight into its buffer.
pub trait Data: Debug + Send + Sync {
    fn element(&self) -> Scalar;

    fn shape(&self) -> &[u64];

    /// Writes the bytes of an [`Array`] of that element and shape, or says why it cannot.
    fn read(&self, bytes: &mut [u8]) -> Result<(), String>;
}

impl Data for Array {
    fn element(&self) -> Scalar {
        self.element
    }

    fn shape(&self) -> &[u64] {
        &self.shape
    }

    fn read(&self, bytes: &mut [u8]) -> Result<(), String> {
        let fits = bytes.len() == self.bytes.len();
        fits.then(|| bytes.copy_from_slice(&self.bytes)).ok_or_else(|| "the array does not fill its shape".into())
    }
}

impl<'a> Array<&'a [u8]> {
    /// Structs of one scalar type add an axis, and other structs are raw bytes.
    pub fn of(buffer: &'a exec::Buffer, layouts: &Table<LayoutId, Layout>) -> Self {
        Self::shaped(buffer, layouts, &[])
    }

    /// With an empty `shape`, the buffer's sizes give one.
    pub(super) fn shaped(buffer: &'a exec::Buffer, layouts: &Layouts, shape: &[u64]) -> Self {
        let (ty, range) = elements(layouts, buffer.layout(), buffer.sizes());
        let element = sole_scalar(layouts, ty).unwrap_or(Scalar::Byte);
        let count = range.len() as u64 / u64::from(element.size());
        let mut shape =
            if shape.is_empty() { shape_of(&layouts[buffer.layout()], buffer.sizes()) } else { shape.into() };
        match volume(&shape) {
            cells if cells == count && !shape.is_empty() => {}
            cells if cells > 0 && count.is_multiple_of(cells) => shape.push(count / cells),
            _ => shape = [count].into(),
        }
        Self { element, shape, bytes: &buffer.bytes()[range] }
    }
}

/// The type of a buffer's elements, and where they lie among its bytes. One with no array is its own element.
pub(super) fn elements(layouts: &Layouts, id: LayoutId, sizes: &[u64]) -> (Pointee, Range<usize>) {
    let layout = &layouts[id];
    let Some(member) = elements_member(layout) else {
        return (Pointee::Struct { layout: id }, 0..layout.total_size(sizes, layouts) as usize);
    };
    let (ty, start) = (layout.members[member as usize].ty, layout.offset(member, sizes, layouts));
    (ty, start as usize..(start + layout.length(member, sizes) * ty.size(layouts)) as usize)
}

/// The shape that gives a buffer these size members, slowest axis first. Sizes run the same way, except that
/// images name their width first. The mapping is its own inverse.
pub(super) fn shape_of(layout: &Layout, sizes: &[u64]) -> Vec<u64> {
    let is_image = layout.size_members().next().is_some_and(|first| layout.members[first as usize].name == "width");
    if is_image { sizes.iter().rev().copied().collect() } else { sizes.into() }
}

pub(super) fn volume(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |volume, &axis| volume.saturating_mul(axis))
}

/// The array that data fills: the first of those that the sizes bind, or else the first of fixed length.
pub(super) fn elements_member(layout: &Layout) -> Option<u32> {
    let fixed = || layout.members.iter().position(|member| matches!(member.extent, Extent::Fixed { .. }));
    layout.first_bound().or_else(|| fixed().map(|index| index as u32))
}

/// The one scalar type that `ty` is made of, if there is one.
pub(super) fn sole_scalar(layouts: &Layouts, ty: Pointee) -> Option<Scalar> {
    match ty {
        Pointee::Scalar { scalar } => Some(scalar),
        Pointee::Struct { layout } => {
            let mut scalars = layouts[layout].members.iter().map(|member| sole_scalar(layouts, member.ty));
            let first = scalars.next()??;
            scalars.all(|scalar| scalar == Some(first)).then_some(first)
        }
    }
}
