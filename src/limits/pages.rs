//! Zeroed working memory that is quick to touch for the first time.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::memory::{self, HUGE_PAGE};
use crate::Stopped;

/// A slice that starts as zeros.
///
/// On Linux a large one is mapped in whole pages of 2 MiB, which a `Vec` cannot be, since it starts
/// inside a page. The faults of small pages take longer than a search of them does.
pub(crate) enum Pages<T> {
    Heap(Vec<T>),
    /// A mapping, and the bytes of it that are in use.
    Mapped(MmapMut, usize),
}

impl<T: Pod> Pages<T> {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Stopped> {
        let bytes = len.saturating_mul(size_of::<T>());
        if !cfg!(target_os = "linux") || bytes < HUGE_PAGE / 2 {
            if (SPARE * 2 / 3..2 * SPARE).contains(&bytes) {
                keep_heap(2 * SPARE);
            }
            return memory::zeroed(len).map(Self::Heap);
        }
        let whole = bytes.checked_next_multiple_of(HUGE_PAGE);
        let map = whole.and_then(|whole| MmapMut::map_anon(whole).ok());
        let mut map = map.ok_or(Stopped::OutOfMemory { needed: bytes as u64 })?;
        memory::prefer_huge_pages(map.as_mut_ptr(), map.len());
        Ok(Self::Mapped(map, bytes))
    }
}

/// The free bytes at which glibc shrinks its heap, until it has seen a larger block freed.
const SPARE: usize = 128 << 10;

/// Keeps glibc from shrinking its heap whenever a search frees up to twice these `bytes`, so that
/// the next search does not fault the same pages in again.
///
/// This shows it a block of that size, which is never touched and so takes no memory.
pub(crate) fn keep_heap(bytes: usize) {
    static SHOWN: AtomicUsize = AtomicUsize::new(SPARE);
    if cfg!(target_env = "gnu") && SHOWN.fetch_max(bytes, Relaxed) < bytes {
        drop(std::hint::black_box(memory::with_capacity::<u8>(bytes)));
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(vec) => vec,
            Self::Mapped(map, bytes) => bytemuck::cast_slice(&map[..*bytes]),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(vec) => vec,
            Self::Mapped(map, bytes) => bytemuck::cast_slice_mut(&mut map[..*bytes]),
        }
    }
}
