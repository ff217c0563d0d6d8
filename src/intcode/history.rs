//! What a machine must remember so that a snapshot costs what its program writes, and not how
//! large it is.
//!
//! The first few cells that a program writes are usually its variables. Every snapshot copies
//! the blocks round those, so writing them needs no bookkeeping. Changes to any other cell go into
//! a journal. Each change names the one before it, so the journal is a tree, and a snapshot is one
//! of its nodes. To reach another, undo up to the common ancestor and redo down from there.

use crate::Stopped;
use crate::limits::memory::reserve;

/// The cells in a block of variables.
pub(super) const BLOCK: usize = 4;
/// The most blocks that every snapshot copies. A puzzle's droid writes five.
const MAX_BLOCKS: usize = 12;

pub(super) type Block = [i64; BLOCK];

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
    pub(super) variables: Vec<(usize, Block)>,
    /// The node that memory is at.
    pub(super) head: usize,
    journal: Vec<Change>,
    /// The changes before this index know their new value.
    committed: usize,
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

    /// Makes variables of the block round a slot, none of which has been written yet, if there is
    /// room for more.
    pub(super) fn try_copy_from_now_on(&mut self, slot: usize, cells: &[i64]) -> bool {
        let (room, block) = (MAX_BLOCKS - self.variables.len(), slot / BLOCK);
        self.variables.reserve_exact(room);
        (room > 0).then(|| self.variables.push((block, cells.as_chunks().0[block]))).is_some()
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

    /// Sets each journalled cell as it was at a node, and counts the changes on the way there.
    pub(super) fn replay(
        &mut self,
        node: usize,
        mut set: impl FnMut(u64, i64),
    ) -> Result<usize, Stopped> {
        let (mut here, mut there, mut count) = (self.head, node, 0);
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
        self.head = node;
        Ok(count)
    }
}
