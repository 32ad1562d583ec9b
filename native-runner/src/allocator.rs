//! The command's allocator.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, which also asks Linux for huge pages under each large block. Filling a buffer otherwise
/// spends most of its time in a page fault for every 4 KiB.
pub struct HugePages;

// SAFETY: every block is the system allocator's.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same, here and below.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Gives the system back what a library has freed, which glibc would keep.
pub(crate) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[inline]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        if size >= 4 * HUGE_PAGE && !block.is_null() {
            let skipped = block.align_offset(HUGE_PAGE);
            // SAFETY: the range lies in the block, and this advice changes none of its contents.
            unsafe {
                libc::madvise(block.add(skipped).cast(), (size - skipped) / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
            };
        }
    }
    block
}
