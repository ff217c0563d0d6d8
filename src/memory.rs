//! Large allocations that give an error where `Vec` would abort.

use crate::Stopped;

/// A vector of zeros.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>, Stopped> {
    let mut vec = bytemuck::try_zeroed_vec(len).map_err(|()| refused::<T>(len))?;
    prefer_huge_pages(&mut vec);
    Ok(vec)
}

/// An empty vector with room for `len` items.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>, Stopped> {
    let mut vec = Vec::new();
    reserve(&mut vec, len)?;
    prefer_huge_pages(&mut vec);
    Ok(vec)
}

/// Makes room for `more` items.
pub(crate) fn reserve<T>(vec: &mut Vec<T>, more: usize) -> Result<(), Stopped> {
    vec.try_reserve(more).map_err(|_| refused::<T>(vec.len().saturating_add(more)))
}

fn refused<T>(len: usize) -> Stopped {
    Stopped::OutOfMemory { needed: (len as u64).saturating_mul(size_of::<T>() as u64) }
}

/// Asks Linux for 2 MiB pages. With 4 KiB pages, parsing and sweeping a large grid takes half as
/// long again.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(vec: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = vec.as_mut_ptr().cast::<u8>();
    let skip = start.align_offset(HUGE_PAGE);
    let len = (vec.capacity() * size_of::<T>()).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies within the vector's allocation, and this advice never changes
        // what memory holds. A refusal only leaves the pages small.
        unsafe { libc::madvise(start.add(skip).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
