//! The host's copy of a buffer.

use super::stack::write_scalar;
use crate::diagnostic::Diagnostic;
use crate::ir::{BUFFER_ALIGNMENT, LayoutId, Module, Pointee};
use crate::span::Span;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

const ALIGNMENT: usize = BUFFER_ALIGNMENT as usize;

/// Its *storage* is aligned, never moves, and starts with the layout's aligning lead.
#[derive(Debug)]
pub struct Buffer {
    layout: LayoutId,
    sizes: Vec<u64>,
    allocation: Vec<u8>,
    storage: Range<usize>,
    lead: usize,
    /// Where the size members start in the storage.
    size_offsets: Vec<usize>,
}

impl Buffer {
    /// Zeros, but for the size members. Surplus sizes are ignored.
    pub fn new(module: &Module, id: LayoutId, sizes: &[u64]) -> Result<Self, Diagnostic> {
        let (layouts, layout) = (&module.layouts, &module.layouts[id]);
        let error = |message| Diagnostic::error(Span::default(), message);
        let needed = layout.size_members().count();
        let too_few = || error(format!("`{}` needs {needed} sizes, and is given {}", layout.name, sizes.len()));
        let sizes = sizes.get(..needed).ok_or_else(too_few)?;
        if let Some(size) = sizes.iter().map(|size| size.cast_signed()).find(|&size| size < 0) {
            return Err(error(format!("a size of `{}` is negative: {size}", layout.name)));
        }
        let (lead, bytes) = (layout.aligning_lead() as usize, layout.total_size(sizes, layouts));
        let padded = usize::try_from(bytes).ok().and_then(|bytes| bytes.checked_add(lead + ALIGNMENT));
        let allocation = padded.and_then(|padded| bytemuck::allocation::try_zeroed_vec(padded).ok());
        let allocation =
            allocation.ok_or_else(|| error(format!("out of memory for a `{}` of {bytes} bytes", layout.name)))?;

        let (storage, size_offsets) = (aligned(&allocation), Vec::new());
        let mut buffer = Self { layout: id, sizes: sizes.into(), allocation, storage, lead, size_offsets };
        for (member, &size) in layout.size_members().zip(sizes) {
            let Pointee::Scalar { scalar } = layout.members[member as usize].ty else { continue };
            if scalar.bounds().is_some_and(|(_, greatest)| size > greatest as u64) {
                return Err(error(format!("{size} is too large for a size of `{}`", layout.name)));
            }
            let offset = lead + layout.offset(member, sizes, layouts) as usize;
            write_scalar(scalar, &mut buffer.storage_mut()[offset..], size);
            buffer.size_offsets.push(offset);
        }
        Ok(buffer)
    }

    /// Room for a copy. It takes no memory until it is written.
    pub(super) fn blank(&self) -> Self {
        let allocation = vec![0; self.allocation.len()];
        let (sizes, size_offsets) = (self.sizes.clone(), self.size_offsets.clone());
        Self { storage: aligned(&allocation), allocation, sizes, size_offsets, ..*self }
    }

    pub fn layout(&self) -> LayoutId {
        self.layout
    }

    /// The values of the layout's size members.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The members, as HAT lays them out.
    pub fn bytes(&self) -> &[u8] {
        &self.storage()[self.lead..]
    }

    /// The size members must keep their values.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.allocation[self.storage.clone()][self.lead..]
    }

    pub(super) fn storage(&self) -> &[u8] {
        &self.allocation[self.storage.clone()]
    }

    pub(super) fn storage_mut(&mut self) -> &mut [u8] {
        &mut self.allocation[self.storage.clone()]
    }

    /// The places in the storage of a new buffer that may not be zero.
    pub(super) fn size_offsets(&self) -> &[usize] {
        &self.size_offsets
    }
}

impl Clone for Buffer {
    fn clone(&self) -> Self {
        let mut copy = self.blank();
        copy.storage_mut().copy_from_slice(self.storage());
        copy
    }
}

/// All of `allocation` but its room for alignment.
fn aligned(allocation: &[u8]) -> Range<usize> {
    let start = allocation.as_ptr().addr().wrapping_neg() % ALIGNMENT;
    start..start + allocation.len() - ALIGNMENT
}
