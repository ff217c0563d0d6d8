//! A machine's memory: a dense vector for low addresses, and a map for far ones.
//!
//! Each dense cell has a [`Mark`]. Marks tell traces which cells they may treat as constants and
//! which they may write, and no cell is ever both.

use std::collections::HashMap;
use std::mem;

use super::history::{BLOCK, Block, History, Registers};
use crate::memory::{with_capacity, zeroed};
use crate::{Control, Stopped};

/// Cells before address 0, where traces keep operands that they fetched ahead.
pub(super) const SCRATCH: usize = 2;
/// Dense cells past the end of a new program, for its first variables.
const SLACK: usize = 128;
/// Dense memory grows at once to cover any address below this.
const NEAR: u64 = 1 << 21;
/// Further up, it doubles only when there is one far cell for this many dense ones. So a few
/// scattered writes cannot take much memory.
const DENSE_PER_FAR: usize = 64;
const DENSE_BYTES: u64 = 9;
/// A far cell with its share of a hash table that has just doubled.
const FAR_BYTES: u64 = 64;

/// What may be done with a dense cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, bytemuck::Zeroable)]
#[repr(u8)]
pub(super) enum Mark {
    /// Anyone may write it, from now on.
    Open = 0,
    /// Anyone may write it until the next snapshot. The history has its old value.
    Dirty,
    /// It has been written, and the history must hear of the next write.
    Watched,
    /// It has never been written, and no trace depends on it.
    Clean,
    /// It has never been written, and traces depend on that.
    Baked,
}

#[derive(Clone, Copy, Debug, Default)]
struct FarCell {
    value: i64,
    /// As for [`Mark::Dirty`].
    dirty: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Memory {
    /// [`SCRATCH`] cells, then one for each mark, in whole [`BLOCK`]s. It never shrinks.
    cells: Vec<i64>,
    marks: Vec<Mark>,
    /// Every dense cell from this address up is [`Mark::Open`].
    open_from: usize,
    far: HashMap<u64, FarCell>,
    /// The addresses that are marked [`Mark::Baked`].
    baked: Vec<usize>,
    /// Whether a baked cell has been opened since [`Self::take_stale`].
    stale: bool,
    history: Option<Box<History>>,
    pub(super) limit: u64,
}

impl Memory {
    /// With `history`, the memory can be saved and restored.
    pub(super) fn new(words: &[i64], limit: u64, history: bool) -> Result<Self, Stopped> {
        let mut memory = Self {
            cells: Vec::new(),
            marks: Vec::new(),
            open_from: if history { usize::MAX } else { words.len() },
            far: HashMap::new(),
            baked: Vec::new(),
            stale: false,
            history: history.then(|| Box::new(History::new())),
            limit,
        };
        let len = (words.len() + SLACK).next_multiple_of(BLOCK);
        memory.admit(len as u64 * DENSE_BYTES)?;
        memory.cells = with_capacity(SCRATCH + len)?;
        memory.cells.resize(SCRATCH, 0);
        memory.cells.extend_from_slice(words);
        memory.cells.resize(SCRATCH + len, 0);
        memory.marks = memory.fresh_marks(len)?;
        memory.marks[..words.len()].fill(Mark::Clean);
        Ok(memory)
    }

    /// The number of dense cells.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.marks.len()
    }

    #[inline(always)]
    pub(super) fn open_from(&self) -> usize {
        self.open_from
    }

    /// The mark of a cell, or `None` if it is not dense.
    #[inline(always)]
    pub(super) fn mark(&self, address: u64) -> Option<Mark> {
        self.marks.get(usize::try_from(address).ok()?).copied()
    }

    /// A pointer to address 0, valid for offsets in `-SCRATCH..len` until the next write.
    #[inline(always)]
    pub(super) fn origin(&mut self) -> *mut i64 {
        self.cells.as_mut_ptr().wrapping_add(SCRATCH)
    }

    #[inline(always)]
    pub(super) fn has_far_cells(&self) -> bool {
        !self.far.is_empty()
    }

    #[inline(always)]
    pub(super) fn read(&self, address: u64) -> i64 {
        let dense = usize::try_from(address).ok().and_then(|at| self.cells[SCRATCH..].get(at));
        dense.map_or_else(|| self.read_far(address), |&value| value)
    }

    /// The cells of the longest instruction.
    #[inline(always)]
    pub(super) fn read_four(&self, address: u64) -> [i64; 4] {
        let rest = usize::try_from(address).ok().and_then(|at| self.cells[SCRATCH..].get(at..));
        let dense = rest.and_then(|rest| rest.first_chunk().copied());
        dense.unwrap_or_else(|| self.read_four_far(address))
    }

    #[cold]
    fn read_four_far(&self, address: u64) -> [i64; 4] {
        [0, 1, 2, 3].map(|offset| self.read(address + offset))
    }

    #[cold]
    fn read_far(&self, address: u64) -> i64 {
        self.far.get(&address).map_or(0, |cell| cell.value)
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u64, value: i64) -> Result<(), Stopped> {
        match self.mark(address) {
            Some(Mark::Open | Mark::Dirty) => {}
            Some(_) => self.open(address as usize)?,
            None => return self.write_far(address, value),
        }
        self.cells[SCRATCH + address as usize] = value;
        Ok(())
    }

    /// Makes a dense cell writable: [`Mark::Open`], or else [`Mark::Dirty`].
    #[inline(never)]
    pub(super) fn open(&mut self, address: usize) -> Result<(), Stopped> {
        match self.marks[address] {
            Mark::Open | Mark::Dirty => return Ok(()),
            Mark::Baked => self.unbake_all(),
            Mark::Watched | Mark::Clean => {}
        }
        let old = self.cells[SCRATCH + address];
        let (cells, marks) = (&self.cells[SCRATCH..], &self.marks);
        if self.history.as_mut().is_none_or(|history| history.adopt(address, cells, marks)) {
            self.marks[address] = Mark::Open;
        } else {
            self.note_change(address as u64, old)?;
            self.marks[address] = Mark::Dirty;
        }
        Ok(())
    }

    fn note_change(&mut self, address: u64, old: i64) -> Result<(), Stopped> {
        self.admit(0)?;
        self.history.as_mut().map_or(Ok(()), |history| history.note(address, old))
    }

    #[cold]
    fn write_far(&mut self, address: u64, value: i64) -> Result<(), Stopped> {
        if let Some(len) = self.len_to_cover(address) {
            self.grow(len)?;
            return self.write(address, value);
        }
        let old = self.far.get(&address).copied();
        if old.is_none() {
            self.admit(FAR_BYTES)?;
            let needed = self.bytes() + FAR_BYTES;
            self.far.try_reserve(1).map_err(|_| Stopped::OutOfMemory { needed })?;
        }
        let old = old.unwrap_or_default();
        if !old.dirty {
            self.note_change(address, old.value)?;
        }
        self.far.insert(address, FarCell { value, dirty: true });
        Ok(())
    }

    /// The length to which dense memory should grow for a write past its end, if it should.
    fn len_to_cover(&self, address: u64) -> Option<usize> {
        let doubled = 2 * self.len() as u64;
        let is_worthwhile =
            address < NEAR || address < doubled && self.far.len() >= self.len() / DENSE_PER_FAR;
        let len = is_worthwhile.then(|| doubled.max(address + 1).next_multiple_of(SLACK as u64))?;
        // The old cells and the new exist together for a moment.
        self.admit(len * DENSE_BYTES).ok().and(usize::try_from(len).ok())
    }

    fn grow(&mut self, len: usize) -> Result<(), Stopped> {
        let (mut cells, mut marks) = (zeroed(SCRATCH + len)?, self.fresh_marks(len)?);
        cells[..self.cells.len()].copy_from_slice(&self.cells);
        marks[..self.len()].copy_from_slice(&self.marks);
        for (address, cell) in self.far.extract_if(|&address, _| address < len as u64) {
            cells[SCRATCH + address as usize] = cell.value;
            if self.history.is_some() {
                marks[address as usize] = if cell.dirty { Mark::Dirty } else { Mark::Watched };
            }
        }
        (self.cells, self.marks) = (cells, marks);
        Ok(())
    }

    /// Marks for cells past the program. These are nearly always data, so they start open,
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
        let history = self.history.as_ref().map_or(0, |history| history.bytes());
        self.len() as u64 * DENSE_BYTES + self.far.len() as u64 * FAR_BYTES + history
    }

    fn admit(&self, more: u64) -> Result<(), Stopped> {
        Control::new().memory_limit(self.limit).admit(self.bytes() + more)
    }

    /// The value of a cell that has never been written, which traces may from now on assume.
    #[inline]
    pub(super) fn bake(&mut self, address: usize) -> Option<i64> {
        let mark = self.marks.get_mut(address).filter(|mark| **mark >= Mark::Clean)?;
        if mem::replace(mark, Mark::Baked) == Mark::Clean {
            self.baked.push(address);
        }
        Some(self.cells[SCRATCH + address])
    }

    /// Ends every assumption, so that all traces must go.
    pub(super) fn unbake_all(&mut self) {
        self.baked.drain(..).for_each(|address| self.marks[address] = Mark::Clean);
        self.stale = true;
    }

    /// Whether the traces must go.
    #[inline(always)]
    pub(super) fn is_stale(&self) -> bool {
        self.stale
    }

    /// Like [`Self::is_stale`], for the caller that drops them.
    pub(super) fn take_stale(&mut self) -> bool {
        mem::take(&mut self.stale)
    }

    /// Appends what [`Self::restore`] needs to come back to this moment.
    #[inline(always)]
    pub(super) fn save(
        &mut self,
        registers: Registers,
        saved: &mut Vec<Block>,
    ) -> Result<(), Stopped> {
        if self.history.as_ref().is_some_and(|history| history.has_notes()) {
            self.commit();
        }
        let history = self.history.as_ref().expect("only a memory with a history is saved");
        history.save(registers, &self.cells[SCRATCH..], saved)
    }

    /// Goes back, or across, to a saved moment, and gives the number of changes that it replayed.
    /// Only cells that have been written change, so traces stay valid.
    #[inline(always)]
    pub(super) fn restore(&mut self, saved: &[Block]) -> Result<usize, Stopped> {
        let history = self.history.as_ref().expect("only a memory with a history is restored");
        if history.restore(&mut self.cells[SCRATCH..], saved) { Ok(0) } else { self.replay(saved) }
    }

    #[inline(never)]
    fn replay(&mut self, saved: &[Block]) -> Result<usize, Stopped> {
        self.commit();
        let Self { cells, far, history: Some(history), .. } = self else { return Ok(0) };
        history.replay(saved, |address, value| match far.get_mut(&address) {
            Some(cell) => cell.value = value,
            None => cells[SCRATCH + address as usize] = value,
        })
    }

    /// Gives the history the new value of each dirty cell, and watches the cell again.
    #[inline(never)]
    fn commit(&mut self) {
        let Self { cells, marks, far, history: Some(history), .. } = self else { return };
        history.commit(|address| match far.get_mut(&address) {
            Some(cell) => {
                cell.dirty = false;
                cell.value
            }
            None => {
                marks[address as usize] = Mark::Watched;
                cells[SCRATCH + address as usize]
            }
        });
    }
}
