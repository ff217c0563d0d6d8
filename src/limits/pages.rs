//! Zeroed working memory that is quick to touch for the first time.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use bytemuck::Pod;
use memmap2::MmapMut;

use super::memory;
use crate::Stopped;

/// Is told of each change in the bytes mapped, which no allocator sees. It serves `leastway scale`,
/// and is not part of the stable interface.
pub static MAPPING_METER: OnceLock<fn(isize)> = OnceLock::new();

/// A slice that starts as zeros.
///
/// On Linux a large one is mapped in whole pages of 2 MiB, which a `Vec` cannot be, since it starts
/// inside a page. Touching 2 MiB then takes 65 µs in place of 800: more than a search of it does.
pub(crate) enum Pages<T> {
    Heap(Vec<T>),
    Mapped(Mapping),
}

/// A mapping, and the bytes of it that are in use.
pub(crate) struct Mapping(MmapMut, usize);

impl Drop for Mapping {
    fn drop(&mut self) {
        MAPPING_METER.get().inspect(|meter| meter(-(self.1 as isize)));
    }
}

impl<T: Pod> Pages<T> {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Stopped> {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = len.saturating_mul(size_of::<T>());
        // Freeing about 128 KiB makes glibc shrink its heap, and the next search then pays a tenth more
        // in page faults. It leaves its heap alone after a larger block, whose spare room costs nothing.
        const ROOMY: usize = 256 << 10;
        if (ROOMY / 3..ROOMY).contains(&bytes) {
            let mut vec = memory::with_capacity(ROOMY / size_of::<T>())?;
            vec.resize(len, T::zeroed());
            return Ok(Self::Heap(vec));
        }
        if !cfg!(target_os = "linux") || bytes < HUGE_PAGE / 2 {
            return memory::zeroed(len).map(Self::Heap);
        }
        let whole = bytes.checked_next_multiple_of(HUGE_PAGE);
        let map = whole.and_then(|whole| MmapMut::map_anon(whole).ok());
        let map = map.ok_or(Stopped::OutOfMemory { needed: bytes as u64 })?;
        // A refusal only leaves the pages small.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        MAPPING_METER.get().inspect(|meter| meter(bytes as isize));
        Ok(Self::Mapped(Mapping(map, bytes)))
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(vec) => vec,
            Self::Mapped(Mapping(map, bytes)) => bytemuck::cast_slice(&map[..*bytes]),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(vec) => vec,
            Self::Mapped(Mapping(map, bytes)) => bytemuck::cast_slice_mut(&mut map[..*bytes]),
        }
    }
}
