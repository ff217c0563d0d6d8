//! The distance to every cell in one byte each, and the routes that those bytes hold.

use super::Spot;
use crate::{Direction, Stopped, memory};

/// The low byte of the distance from one start to each cell of a grid with no walls.
///
/// Neighbours' distances differ by at most the greatest cost. Where that is under 128, their low
/// bytes give the exact difference.
pub(crate) struct ByteField {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    low_bytes: Vec<u8>,
}

impl ByteField {
    pub(crate) fn new(rows: usize, columns: usize) -> Result<Self, Stopped> {
        Ok(Self { rows, columns, low_bytes: memory::zeroed(rows.saturating_mul(columns))? })
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.low_bytes[row * self.columns..][..self.columns]
    }

    pub(crate) fn get(&self, (row, column): Spot) -> u8 {
        self.low_bytes[row * self.columns + column]
    }

    /// The whole distance of `spot`, from one that is `near` it: less than 128 more or less.
    pub(crate) fn distance(&self, spot: Spot, near: u64) -> u64 {
        near.wrapping_add_signed((self.get(spot).wrapping_sub(near as u8) as i8).into())
    }

    /// The steps of a best route from `end` back to `start`, where the distances are measured from.
    /// Among equal steps, it takes the first of `order`.
    pub(crate) fn walk_back(
        &self,
        (end, start): (Spot, Spot),
        order: [Direction; 4],
        cost: impl Fn(Spot) -> u8,
    ) -> Result<Vec<Direction>, Stopped> {
        let neighbour = |(row, column): Spot, step: Direction| {
            let (down, across) = step.offset();
            let row = row.wrapping_add_signed(down as isize);
            let column = column.wrapping_add_signed(across as isize);
            (row < self.rows && column < self.columns).then_some((step, (row, column)))
        };
        let (mut steps, mut here) = (Vec::new(), end);
        while here != start {
            let before = self.get(here).wrapping_sub(cost(here));
            let (step, there) = (order.iter().filter_map(|&step| neighbour(here, step)))
                .find(|&(_, there)| self.get(there) == before)
                .expect("every cell but the start got its distance from a neighbour");
            memory::reserve(&mut steps, 1)?;
            steps.push(step);
            here = there;
        }
        Ok(steps)
    }
}
