//! A ring of buckets for nodes that hold their own links, with a bit for each bucket in use.

/// The number of buckets.
pub(super) const RING: usize = 4096;
/// Ends a list.
pub(super) const NONE: u32 = u32::MAX;

/// The newest node of each bucket. No pending key may be `RING - 64` or more beyond the least.
pub(super) struct Ring {
    heads: [u32; RING],
    used: [u64; RING / 64],
}

impl Default for Ring {
    fn default() -> Self {
        Self { heads: [NONE; RING], used: [0; RING / 64] }
    }
}

impl Ring {
    /// Makes `node` the head of its bucket, and returns the one that it must link to.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, node: u32) -> u32 {
        let bucket = key as usize % RING;
        self.used[bucket / 64] |= 1 << (bucket % 64);
        std::mem::replace(&mut self.heads[bucket], node)
    }

    /// Takes the list of the first bucket in use from `key` on, and returns its key and its head.
    #[inline(always)]
    pub(super) fn take(&mut self, mut key: u64) -> Option<(u64, u32)> {
        for _ in 0..self.used.len() {
            let word = &mut self.used[key as usize % RING / 64];
            if *word != 0 {
                key = key / 64 * 64 + u64::from(word.trailing_zeros());
                *word &= *word - 1;
                return Some((key, std::mem::replace(&mut self.heads[key as usize % RING], NONE)));
            }
            key += 64;
        }
        None
    }

    pub(super) fn clear(&mut self) {
        for (word, heads) in self.used.iter_mut().zip(self.heads.as_chunks_mut::<64>().0) {
            if std::mem::take(word) != 0 {
                heads.fill(NONE);
            }
        }
    }
}
