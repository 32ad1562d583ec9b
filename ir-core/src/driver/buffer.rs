//! Buffers for a launch with no host code: their sizes from a shape, and their bytes.

use super::Input;
use crate::ir::{Const, Extent, Layout, LayoutId, Pointee, Scalar, Table};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

type Layouts = Table<LayoutId, Layout>;

/// Random integers lie below this, so that they fit a `byte` and sums of them stay readable.
const RANDOM_INTEGERS: u64 = 100;

/// Little-endian numbers in row-major order, as NumPy holds them.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub element: Scalar,
    pub shape: Vec<u64>,
    pub bytes: Vec<u8>,
}

/// A buffer that is yet to be allocated.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub layout: LayoutId,
    /// The values of the layout's size members.
    pub sizes: Vec<u64>,
    /// The shape that it was described with.
    shape: Vec<u64>,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Zeros,
    Random { seed: u64 },
    Elements(Vec<u8>),
}

impl Buffer {
    /// A buffer of zeros with these size members.
    pub fn new(layout: LayoutId, sizes: Vec<u64>) -> Self {
        Self { layout, sizes, shape: Vec::new(), contents: Contents::Zeros }
    }

    /// Random contents are seeded by `name`, so that every run and every device sees the same.
    pub(super) fn described(layouts: &Layouts, id: LayoutId, name: &str, input: &Input) -> Result<Self, String> {
        let layout = &layouts[id];
        let buffer = match input {
            Input::Data(array) => Self::holding(layouts, id, array)?,
            Input::Text(text) => {
                let (contents, shape) = match text.split_once(':').unwrap_or((text, "")) {
                    ("zeros", shape) => (Contents::Zeros, shape),
                    ("random", shape) => (
                        Contents::Random { seed: name.bytes().fold(0, |seed, byte| mix(seed ^ u64::from(byte))) },
                        shape,
                    ),
                    _ => {
                        return Err(format!("expected a buffer, such as `zeros:1024` or `random:64x64`, not `{text}`"));
                    }
                };
                let axes = shape.split(['x', ',']).filter(|_| !shape.is_empty());
                let axes: Result<Vec<u64>, _> = axes.map(|axis| axis.trim().parse()).collect();
                let shape = axes.map_err(|_| format!("`{shape}` is not a shape such as `1024` or `64x64`"))?;
                Self { layout: id, sizes: sizes_of(layout, &shape)?, shape, contents }
            }
        };
        for (member, &size) in layout.size_members().zip(&buffer.sizes) {
            let member = &layout.members[member as usize];
            if size > u64::MAX >> (65 - 8 * member.ty.size(layouts).clamp(1, 8)) {
                return Err(format!("{size} is too large for `{}.{}`", layout.name, member.name));
            }
        }
        Ok(buffer)
    }

    fn holding(layouts: &Layouts, id: LayoutId, array: &Array) -> Result<Self, String> {
        let layout = &layouts[id];
        let member = elements_member(layout).ok_or_else(|| format!("`{}` holds no array", layout.name))?;
        let ty = layout.members[member as usize].ty;
        let expected = sole_scalar(layouts, ty).unwrap_or(Scalar::Byte);
        // Half-precision numbers are also kept as their bits, and NumPy has no BF16.
        let is_bits =
            |one, other| matches!(one, Scalar::F16 | Scalar::BF16) && matches!(other, Scalar::Short | Scalar::Char);
        if array.element != expected && !is_bits(array.element, expected) && !is_bits(expected, array.element) {
            return Err(format!("`{}` holds {expected} elements, and the data has {}", layout.name, array.element));
        }
        let bytes = |sizes: &[u64]| layout.length(member, sizes).saturating_mul(ty.size(layouts));
        let given = array.bytes.len() as u64;
        let sizes = match layout.size_members().count() {
            1 => [given / bytes(&[1]).max(1)].into(),
            count => sizes_of(layout, &array.shape[..count.min(array.shape.len())])?,
        };
        if bytes(&sizes) != given {
            return Err(format!("data of shape {:?} does not fill the elements of `{}`", array.shape, layout.name));
        }
        Ok(Self { layout: id, sizes, shape: array.shape.clone(), contents: Contents::Elements(array.bytes.clone()) })
    }

    /// The bytes that [`Self::initialize`] fills, which leave out the layout's lead.
    pub fn size(&self, layouts: &Layouts) -> u64 {
        layouts[self.layout].total_size(&self.sizes, layouts)
    }

    /// Writes the sizes and the contents into [`Self::size`] bytes of zeros.
    pub fn initialize(&self, layouts: &Layouts, bytes: &mut [u8]) {
        let layout = &layouts[self.layout];
        match &self.contents {
            Contents::Zeros => {}
            Contents::Random { seed } => randomize(layouts, layout, &self.sizes, bytes, &mut seed.clone()),
            Contents::Elements(elements) => {
                let start = elements_member(layout).map_or(0, |member| layout.offset(member, &self.sizes, layouts));
                bytes[start as usize..][..elements.len()].copy_from_slice(elements);
            }
        }
        for (member, size) in layout.size_members().zip(&self.sizes) {
            let width = layout.members[member as usize].ty.size(layouts) as usize;
            let start = layout.offset(member, &self.sizes, layouts) as usize;
            bytes[start..][..width].copy_from_slice(&size.to_le_bytes()[..width]);
        }
    }

    /// The elements among the buffer's `bytes`. Structs of one scalar type add an axis, and other structs are raw bytes.
    pub fn elements(&self, layouts: &Layouts, bytes: &[u8]) -> Array {
        let layout = &layouts[self.layout];
        let (ty, bytes) = match elements_member(layout) {
            Some(member) => {
                let ty = layout.members[member as usize].ty;
                let length = layout.length(member, &self.sizes) * ty.size(layouts);
                (ty, &bytes[layout.offset(member, &self.sizes, layouts) as usize..][..length as usize])
            }
            None => (Pointee::Struct { layout: self.layout }, bytes),
        };
        let element = sole_scalar(layouts, ty).unwrap_or(Scalar::Byte);
        let count = bytes.len() as u64 / u64::from(element.size());
        let mut shape = if self.shape.is_empty() { shape_of(layout, &self.sizes) } else { self.shape.clone() };
        match volume(&shape) {
            cells if cells == count && !shape.is_empty() => {}
            cells if cells > 0 && count.is_multiple_of(cells) => shape.push(count / cells),
            _ => shape = [count].into(),
        }
        Array { element, shape, bytes: bytes.into() }
    }
}

/// The shape that gives a buffer these size members, slowest axis first. Sizes run the same way, except that
/// images name their width first. The mapping is its own inverse.
pub(super) fn shape_of(layout: &Layout, sizes: &[u64]) -> Vec<u64> {
    let is_image = layout.size_members().next().is_some_and(|first| layout.members[first as usize].name == "width");
    if is_image { sizes.iter().rev().copied().collect() } else { sizes.into() }
}

fn sizes_of(layout: &Layout, shape: &[u64]) -> Result<Vec<u64>, String> {
    let names: Vec<&str> = layout.size_members().map(|member| layout.members[member as usize].name.as_str()).collect();
    match names.len() {
        1 if !shape.is_empty() => Ok([volume(shape)].into()),
        count if count == shape.len() => Ok(shape_of(layout, shape)),
        0 => Err(format!("`{}` has a fixed size, so write `zeros` or `random` with no shape", layout.name)),
        _ => Err(format!("the shape needs an axis for each size of `{}`: {}", layout.name, names.join(", "))),
    }
}

fn volume(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |volume, &axis| volume.saturating_mul(axis))
}

/// The array that data fills: the first of those that the sizes bind, or else the first of fixed length.
fn elements_member(layout: &Layout) -> Option<u32> {
    let fixed = || layout.members.iter().position(|member| matches!(member.extent, Extent::Fixed { .. }));
    layout.first_bound().or_else(|| fixed().map(|index| index as u32))
}

/// The one scalar type that `ty` is made of, if there is one.
fn sole_scalar(layouts: &Layouts, ty: Pointee) -> Option<Scalar> {
    match ty {
        Pointee::Scalar { scalar } => Some(scalar),
        Pointee::Struct { layout } => {
            let mut scalars = layouts[layout].members.iter().map(|member| sole_scalar(layouts, member.ty));
            let first = scalars.next()??;
            scalars.all(|scalar| scalar == Some(first)).then_some(first)
        }
    }
}

fn randomize(layouts: &Layouts, layout: &Layout, sizes: &[u64], bytes: &mut [u8], state: &mut u64) {
    for (index, member) in (0..).zip(&layout.members) {
        let start = layout.offset(index, sizes, layouts) as usize;
        let cells = bytes[start..].chunks_exact_mut(member.ty.size(layouts).max(1) as usize);
        for cell in cells.take(layout.length(index, sizes) as usize) {
            match member.ty {
                Pointee::Struct { layout } => randomize(layouts, &layouts[layout], &[], cell, state),
                Pointee::Scalar { scalar } => {
                    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
                    let value = random_scalar(scalar, mix(*state));
                    cell.copy_from_slice(&value.bits().to_le_bytes()[..scalar.size() as usize]);
                }
            }
        }
    }
}

/// Floats lie between 0 and 1.
fn random_scalar(scalar: Scalar, bits: u64) -> Const {
    match scalar {
        Scalar::Bool => Const::from(bits & 1 == 1),
        _ if scalar.is_integer() => Const::from_bits(scalar, bits % RANDOM_INTEGERS),
        _ => Const::from((bits >> 40) as f32 / (1 << 24) as f32).convert(scalar),
    }
}

/// SplitMix64's output function.
fn mix(state: u64) -> u64 {
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
