//! Buffers for a launch with no host code: their sizes from a shape, and their bytes.

use super::array::{Layouts, elements, elements_member, shape_of, sole_scalar, volume};
use super::{Data, Input};
use crate::ir::{Const, Extent, Layout, LayoutId, Pointee, Scalar};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// Random integers lie below this, so that they fit a `byte` and sums of them stay readable.
const RANDOM_INTEGERS: u64 = 100;

/// A buffer that is yet to be allocated.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub layout: LayoutId,
    /// The values of the layout's size members.
    pub sizes: Vec<u64>,
    /// The shape that it was described with.
    pub(super) shape: Vec<u64>,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Zeros,
    Random { seed: u64 },
    Data(Arc<dyn Data>),
}

impl Buffer {
    /// Random contents are seeded by `name`, so that every run and every device sees the same.
    pub(super) fn described(layouts: &Layouts, id: LayoutId, name: &str, input: &Input) -> Result<Self, String> {
        let layout = &layouts[id];
        let buffer = match input {
            Input::Data(data) => Self::holding(layouts, id, data)?,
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

    fn holding(layouts: &Layouts, id: LayoutId, data: &Arc<dyn Data>) -> Result<Self, String> {
        let (layout, element, shape) = (&layouts[id], data.element(), data.shape());
        let member = elements_member(layout).ok_or_else(|| format!("`{}` holds no array", layout.name))?;
        let ty = layout.members[member as usize].ty;
        let expected = sole_scalar(layouts, ty).unwrap_or(Scalar::Byte);
        // Half-precision numbers are also kept as their bits, and NumPy has no BF16.
        let is_bits =
            |one, other| matches!(one, Scalar::F16 | Scalar::BF16) && matches!(other, Scalar::Short | Scalar::Char);
        if element != expected && !is_bits(element, expected) && !is_bits(expected, element) {
            return Err(format!("`{}` holds {expected} elements, and the data has {element}", layout.name));
        }
        let bytes = |sizes: &[u64]| layout.length(member, sizes).saturating_mul(ty.size(layouts));
        let given = volume(shape).saturating_mul(element.size().into());
        let sizes = match layout.size_members().count() {
            1 => [given / bytes(&[1]).max(1)].into(),
            count => sizes_of(layout, &shape[..count.min(shape.len())])?,
        };
        if bytes(&sizes) != given {
            return Err(format!("data of shape {shape:?} does not fill the elements of `{}`", layout.name));
        }
        Ok(Self { layout: id, sizes, shape: shape.into(), contents: Contents::Data(data.clone()) })
    }

    /// Writes the contents into the `bytes` of a new buffer.
    pub(super) fn fill(&self, layouts: &Layouts, bytes: &mut [u8]) -> Result<(), String> {
        let layout = &layouts[self.layout];
        match &self.contents {
            Contents::Zeros => {}
            Contents::Random { seed } => randomize(layouts, layout, &self.sizes, bytes, &mut seed.clone()),
            Contents::Data(data) => data.read(&mut bytes[elements(layouts, self.layout, &self.sizes).1])?,
        }
        Ok(())
    }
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

fn randomize(layouts: &Layouts, layout: &Layout, sizes: &[u64], bytes: &mut [u8], state: &mut u64) {
    for (index, member) in (0..).zip(&layout.members).filter(|(_, member)| member.extent != Extent::Size) {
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
