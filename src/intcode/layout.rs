//! Where each cell is kept. Every cell that exists has a *slot* in one vector, and the others are 0.
//!
//! ```text
//! slot  0         LOW_SLOT
//!       | scratch | the low region: addresses 0, 1, 2 ... | far regions | scattered cells |
//! ```
//!
//! A region holds an array or a stack, and is searched without leaving a trace. The layout depends
//! only on what the program writes, so both tiers meet a memory limit at the same step.

use std::collections::BTreeMap;
use std::ops::Range;

/// The slot of address 0. In those before it, traces keep operands that they fetched ahead.
pub(super) const LOW_SLOT: usize = 4;
/// A region starts and ends at multiples of this, with at least this many cells to spare.
const SPARE: u64 = 128;
/// A region grows at once to reach any address, as long as it then spans fewer cells than this.
const SMALL: u64 = 1 << 21;
/// A larger one doubles for a write this close to its end.
const CLOSE: u64 = 32;
/// It also doubles when there is one scattered cell for this many of its own. So a few scattered
/// writes cannot take much memory.
const DENSE_PER_SCATTERED: u64 = 64;
/// The most regions. Half of them are kept for writes that are close to an earlier one.
const MAX_REGIONS: usize = 8;
/// No region reaches this, so none holds a negative address that is cast to `u64`.
const TOP: u64 = 1 << 63;

/// Addresses in a row whose slots are in a row too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Region {
    pub(super) start: u64,
    pub(super) len: usize,
    /// The slot of `start`.
    pub(super) slot: usize,
}

impl Region {
    #[inline(always)]
    pub(super) fn slot_of(&self, address: u64) -> Option<usize> {
        let index = address.wrapping_sub(self.start);
        (index < self.len as u64).then(|| self.slot + index as usize)
    }

    fn end(&self) -> u64 {
        self.start + self.len as u64
    }
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The number of cells from address 0 on, which start at [`LOW_SLOT`].
    low_len: usize,
    /// The other regions, in the order of both their addresses and their slots. No two touch.
    far: Vec<Region>,
    /// For each cell that is in no region, its place among the slots after the last region.
    scattered: BTreeMap<u64, usize>,
}

impl Layout {
    /// The layout for a new program of this many words.
    pub(super) fn new(words: usize) -> Self {
        let low_len = (words + SPARE as usize).next_multiple_of(SPARE as usize);
        Self { low_len, far: Vec::new(), scattered: BTreeMap::new() }
    }

    #[inline(always)]
    pub(super) fn low(&self) -> Region {
        Region { start: 0, len: self.low_len, slot: LOW_SLOT }
    }

    #[inline(always)]
    pub(super) fn far(&self) -> &[Region] {
        &self.far
    }

    #[inline(always)]
    pub(super) fn scattered_cells(&self) -> usize {
        self.scattered.len()
    }

    /// The first slot after the regions.
    #[inline(always)]
    pub(super) fn scattered_slot(&self) -> usize {
        self.far.last().map_or(LOW_SLOT + self.low_len, |last| last.slot + last.len)
    }

    /// The region that holds an address, or else the nearest one below it.
    #[inline(always)]
    pub(super) fn region_below(&self, address: u64) -> Region {
        self.far.iter().rfind(|region| region.start <= address).copied().unwrap_or(self.low())
    }

    #[inline(always)]
    pub(super) fn slot(&self, address: u64) -> Option<usize> {
        self.low().slot_of(address).or_else(|| self.far_slot(address))
    }

    #[cold]
    fn far_slot(&self, address: u64) -> Option<usize> {
        let scattered = || Some(self.scattered_slot() + self.scattered.get(&address)?);
        self.region_below(address).slot_of(address).or_else(scattered)
    }

    /// Gives an address that has no slot this one, which is past all others.
    pub(super) fn scatter(&mut self, address: u64, slot: usize) {
        self.scattered.insert(address, slot - self.scattered_slot());
    }

    /// The addresses that are worth covering for a write to one that has no slot, if any are.
    pub(super) fn range_to_cover(&self, address: u64) -> Option<Range<u64>> {
        let below = self.region_below(address);
        let above = self.far.iter().find(|region| region.start > address);
        let should_grow = |region: &Region, gap: u64| {
            let len = region.len as u64;
            let is_well_used = self.scattered.len() as u64 >= len / DENSE_PER_SCATTERED;
            len + gap < SMALL || gap < CLOSE || gap < len && is_well_used
        };
        let has_company = || {
            self.scattered.range(address.saturating_sub(CLOSE)..address + CLOSE).next().is_some()
        };
        let regions = 1 + self.far.len();
        let (start, end) = match above {
            _ if address >= TOP => return None,
            _ if should_grow(&below, address - below.end()) => {
                (below.end(), address.max(below.end().saturating_add(below.len as u64)))
            }
            Some(above) if should_grow(above, above.start - address) => {
                (address.min(above.start.saturating_sub(above.len as u64)), above.start)
            }
            _ if regions < MAX_REGIONS / 2 || regions < MAX_REGIONS && has_company() => {
                (address, address)
            }
            _ => return None,
        };
        let (start, end) = (start.saturating_sub(SPARE) / SPARE, end / SPARE + 2);
        let ceiling = above.map_or(TOP, |above| above.start);
        Some((start * SPARE).max(below.end())..end.min(ceiling / SPARE) * SPARE)
    }

    /// The slot at which the cells of such a range go, before all those from there on.
    pub(super) fn slot_to_insert(&self, range: &Range<u64>) -> usize {
        let below = self.region_below(range.start);
        below.slot + below.len
    }

    /// Covers such a range, whose slots have been inserted. Calls `move_cell` with the old and the
    /// new slot of each scattered cell in it.
    pub(super) fn cover(&mut self, range: Range<u64>, mut move_cell: impl FnMut(usize, usize)) {
        let (start, len) = (range.start, (range.end - range.start) as usize);
        let new = Region { start, len, slot: self.slot_to_insert(&range) };
        let index = self.far.partition_point(|region| region.start < start);
        self.far[index..].iter_mut().for_each(|region| region.slot += len);
        let mut regions = [&[self.low()], &self.far[..index], &[new], &self.far[index..]].concat();
        regions.dedup_by(|next, region| {
            let touches = region.end() == next.start;
            region.len += if touches { next.len } else { 0 };
            touches
        });
        (self.low_len, self.far) = (regions.remove(0).len, regions);
        let first = self.scattered_slot();
        for (address, place) in self.scattered.extract_if(range, |_, _| true) {
            move_cell(first + place, new.slot + (address - start) as usize);
        }
    }
}
