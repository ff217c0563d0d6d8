//! The count of a search's memory, and large allocations that give an error where `Vec` would abort.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::stopped::Stopped;

/// The bytes of a huge page.
pub(super) const HUGE_PAGE: usize = 2 << 20;

/// The most bytes that a search may hold, with those that its caller holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(super) ceiling: Ceiling,
    pub(super) held_by_caller: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ceiling {
    Bytes(u64),
    /// Asking may take longer than solving a puzzle does, so a small search never asks.
    Asked(fn() -> u64),
}

impl Limit {
    const UNASKED_BYTES: u64 = 16 << 20;

    pub(super) const fn new(bytes: u64) -> Self {
        Self { ceiling: Ceiling::Bytes(bytes), held_by_caller: 0 }
    }

    /// The bytes that are left for a search.
    pub(crate) fn left(self) -> u64 {
        let limit = match self.ceiling {
            Ceiling::Bytes(bytes) => bytes,
            Ceiling::Asked(ask) => ask(),
        };
        limit.saturating_sub(self.held_by_caller)
    }

    /// Gives back the search's own `bytes` if they fit.
    fn check(self, bytes: u64) -> Result<u64, Stopped> {
        let needed = bytes.saturating_add(self.held_by_caller);
        let limit = match self.ceiling {
            Ceiling::Bytes(bytes) => bytes,
            Ceiling::Asked(_) if needed <= Self::UNASKED_BYTES => Self::UNASKED_BYTES,
            Ceiling::Asked(ask) => ask(),
        };
        if needed <= limit { Ok(bytes) } else { Err(Stopped::MemoryLimit { needed, limit }) }
    }
}

impl From<u64> for Limit {
    fn from(bytes: u64) -> Self {
        Self::new(bytes)
    }
}

/// The bytes that one search holds, on all its threads, against its limit.
///
/// Whatever owns a large buffer keeps a [`Claim`] beside it, so no part of a search needs to know
/// what the others hold.
#[derive(Debug)]
pub(crate) struct Account {
    limit: Limit,
    held: AtomicU64,
    /// Is told of each new total.
    observer: Option<fn(u64)>,
}

/// Bytes that count against an [`Account`] until this is dropped.
#[derive(Debug)]
#[must_use]
pub(crate) struct Claim<'a> {
    account: &'a Account,
    bytes: u64,
}

impl Account {
    pub(crate) fn new(limit: impl Into<Limit>) -> Self {
        Self { limit: limit.into(), held: AtomicU64::new(0), observer: None }
    }

    pub(super) fn observed_by(self, observer: Option<fn(u64)>) -> Self {
        Self { observer, ..self }
    }

    /// Says whether `bytes` more would fit, and counts nothing.
    pub(crate) fn check(&self, bytes: u64) -> Result<(), Stopped> {
        self.limit.check(self.held.load(Relaxed).saturating_add(bytes)).map(drop)
    }

    /// Counts `bytes` more, unless they would pass the limit.
    pub(crate) fn claim(&self, bytes: u64) -> Result<Claim<'_>, Stopped> {
        let mut claim = Claim { account: self, bytes: 0 };
        claim.resize(bytes).map(|()| claim)
    }
}

impl Claim<'_> {
    /// Counts `bytes` in place of the old amount, unless they would pass the limit.
    pub(crate) fn resize(&mut self, bytes: u64) -> Result<(), Stopped> {
        let Account { limit, ref held, observer } = *self.account;
        let mut checked = Ok(0);
        let _ = held.try_update(Relaxed, Relaxed, |held| {
            checked = limit.check((held - self.bytes).saturating_add(bytes));
            checked.ok()
        });
        let total = checked?;
        self.bytes = bytes;
        observer.inspect(|observer| observer(total));
        Ok(())
    }

    /// The bytes that this counts.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Adds `item` to `vec`, and counts whatever that makes it grow.
    #[inline]
    pub(crate) fn push<T>(&mut self, vec: &mut Vec<T>, item: T) -> Result<(), Stopped> {
        if vec.len() == vec.capacity() {
            let more = 16 + vec.len() / 4;
            self.resize(self.bytes + more as u64 * size_of::<T>() as u64)?;
            vec.try_reserve_exact(more).map_err(|_| refused::<T>(vec.len() + more))?;
        }
        vec.push(item);
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.account.held.fetch_sub(self.bytes, Relaxed);
    }
}

/// A vector of zeros.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>, Stopped> {
    let mut vec = bytemuck::try_zeroed_vec(len).map_err(|()| refused::<T>(len))?;
    prefer_huge_pages(vec.as_mut_ptr(), len);
    Ok(vec)
}

/// An empty vector with room for `len` items.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>, Stopped> {
    let mut vec = Vec::new();
    reserve(&mut vec, len)?;
    prefer_huge_pages(vec.as_mut_ptr(), len);
    Ok(vec)
}

/// Makes room for `more` items.
pub(crate) fn reserve<T>(vec: &mut Vec<T>, more: usize) -> Result<(), Stopped> {
    vec.try_reserve(more).map_err(|_| refused::<T>(vec.len().saturating_add(more)))
}

fn refused<T>(len: usize) -> Stopped {
    Stopped::OutOfMemory { needed: (len as u64).saturating_mul(size_of::<T>() as u64) }
}

/// Asks Linux for huge pages wherever a whole one fits the room for `len` items at `start`. A large
/// buffer then takes far fewer page faults.
#[cfg(target_os = "linux")]
pub(super) fn prefer_huge_pages<T>(start: *mut T, len: usize) {
    let (start, bytes) = (start.cast::<u8>(), len * size_of::<T>());
    let skip = start.align_offset(HUGE_PAGE);
    let bytes = bytes.saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: this advice never changes what memory holds, whatever the range. A refusal only
        // leaves the pages small.
        unsafe { libc::madvise(start.wrapping_add(skip).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge_pages<T>(_: *mut T, _: usize) {}
