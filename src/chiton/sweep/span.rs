//! A run of diagonals that still needs some work.

use std::hint::select_unpredictable;

/// The diagonals from `first` to `last`, or none if `first` is the greater.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) first: usize,
    pub(super) last: usize,
}

impl Span {
    pub(super) const EMPTY: Self = Self { first: usize::MAX, last: 0 };

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.first > self.last
    }

    #[inline(always)]
    pub(super) fn join(&mut self, other: Self) {
        *self = Self { first: self.first.min(other.first), last: self.last.max(other.last) };
    }

    /// Takes in `k` if `wanted`, without a branch: which diagonals improve cannot be predicted.
    #[inline(always)]
    pub(super) fn include_if(&mut self, wanted: bool, k: usize) {
        self.first = select_unpredictable(wanted, self.first.min(k), self.first);
        self.last = select_unpredictable(wanted, self.last.max(k), self.last);
    }

    /// Empties the span, and returns it unless it was empty already.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Option<Self> {
        Some(std::mem::replace(self, Self::EMPTY)).filter(|span| !span.is_empty())
    }
}
