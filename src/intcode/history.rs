//! Snapshots of memory whose cost follows what a program writes, not how large it is.
//!
//! The first few cells that a program writes are usually its variables. Every snapshot copies
//! the blocks round those, so writing them needs no bookkeeping. Changes to any other cell go into
//! a journal. Each change names the one before it, so the journal is a tree, and a snapshot is one
//! of its nodes. To reach another, undo up to the common ancestor and redo down from there.

use crate::Stopped;
use crate::memory::reserve;

/// The cells in a block of variables.
pub(super) const BLOCK: usize = 4;
/// The most blocks that every snapshot copies. A puzzle's droid writes five.
const MAX_BLOCKS: usize = 12;

pub(crate) type Block = [i64; BLOCK];

/// One moment of a machine, as a row of blocks that can be stored end to end with others.
///
/// ```text
/// [address, base, node of the journal, length in blocks]  [variables]  [variables] ...
/// ```
#[derive(Default)]
pub(crate) struct Snapshot([Block; 1 + MAX_BLOCKS]);

impl Snapshot {
    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.0[..self.0[0][3] as usize]
    }

    #[inline(always)]
    pub(crate) fn set_blocks(&mut self, blocks: &[Block]) {
        self.0[..blocks.len()].copy_from_slice(blocks);
    }
}

/// The address of the next instruction, and the base.
pub(super) type Registers = (u64, i64);

#[derive(Clone, Copy, Debug)]
struct Change {
    /// The node before it. Node 0 is the root, and node `n` follows the change at index `n - 1`.
    parent: usize,
    address: u64,
    old: i64,
    new: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The index of each block of variables, and its values before it was first written.
    variables: Vec<(usize, Block)>,
    journal: Vec<Change>,
    /// The changes before this index know their new value.
    committed: usize,
    /// The node that memory is at.
    head: usize,
    /// Room for the way down during a replay.
    descent: Vec<usize>,
}

impl History {
    pub(super) fn bytes(&self) -> u64 {
        (self.journal.capacity() * size_of::<Change>()) as u64
    }

    /// Whether every snapshot copies the cell in this slot.
    pub(super) fn copies(&self, slot: usize) -> bool {
        self.variables.iter().any(|&(block, _)| block == slot / BLOCK)
    }

    pub(super) fn can_copy_more(&self) -> bool {
        self.variables.len() < MAX_BLOCKS
    }

    /// Makes variables of the block round a slot, none of which has been written yet.
    pub(super) fn copy_from_now_on(&mut self, slot: usize, cells: &[i64]) {
        self.variables.reserve_exact(MAX_BLOCKS - self.variables.len());
        self.variables.push((slot / BLOCK, cells.as_chunks().0[slot / BLOCK]));
    }

    /// Notes the first write to some other cell since the last commit.
    pub(super) fn note(&mut self, address: u64, old: i64) -> Result<(), Stopped> {
        reserve(&mut self.journal, 1)?;
        self.journal.push(Change { parent: self.head, address, old, new: old });
        self.head = self.journal.len();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn has_notes(&self) -> bool {
        self.committed < self.journal.len()
    }

    /// Completes each noted change with the value that its cell has now.
    pub(super) fn commit(&mut self, mut value_at: impl FnMut(u64) -> i64) {
        for change in &mut self.journal[self.committed..] {
            change.new = value_at(change.address);
        }
        self.committed = self.journal.len();
    }

    /// Takes a snapshot. Every change must have been committed.
    #[inline(always)]
    pub(super) fn save(&self, (address, base): Registers, cells: &[i64], saved: &mut Snapshot) {
        let [header, values @ ..] = &mut saved.0;
        *header = [address as i64, base, self.head as i64, 1 + self.variables.len() as i64];
        for (value, &(block, _)) in values.iter_mut().zip(&self.variables) {
            *value = cells.as_chunks().0[block];
        }
    }

    #[inline(always)]
    pub(super) fn registers(saved: &[Block]) -> Registers {
        (saved[0][0] as u64, saved[0][1])
    }

    #[inline(always)]
    fn node(saved: &[Block]) -> usize {
        saved[0][2] as usize
    }

    /// Restores the variables, and says whether that is all there is to restore.
    #[inline(always)]
    pub(super) fn restore(&self, cells: &mut [i64], saved: &[Block]) -> bool {
        let (values, blocks) = (&saved[1..], cells.as_chunks_mut().0);
        for (index, (block, original)) in self.variables.iter().enumerate() {
            // A block that was added after the snapshot had not been written by then.
            blocks[*block] = *values.get(index).unwrap_or(original);
        }
        Self::node(saved) == self.head
    }

    /// Sets every other cell as it was in a snapshot, and counts the changes on the way there.
    pub(super) fn replay(
        &mut self,
        saved: &[Block],
        mut set: impl FnMut(u64, i64),
    ) -> Result<usize, Stopped> {
        let (mut here, mut there, mut count) = (self.head, Self::node(saved), 0);
        // A parent is older than its child, so the younger node cannot be the common ancestor.
        while here != there {
            if here > there {
                let change = self.journal[here - 1];
                set(change.address, change.old);
                here = change.parent;
            } else {
                reserve(&mut self.descent, 1)?;
                self.descent.push(there - 1);
                there = self.journal[there - 1].parent;
            }
            count += 1;
        }
        for change in self.descent.drain(..).rev().map(|index| self.journal[index]) {
            set(change.address, change.new);
        }
        self.head = Self::node(saved);
        Ok(count)
    }
}
