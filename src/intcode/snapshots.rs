//! Numbered moments of one machine that keeps a history. They leave out its step count and its
//! queued inputs.

use super::Machine;
use super::history::{Block, History};
use crate::Stopped;
use crate::limits::memory::{Claim, reserve};

/// The blocks that there is room for at first, which is enough for a puzzle's droid.
const FIRST_BLOCKS: usize = 1536;
/// Rows are added this many at a time.
const ROWS_AT_ONCE: usize = 8;

/// A table with one row for each snapshot.
///
/// ```text
/// [address, node of the journal, base, unused]  [variables]  [variables] ...
/// ```
pub(crate) struct Snapshots<'a> {
    blocks: Vec<Block>,
    rows: usize,
    /// The blocks of variables in each row.
    variables: usize,
    claim: Claim<'a>,
}

impl<'a> Snapshots<'a> {
    pub(crate) fn new(claim: Claim<'a>) -> Self {
        Self { blocks: Vec::with_capacity(FIRST_BLOCKS), rows: 0, variables: 0, claim }
    }

    /// Takes the snapshot of this number, in place of any older one.
    #[inline(always)]
    pub(crate) fn save(&mut self, number: usize, machine: &mut Machine) -> Result<(), Stopped> {
        if machine.tiers.state().memory.history.has_notes() {
            machine.tiers.state_mut().memory.commit();
        }
        let state = machine.tiers.state();
        let (history, cells) = (&state.memory.history, state.memory.cells.as_chunks().0);
        let (header, values) = self.row(number, history)?;
        *header = [state.address as i64, history.head as i64, state.base, 0];
        for (value, &(block, _)) in values.iter_mut().zip(&history.variables) {
            *value = cells[block];
        }
        Ok(())
    }

    /// Returns to a snapshot, and gives the number of writes that it had to replay.
    #[inline(always)]
    pub(crate) fn restore(
        &mut self,
        number: usize,
        machine: &mut Machine,
    ) -> Result<usize, Stopped> {
        let history = &machine.tiers.state().memory.history;
        let (&mut [address, node, base, _], values) = self.row(number, history)?;
        let (cells, history) = machine.tiers.rewind(address as u64, base);
        for (value, &(block, _)) in values.iter().zip(&history.variables) {
            cells.as_chunks_mut().0[block] = *value;
        }
        if node as usize == history.head {
            return Ok(0);
        }
        machine.tiers.state_mut().memory.replay(node as usize)
    }

    #[inline(always)]
    fn row(&mut self, number: usize, of: &History) -> Result<(&mut Block, &mut [Block]), Stopped> {
        let variables = of.variables.len();
        if number >= self.rows || self.variables != variables {
            self.grow(self.rows.max(number + ROWS_AT_ONCE), of)?;
        }
        let row = &mut self.blocks[number * (1 + variables)..][..1 + variables];
        Ok(row.split_first_mut().expect("a row has a header"))
    }

    /// Makes this many rows, each wide enough for all the variables that there are now.
    #[cold]
    fn grow(&mut self, rows: usize, history: &History) -> Result<(), Stopped> {
        let (old_width, width) = (1 + self.variables, 1 + history.variables.len());
        self.claim.resize(rows as u64 * (width * size_of::<Block>()) as u64)?;
        let more = rows * width - self.blocks.len();
        reserve(&mut self.blocks, more)?;
        self.blocks.resize(rows * width, Block::default());
        for row in (0..if width > old_width { self.rows } else { 0 }).rev() {
            self.blocks.copy_within(row * old_width..(row + 1) * old_width, row * width);
            // A block that was added after a snapshot had not been written by then.
            for column in old_width..width {
                self.blocks[row * width + column] = history.variables[column - 1].1;
            }
        }
        (self.rows, self.variables) = (rows, width - 1);
        Ok(())
    }
}
