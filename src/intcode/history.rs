//! Snapshots of memory whose cost follows what a program writes, not how large it is.
//!
//! The first few cells that a program writes are usually its variables. Every snapshot copies
//! those, so writing them needs no bookkeeping. Changes to any other cell go into a journal. Each
//! change names the one before it, so the journal is a tree, and a snapshot is one of its nodes.
//! To reach another node, undo up to the common ancestor and redo down from there.

use crate::Stopped;
use crate::control::reserve;

/// The most cells that every snapshot copies. A puzzle's droid writes 14.
const MAX_VARIABLES: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Change {
    /// The node before it. Node 0 is the root, and node `n` follows the change at index `n - 1`.
    parent: usize,
    address: u64,
    old: i64,
    new: i64,
}

#[derive(Clone, Debug)]
pub(super) struct History {
    /// The address of each variable, and its value before it was first written.
    variables: Vec<(usize, i64)>,
    journal: Vec<Change>,
    /// The changes before this index know their new value.
    committed: usize,
    /// The node that memory is at.
    head: usize,
    /// Room for the way down during a replay.
    descent: Vec<usize>,
}

impl History {
    pub(super) fn new() -> Self {
        let variables = Vec::with_capacity(MAX_VARIABLES);
        Self { variables, journal: Vec::new(), committed: 0, head: 0, descent: Vec::new() }
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.journal.capacity() * size_of::<Change>()) as u64
    }

    /// Makes a variable of a dense cell that has never been written, if there is room.
    pub(super) fn adopt(&mut self, address: usize, value: i64) -> bool {
        let has_room = self.variables.len() < MAX_VARIABLES;
        if has_room {
            self.variables.push((address, value));
        }
        has_room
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

    /// Appends the head and then the variables. Every change must have been committed.
    #[inline(always)]
    pub(super) fn save(&self, cells: &[i64], saved: &mut Vec<i64>) -> Result<(), Stopped> {
        reserve(saved, 1 + MAX_VARIABLES)?;
        saved.push(self.head as i64);
        saved.extend(self.variables.iter().map(|&(address, _)| cells[address]));
        Ok(())
    }

    /// Restores the variables, and says whether that is all there is to restore.
    #[inline(always)]
    pub(super) fn restore(&self, cells: &mut [i64], saved: &[i64]) -> bool {
        let values = &saved[1..];
        let (known, adopted_since) = self.variables.split_at(values.len());
        known.iter().zip(values).for_each(|(&(address, _), &value)| cells[address] = value);
        adopted_since.iter().for_each(|&(address, original)| cells[address] = original);
        saved[0] as usize == self.head
    }

    /// Sets every other cell as it was in a snapshot, and counts the changes on the way there.
    pub(super) fn replay(
        &mut self,
        saved: &[i64],
        mut set: impl FnMut(u64, i64),
    ) -> Result<usize, Stopped> {
        let (mut here, mut there, mut count) = (self.head, saved[0] as usize, 0);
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
        self.head = saved[0] as usize;
        Ok(count)
    }
}
