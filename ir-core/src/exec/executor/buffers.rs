//! The executor's buffers: their lives, and their journeys between the host and the devices.

use super::Executor;
use super::residence::{Page, Resident};
use crate::exec::{Buffer, Failure};
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

/// The bytes of buffers that may be allocated between two looks for dead ones.
const RELEASE_INTERVAL: u64 = 32 << 20;

#[derive(Default)]
pub(super) struct Buffers {
    slots: Vec<Option<Resident>>,
    vacant: Vec<usize>,
    /// The bytes allocated since the last release.
    recent: u64,
}

impl Executor<'_> {
    /// Takes a new buffer. Gives its number, the addresses of its storage and of its pages' states, and its size.
    pub(in crate::exec) fn adopt(&mut self, buffer: Buffer) -> [u64; 4] {
        let Buffers { slots, vacant, recent } = &mut self.buffers;
        let number = vacant.pop().unwrap_or(slots.len());
        slots.resize_with(slots.len().max(number + 1), || None);
        let resident = slots[number].insert(Resident::new(buffer));
        let storage = resident.buffer.storage_mut();
        *recent += storage.len() as u64;
        [number as u64, storage.as_mut_ptr() as u64, resident.pages.as_ptr() as u64, storage.len() as u64]
    }

    /// Whether to look for dead buffers before allocating one of `bytes`.
    pub(in crate::exec) fn is_release_due(&self, bytes: u64) -> bool {
        self.buffers.recent.saturating_add(bytes) > RELEASE_INTERVAL
    }

    pub(in crate::exec) fn release(&mut self, dead: &mut dyn Iterator<Item = usize>) {
        self.buffers.recent = 0;
        for number in dead {
            if let Some((device, memory)) = self.buffers[number].home {
                self.devices[device].free(memory);
            }
            self.buffers.slots[number] = None;
            self.buffers.vacant.push(number);
        }
    }

    /// Makes the host's copy of the page at `offset` fit to read, or to write.
    #[inline]
    pub(in crate::exec) fn touch(&mut self, number: usize, offset: usize, writes: bool) -> Result<(), Failure> {
        let page = offset >> Page::BITS;
        if self.buffers[number].pages[page] == Page::Stale {
            let window = self.buffers[number].window(page);
            self.fetch(number, window)?;
        }
        if writes {
            self.buffers[number].change(page);
        }
        Ok(())
    }

    #[inline]
    pub(in crate::exec) fn storage(&mut self, number: usize) -> &mut [u8] {
        self.buffers[number].buffer.storage_mut()
    }

    pub(in crate::exec) fn dispatched_buffers(&mut self) -> Result<Vec<(String, Buffer)>, Failure> {
        let mut found = Vec::new();
        for number in 0..self.buffers.slots.len() {
            if self.buffers.slots[number].as_ref().is_some_and(|resident| resident.home.is_some()) {
                found.push((self.buffers[number].name.clone(), self.copy_of(number)?));
            }
        }
        Ok(found)
    }

    pub(super) fn copy_of(&mut self, number: usize) -> Result<Buffer, Failure> {
        self.fetch(number, 0..self.buffers[number].pages.len())?;
        Ok(self.buffers[number].buffer.clone())
    }

    /// Brings the copy on `device` up to date, for the parameter `name`.
    pub(super) fn send(&mut self, number: usize, device: usize, name: &str) -> Result<(), Failure> {
        if let Some((other, memory)) = self.buffers[number].home.filter(|&(home, _)| home != device) {
            let pages = 0..self.buffers[number].pages.len();
            self.fetch(number, pages.clone())?;
            self.devices[other].free(memory);
            self.buffers[number].home = None;
            pages.for_each(|page| self.buffers[number].change(page));
        }
        let (resident, target) = (&mut self.buffers[number], &mut *self.devices[device]);
        let (_, memory) = match resident.home {
            Some(home) => home,
            None => *resident.home.insert((device, target.allocate(resident.buffer.storage_mut())?)),
        };
        resident.name.replace_range(.., name);
        if resident.has_changes() {
            resident.upload(target, memory)?;
        }
        Ok(())
    }

    fn fetch(&mut self, number: usize, pages: Range<usize>) -> Result<(), Failure> {
        let Some((device, memory)) = self.buffers[number].home else { return Ok(()) };
        self.settle()?;
        Ok(self.buffers[number].download(&mut *self.devices[device], memory, pages)?)
    }
}

/// A device may be using the host's copy, so it lets go first.
impl Drop for Executor<'_> {
    fn drop(&mut self) {
        let live: Vec<usize> =
            (0..self.buffers.slots.len()).filter(|&number| self.buffers.slots[number].is_some()).collect();
        self.release(&mut live.into_iter());
    }
}

impl Index<usize> for Buffers {
    type Output = Resident;

    #[inline]
    fn index(&self, number: usize) -> &Resident {
        self.slots[number].as_ref().expect("a buffer is released only after its object has died")
    }
}

impl IndexMut<usize> for Buffers {
    #[inline]
    fn index_mut(&mut self, number: usize) -> &mut Resident {
        self.slots[number].as_mut().expect("a buffer is released only after its object has died")
    }
}
