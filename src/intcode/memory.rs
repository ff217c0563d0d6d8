//! A machine's cells, each with a [`Mark`]. Marks tell traces which cells they may treat as
//! constants and which they may write, and no cell is ever both.

use std::ops::Range;

use bytemuck::Zeroable;

use super::history::{BLOCK, History};
use super::layout::{LOW_SLOT, Layout};
use crate::Stopped;
use crate::limits::memory::{Account, Limit, reserve, with_capacity, zeroed};

/// A cell and its mark.
const SLOT_BYTES: u64 = 9;
/// A scattered cell's share of the map that finds it, at the most.
const SCATTERED_BYTES: u64 = 55;

/// What may be done with a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Zeroable)]
#[repr(u8)]
pub(super) enum Mark {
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

impl Mark {
    #[inline(always)]
    pub(super) fn allows_writing(self) -> bool {
        self as u8 <= Self::Dirty as u8
    }
}

#[derive(Clone, Debug)]
pub(super) struct Memory {
    pub(super) cells: Vec<i64>,
    pub(super) marks: Vec<Mark>,
    pub(super) layout: Layout,
    pub(super) history: History,
    pub(super) limit: Limit,
    /// Whether the traces must go, since something that they depend on has changed.
    pub(super) is_stale: bool,
    /// The mark of a new cell past the program. Those are nearly always data, so they start
    /// writable, unless the history must hear of each first write.
    fresh: Mark,
    /// No trace holds code from this slot up.
    code_end: usize,
}

impl Memory {
    /// Only a memory that keeps a history can be saved and restored.
    pub(super) fn new(words: &[i64], limit: Limit, keeps_history: bool) -> Result<Self, Stopped> {
        let (layout, history) = (Layout::new(words.len()), History::default());
        let slots = layout.scattered_slot();
        let fresh = if keeps_history { Mark::Clean } else { Mark::Writable };
        Account::new(limit).check(slots as u64 * SLOT_BYTES)?;
        let (mut cells, mut marks) = (with_capacity(slots)?, with_capacity(slots)?);
        cells.resize(LOW_SLOT, 0);
        cells.extend_from_slice(words);
        marks.resize(cells.len(), Mark::Clean);
        cells.resize(slots, 0);
        marks.resize(slots, fresh);
        Ok(Self { cells, marks, layout, history, limit, fresh, code_end: 0, is_stale: false })
    }

    #[inline(always)]
    pub(super) fn read(&self, address: u64) -> i64 {
        self.layout.slot(address).map_or(0, |slot| self.cells[slot])
    }

    /// The cells of the longest instruction.
    #[inline(always)]
    pub(super) fn read_four(&self, address: u64) -> [i64; 4] {
        let last = self.layout.low().slot_of(address + 3);
        let low = last.and_then(|last| self.cells.get(last - 3..=last)?.first_chunk());
        low.copied().unwrap_or_else(|| self.read_four_far(address))
    }

    #[cold]
    fn read_four_far(&self, address: u64) -> [i64; 4] {
        [0, 1, 2, 3].map(|offset| self.read(address + offset))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: u64, value: i64) -> Result<(), Stopped> {
        let slot = match self.layout.slot(address) {
            Some(slot) if self.marks[slot].allows_writing() => slot,
            slot => self.make_writable(address, slot)?,
        };
        self.cells[slot] = value;
        Ok(())
    }

    /// Makes a cell writable, and says whether it will stay so.
    #[inline(always)]
    pub(super) fn try_keep_writable(&mut self, address: u64, slot: usize) -> bool {
        (self.marks[slot].allows_writing() || self.make_writable(address, Some(slot)).is_ok())
            && self.marks[slot] == Mark::Writable
    }

    /// Creates a cell if it has no slot, and marks it [`Mark::Writable`] or [`Mark::Dirty`].
    #[inline(never)]
    fn make_writable(&mut self, address: u64, slot: Option<usize>) -> Result<usize, Stopped> {
        let slot = slot.map_or_else(|| self.create(address), Ok)?;
        self.is_stale |= self.marks[slot] == Mark::Assumed;
        // Only the low region keeps its slots for good.
        let is_new_block = self.layout.low().slot_of(address).is_some()
            && self.marks.as_chunks::<BLOCK>().0[slot / BLOCK].iter().all(|&at| at >= Mark::Clean);
        let is_free = self.fresh == Mark::Writable
            || self.history.copies(slot)
            || is_new_block && self.history.try_copy_from_now_on(slot, &self.cells);
        if !is_free {
            self.check_limit(0)?;
            self.history.note(address, self.cells[slot])?;
        }
        self.marks[slot] = if is_free { Mark::Writable } else { Mark::Dirty };
        Ok(slot)
    }

    /// Gives a slot to an address that has none.
    #[cold]
    fn create(&mut self, address: u64) -> Result<usize, Stopped> {
        // The old cells and the new may exist together for a moment.
        let fits =
            |range: &Range<u64>| self.check_limit(2 * (range.end - range.start) * SLOT_BYTES);
        match self.layout.range_to_cover(address).filter(|range| fits(range).is_ok()) {
            Some(range) => self.cover(range)?,
            None => {
                self.check_limit(SLOT_BYTES + SCATTERED_BYTES)?;
                reserve(&mut self.cells, 1).and(reserve(&mut self.marks, 1))?;
                self.layout.scatter(address, self.cells.len());
                self.cells.push(0);
                self.marks.push(self.fresh);
            }
        }
        Ok(self.layout.slot(address).expect("the cell has just been created"))
    }

    fn cover(&mut self, range: Range<u64>) -> Result<(), Stopped> {
        let first = self.layout.slot_to_insert(&range);
        let len = usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
        let (slots, Self { cells, marks, .. }) = (first..first.saturating_add(len), &mut *self);
        insert_zeros(cells, first, len)?;
        insert_zeros(marks, first, len).inspect_err(|_| drop(cells.drain(slots.clone())))?;
        if self.fresh != Mark::Writable {
            self.marks[slots].fill(self.fresh);
        }
        self.layout.cover(range, |old, new| {
            (self.cells[new], self.marks[new]) = (self.cells[old], self.marks[old]);
        });
        // Slots have moved, or there is a first far region to look in.
        self.is_stale |= first + len < self.cells.len() || !self.layout.far().is_empty();
        Ok(())
    }

    /// The bytes that count against the limit.
    pub(super) fn bytes(&self) -> u64 {
        let scattered = self.layout.scattered_cells() as u64 * SCATTERED_BYTES;
        self.cells.len() as u64 * SLOT_BYTES + scattered + self.history.bytes()
    }

    /// A machine outlives any search and can be cloned, so it has a limit of its own.
    fn check_limit(&self, more: u64) -> Result<(), Stopped> {
        Account::new(self.limit).check(self.bytes() + more)
    }

    /// The value of a low cell that has never been written, which traces may from now on assume.
    /// For any other, the error is its slot.
    #[inline(always)]
    pub(super) fn assume(&mut self, address: usize) -> Result<i64, usize> {
        let slot = LOW_SLOT + address;
        self.code_end = self.code_end.max(slot + 1);
        (self.marks[slot] as u8 >= Mark::Clean as u8).then_some(()).ok_or(slot)?;
        self.marks[slot] = Mark::Assumed;
        Ok(self.cells[slot])
    }

    /// For the caller that drops the traces. Gives the number of marks that it had to look at.
    pub(super) fn end_assumptions(&mut self) -> usize {
        for mark in &mut self.marks[..self.code_end] {
            *mark = if *mark == Mark::Assumed { Mark::Clean } else { *mark };
        }
        self.is_stale = false;
        std::mem::take(&mut self.code_end)
    }

    /// Gives the history the new value of each dirty cell, and watches the cell again.
    #[inline(never)]
    pub(super) fn commit(&mut self) {
        self.history.commit(|address| {
            let slot = self.layout.slot(address).expect(WAS_WRITTEN);
            self.marks[slot] = Mark::Watched;
            self.cells[slot]
        });
    }

    /// Goes back, or across, to a node of the journal, and counts the changes on the way. Only
    /// cells that have been written change, so traces stay valid.
    #[inline(never)]
    pub(super) fn replay(&mut self, node: usize) -> Result<usize, Stopped> {
        self.commit();
        self.history.replay(node, |address, value| {
            self.cells[self.layout.slot(address).expect(WAS_WRITTEN)] = value;
        })
    }
}

const WAS_WRITTEN: &str = "a cell that was written has a slot";

/// Many zeros come fresh from the system, which spends nothing on a page until it is used.
fn insert_zeros<T: Copy + Zeroable>(
    vec: &mut Vec<T>,
    at: usize,
    len: usize,
) -> Result<(), Stopped> {
    if len < vec.len() / 2 {
        reserve(vec, len)?;
        vec.splice(at..at, std::iter::repeat_n(T::zeroed(), len));
    } else {
        let mut grown = zeroed(vec.len().saturating_add(len))?;
        grown[..at].copy_from_slice(&vec[..at]);
        grown[at + len..].copy_from_slice(&vec[at..]);
        *vec = grown;
    }
    Ok(())
}
