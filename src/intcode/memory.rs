//! A machine's memory. Every cell that exists has a *slot* in one vector, and the others are 0.
//!
//! ```text
//! slot   0          LOW_SLOT
//!        | scratch  | the low region: addresses 0, 1, 2 ...  | scattered cells, found by hashing |
//! ```
//!
//! Each slot has a [`Mark`]. Marks tell traces which cells they may treat as constants and which
//! they may write, and no cell is ever both.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use super::history::{BLOCK, Block, History, Registers, Snapshot};
use crate::Stopped;
use crate::memory::{Account, reserve, with_capacity, zeroed};

/// The slot of address 0. In those before it, traces keep operands that they fetched ahead.
const LOW_SLOT: usize = BLOCK;
/// Cells past the end of a new program, for its first variables.
const SLACK: usize = 128;
/// The low region grows at once to cover any address below this.
const NEAR: u64 = 1 << 21;
/// Further up, it doubles only when there is one scattered cell for this many of its own. So a few
/// scattered writes cannot take much memory.
const DENSE_PER_SCATTERED: usize = 64;
/// A cell and its mark.
const SLOT_BYTES: u64 = 9;
/// A scattered cell's share of a hash table that has just doubled.
const HASHED_BYTES: u64 = 55;

/// What may be done with a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, bytemuck::Zeroable)]
#[repr(u8)]
enum Mark {
    /// Anyone may write it, from now on.
    Writable = 0,
    /// Anyone may write it until the next snapshot. The history has its old value.
    Dirty,
    /// It has been written, and the history must hear of the next write.
    Watched,
    /// It has never been written, and no trace depends on it.
    Clean,
    /// It has never been written, and traces depend on that.
    Assumed,
}

/// Addresses in a row whose slots are in a row too.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Region {
    pub(super) start: u64,
    pub(super) len: usize,
    /// The slot of `start`.
    pub(super) slot: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Memory {
    pub(super) cells: Vec<i64>,
    marks: Vec<Mark>,
    /// The cells in the low region, which are whole [`BLOCK`]s.
    low_len: usize,
    /// The slot of each cell past that. The hasher needs no random key, which takes a system call.
    scattered: HashMap<u64, usize, BuildHasherDefault<DefaultHasher>>,
    /// Every cell from this address up is [`Mark::Writable`].
    writable_from: usize,
    /// No trace holds code from this slot up.
    code_end: usize,
    /// Whether a cell that traces depend on has been written or moved.
    is_stale: bool,
    /// Only a memory with a history can be saved and restored.
    history: Option<Box<History>>,
    pub(super) limit: u64,
}

impl Memory {
    pub(super) fn new(words: &[i64], limit: u64, has_history: bool) -> Result<Self, Stopped> {
        let (end, low_len) =
            (LOW_SLOT + words.len(), (words.len() + SLACK).next_multiple_of(BLOCK));
        let mut memory = Self {
            cells: Vec::new(),
            marks: Vec::new(),
            low_len,
            scattered: HashMap::default(),
            writable_from: if has_history { usize::MAX } else { words.len() },
            code_end: 0,
            is_stale: false,
            history: has_history.then(Box::default),
            limit,
        };
        memory.check_limit(low_len as u64 * SLOT_BYTES)?;
        memory.cells = with_capacity(LOW_SLOT + low_len)?;
        memory.cells.resize(LOW_SLOT, 0);
        memory.cells.extend_from_slice(words);
        memory.cells.resize(LOW_SLOT + low_len, 0);
        memory.marks = memory.fresh_marks(LOW_SLOT + low_len)?;
        memory.marks[..end].fill(Mark::Clean);
        Ok(memory)
    }

    #[inline(always)]
    pub(super) fn low_len(&self) -> usize {
        self.low_len
    }

    /// Writable cells that a stack is likely to be in.
    pub(super) fn frame(&self) -> Region {
        let start = self.writable_from.min(self.low_len);
        Region { start: start as u64, len: self.low_len - start, slot: LOW_SLOT + start }
    }

    #[inline(always)]
    pub(super) fn is_writable(&self, slot: usize) -> bool {
        self.marks.get(slot).is_some_and(|&mark| mark <= Mark::Dirty)
    }

    #[inline(always)]
    pub(super) fn has_scattered_cells(&self) -> bool {
        !self.scattered.is_empty()
    }

    /// The slot of a cell that can be found without hashing.
    #[inline(always)]
    pub(super) fn dense_slot(&self, address: u64) -> Option<usize> {
        (address < self.low_len as u64).then(|| LOW_SLOT + address as usize)
    }

    #[inline(always)]
    pub(super) fn slot(&self, address: u64) -> Option<usize> {
        if address < self.low_len as u64 {
            self.dense_slot(address)
        } else {
            self.far_slot(address)
        }
    }

    #[cold]
    fn far_slot(&self, address: u64) -> Option<usize> {
        self.scattered.get(&address).copied()
    }

    #[inline(always)]
    pub(super) fn read(&self, address: u64) -> i64 {
        self.slot(address).map_or(0, |slot| self.cells[slot])
    }

    /// The cells of the longest instruction.
    #[inline(always)]
    pub(super) fn read_four(&self, address: u64) -> [i64; 4] {
        let low = self.dense_slot(address + 3).and_then(|end| self.cells[..=end].last_chunk());
        low.copied().unwrap_or_else(|| self.read_four_far(address))
    }

    #[cold]
    fn read_four_far(&self, address: u64) -> [i64; 4] {
        [0, 1, 2, 3].map(|offset| self.read(address + offset))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u64, value: i64) -> Result<(), Stopped> {
        let slot = match self.slot(address) {
            Some(slot) if self.is_writable(slot) => slot,
            slot => self.make_writable(address, slot)?,
        };
        self.cells[slot] = value;
        Ok(())
    }

    /// Makes a cell writable, and says whether it will stay so.
    #[inline(always)]
    pub(super) fn try_keep_writable(&mut self, address: u64, slot: usize) -> bool {
        (self.is_writable(slot) || self.make_writable(address, Some(slot)).is_ok())
            && self.marks[slot] == Mark::Writable
    }

    /// Creates a cell if it has no slot, and marks it [`Mark::Writable`] or [`Mark::Dirty`].
    #[inline(never)]
    fn make_writable(&mut self, address: u64, slot: Option<usize>) -> Result<usize, Stopped> {
        let slot = slot.map_or_else(|| self.create(address), Ok)?;
        self.is_stale |= self.marks[slot] == Mark::Assumed;
        let block = self.marks.as_chunks::<BLOCK>().0.get(slot / BLOCK);
        // Only the low region keeps its slots for good.
        let may_copy = address < self.low_len as u64
            && block.is_some_and(|marks| marks.iter().all(|&mark| mark >= Mark::Clean));
        let (bytes, account) = (self.bytes(), Account::new(self.limit));
        self.marks[slot] = match &mut self.history {
            None => Mark::Writable,
            Some(history) if history.copies(slot) => Mark::Writable,
            Some(history) if may_copy && history.can_copy_more() => {
                history.copy_from_now_on(slot, &self.cells);
                Mark::Writable
            }
            Some(history) => {
                account.claim(bytes).and_then(|_| history.note(address, self.cells[slot]))?;
                Mark::Dirty
            }
        };
        Ok(slot)
    }

    /// Gives a slot to an address that has none.
    #[cold]
    fn create(&mut self, address: u64) -> Result<usize, Stopped> {
        if let Some(len) = self.len_to_cover(address) {
            return self.grow(len).map(|()| LOW_SLOT + address as usize);
        }
        self.check_limit(SLOT_BYTES + HASHED_BYTES)?;
        self.scattered.try_reserve(1).or(Err(Stopped::OutOfMemory { needed: self.bytes() }))?;
        reserve(&mut self.cells, 1).and(reserve(&mut self.marks, 1))?;
        self.scattered.insert(address, self.cells.len());
        self.cells.push(0);
        self.marks.push(if self.history.is_some() { Mark::Clean } else { Mark::Writable });
        Ok(self.cells.len() - 1)
    }

    /// The length to which the low region should grow for a write past its end, if it should.
    fn len_to_cover(&self, address: u64) -> Option<usize> {
        let doubled = 2 * self.low_len as u64;
        let is_well_used = self.scattered.len() >= self.low_len / DENSE_PER_SCATTERED;
        let is_worthwhile = address < NEAR || address < doubled && is_well_used;
        let len = is_worthwhile.then(|| doubled.max(address + 1).next_multiple_of(SLACK as u64))?;
        // The old cells and the new exist together for a moment.
        self.check_limit(len * SLOT_BYTES).ok().and(usize::try_from(len).ok())
    }

    fn grow(&mut self, low_len: usize) -> Result<(), Stopped> {
        let (old_end, mut end) = (LOW_SLOT + self.low_len, LOW_SLOT + low_len);
        let len = end + self.scattered.keys().filter(|&&at| at >= low_len as u64).count();
        let (mut cells, mut marks) = (zeroed(len)?, self.fresh_marks(len)?);
        cells[..old_end].copy_from_slice(&self.cells[..old_end]);
        marks[..old_end].copy_from_slice(&self.marks[..old_end]);
        self.is_stale |= self.has_scattered_cells();
        self.scattered.retain(|&address, slot| {
            let stays = address >= low_len as u64;
            let new = if stays { end } else { LOW_SLOT + address as usize };
            (cells[new], marks[new]) = (self.cells[*slot], self.marks[*slot]);
            (*slot, end) = (new, end + usize::from(stays));
            stays
        });
        (self.cells, self.marks, self.low_len) = (cells, marks, low_len);
        Ok(())
    }

    /// Marks for cells past the program. These are nearly always data, so they start writable,
    /// unless a history must hear of each first write.
    fn fresh_marks(&self, len: usize) -> Result<Vec<Mark>, Stopped> {
        let mut marks = zeroed(len)?;
        if self.history.is_some() {
            marks.fill(Mark::Clean);
        }
        Ok(marks)
    }

    /// The bytes that count against the limit.
    pub(super) fn bytes(&self) -> u64 {
        let history = self.history.as_deref().map_or(0, History::bytes);
        self.cells.len() as u64 * SLOT_BYTES + self.scattered.len() as u64 * HASHED_BYTES + history
    }

    /// A machine outlives any search and can be cloned, so it has a limit of its own.
    fn check_limit(&self, more: u64) -> Result<(), Stopped> {
        Account::new(self.limit).claim(self.bytes() + more).map(drop)
    }

    /// The value of a low cell that has never been written, which traces may from now on assume.
    /// For any other, the error is its slot.
    #[inline(always)]
    pub(super) fn assume(&mut self, address: usize) -> Result<i64, usize> {
        let slot = LOW_SLOT + address;
        self.code_end = self.code_end.max(slot + 1);
        (self.marks[slot] >= Mark::Clean).then_some(()).ok_or(slot)?;
        self.marks[slot] = Mark::Assumed;
        Ok(self.cells[slot])
    }

    /// Whether the traces must go.
    #[inline(always)]
    pub(super) fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// For the caller that drops the traces. Gives the number of marks that it had to look at.
    pub(super) fn end_assumptions(&mut self) -> usize {
        for mark in &mut self.marks[..self.code_end] {
            *mark = if *mark == Mark::Assumed { Mark::Clean } else { *mark };
        }
        self.is_stale = false;
        std::mem::take(&mut self.code_end)
    }

    /// Keeps all that [`Self::restore`] needs to come back here.
    #[inline(always)]
    pub(super) fn save(&mut self, registers: Registers, saved: &mut Snapshot) {
        if self.history.as_deref().is_some_and(History::has_notes) {
            self.commit();
        }
        self.history.as_ref().expect(HAS_HISTORY).save(registers, &self.cells, saved);
    }

    /// Goes back, or across, to a saved moment, and gives the number of changes that it replayed.
    /// Only cells that have been written change, so traces stay valid.
    #[inline(always)]
    pub(super) fn restore(&mut self, saved: &[Block]) -> Result<usize, Stopped> {
        let history = self.history.as_ref().expect(HAS_HISTORY);
        if history.restore(&mut self.cells, saved) { Ok(0) } else { self.replay(saved) }
    }

    #[inline(never)]
    fn replay(&mut self, saved: &[Block]) -> Result<usize, Stopped> {
        self.commit();
        self.with_history(|memory, history| {
            history.replay(saved, |address, value| {
                let slot = memory.slot(address).expect(WAS_WRITTEN);
                memory.cells[slot] = value;
            })
        })
    }

    /// Gives the history the new value of each dirty cell, and watches the cell again.
    #[inline(never)]
    fn commit(&mut self) {
        self.with_history(|memory, history| {
            history.commit(|address| {
                let slot = memory.slot(address).expect(WAS_WRITTEN);
                memory.marks[slot] = Mark::Watched;
                memory.cells[slot]
            });
        });
    }

    fn with_history<T>(&mut self, work: impl FnOnce(&mut Self, &mut History) -> T) -> T {
        let mut history = self.history.take().expect(HAS_HISTORY);
        let result = work(self, &mut history);
        self.history = Some(history);
        result
    }
}

const HAS_HISTORY: &str = "only a memory with a history is saved and restored";
const WAS_WRITTEN: &str = "a cell that was written has a slot";
