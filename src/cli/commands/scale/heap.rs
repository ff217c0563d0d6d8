//! Measures the peak memory of a job: its heap, and the pages that the library maps for itself.
//!
//! The allocator counts only while a job is being measured. At all other times, and so in every
//! other command, it adds one load of a flag that never changes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

static COUNTING: AtomicBool = AtomicBool::new(false);
/// Bytes held beyond those at the start. Freeing older memory may take it below zero.
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Metered = Metered;

/// Runs `job`, and gives the most bytes that it held at once on all threads.
pub fn peak<T>(job: impl FnOnce() -> T) -> (T, u64) {
    leastway::MAPPING_METER.get_or_init(|| count);
    HELD.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let value = job();
    COUNTING.store(false, Relaxed);
    (value, PEAK.load(Relaxed) as u64)
}

struct Metered;

/// Counts a change in the size of `block`, unless the system refused it.
#[inline]
fn counted(block: *mut u8, change: isize) -> *mut u8 {
    if !block.is_null() {
        count(change);
    }
    block
}

#[inline]
fn count(change: isize) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        counted(unsafe { System.alloc(layout) }, layout.size() as isize)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        counted(unsafe { System.alloc_zeroed(layout) }, layout.size() as isize)
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method, and `System` made the block.
        let moved = unsafe { System.realloc(block, layout, size) };
        counted(moved, size as isize - layout.size() as isize)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of this same method, and `System` made the block.
        unsafe { System.dealloc(counted(block, -(layout.size() as isize)), layout) }
    }
}
