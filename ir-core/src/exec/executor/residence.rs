//! Keeps a buffer's two copies in step, page by page, moving only what is needed.

use crate::exec::{Buffer, Device, DeviceError, MemoryId};
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// What the host's copy of a page is worth. Reading needs `Clean` or more, and writing needs `Changed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Page {
    /// A kernel may have written it.
    Stale,
    Clean,
    /// The device has yet to get it.
    Changed,
}

impl Page {
    /// A page holds two to this power bytes.
    pub const BITS: u32 = 12;
}

/// The pages that the first read after a kernel fetches. Each further one fetches this many times more, so that looking
/// at one element of a large buffer is cheap, and so is reading it all.
const READ_AHEAD: usize = 16;

pub(super) struct Resident {
    pub(super) buffer: Buffer,
    /// The device that has the other copy, by its number in the executor.
    pub(super) home: Option<(usize, MemoryId)>,
    /// The parameter that it was last passed as.
    pub(super) name: String,
    /// Native code reads this, so it never moves.
    pub(super) pages: Vec<Page>,
    changed: Vec<usize>,
    is_all_stale: bool,
    read_ahead: usize,
}

impl Resident {
    /// `buffer` is new, so most of it is as a device would allocate it.
    pub(super) fn new(buffer: Buffer) -> Self {
        let pages = vec![Page::Clean; buffer.storage().len().div_ceil(1 << Page::BITS)];
        let (offsets, (name, changed)) = (buffer.size_offsets().to_vec(), Default::default());
        let mut resident =
            Self { buffer, home: None, name, pages, changed, is_all_stale: false, read_ahead: READ_AHEAD };
        offsets.into_iter().for_each(|offset| resident.change(offset >> Page::BITS));
        resident
    }

    /// The page is not stale.
    pub(super) fn change(&mut self, page: usize) {
        if core::mem::replace(&mut self.pages[page], Page::Changed) != Page::Changed {
            self.changed.push(page);
        }
    }

    /// After a kernel that may write the buffer.
    pub(super) fn invalidate(&mut self) {
        if !core::mem::replace(&mut self.is_all_stale, true) {
            self.pages.fill(Page::Stale);
        }
        self.read_ahead = READ_AHEAD;
    }

    pub(super) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    pub(super) fn upload(&mut self, device: &mut dyn Device, memory: MemoryId) -> Result<(), DeviceError> {
        self.changed.sort_unstable();
        for run in self.changed.chunk_by(|page, next| page + 1 == *next) {
            let pages = run[0]..run[0] + run.len();
            let bytes = self.bytes(&pages);
            device.upload(memory, bytes.start, &self.buffer.storage()[bytes.clone()])?;
            self.pages[pages].fill(Page::Clean);
        }
        self.changed.clear();
        Ok(())
    }

    /// The pages to fetch when the host needs `page`.
    pub(super) fn window(&mut self, page: usize) -> Range<usize> {
        let (start, count) = (page - page % self.read_ahead, self.read_ahead);
        self.read_ahead = count.saturating_mul(READ_AHEAD);
        start..self.pages.len().min(start.saturating_add(count))
    }

    /// Fetches those of `pages` that are stale.
    pub(super) fn download(
        &mut self,
        device: &mut dyn Device,
        memory: MemoryId,
        pages: Range<usize>,
    ) -> Result<(), DeviceError> {
        let mut next = pages.start;
        self.is_all_stale = false;
        while let Some(start) = (next..pages.end).find(|&page| self.pages[page] == Page::Stale) {
            next = (start..pages.end).find(|&page| self.pages[page] != Page::Stale).unwrap_or(pages.end);
            let bytes = self.bytes(&(start..next));
            device.download(memory, bytes.start, &mut self.buffer.storage_mut()[bytes.clone()])?;
            self.pages[start..next].fill(Page::Clean);
        }
        Ok(())
    }

    fn bytes(&self, pages: &Range<usize>) -> Range<usize> {
        pages.start << Page::BITS..self.buffer.storage().len().min(pages.end << Page::BITS)
    }
}
