//! What a sweep crosses: which cells exist, and which rows meet.

use std::ops::Range;

use super::kernel::{Diagonal, FAR, ROWS, slot};
use super::risks::RiskTable;
use crate::chiton::view::View;

/// Risks, and the shape that is cut from them.
#[derive(Clone, Copy)]
pub(in crate::chiton) struct Region<'a> {
    pub(in crate::chiton) risks: &'a RiskTable<'a>,
    pub(in crate::chiton) rows: usize,
    pub(in crate::chiton) shape: Shape,
}

/// How the rows of a [`Region`] end and join.
#[derive(Clone, Copy)]
pub(in crate::chiton) enum Shape {
    /// An ordinary grid.
    Plane { columns: usize },
    /// Endless rows, from diagonal `start` on, where the first row also lies under the last.
    /// Crossing that seam downwards costs `toll` more, and upwards `toll` less.
    /// With `wall`, the one cell of each diagonal at [`Region::wall`] is closed.
    Tube { start: usize, toll: i64, wall: bool },
}

impl<'a> Region<'a> {
    /// All of `view`, whose risks these are.
    pub(in crate::chiton) fn plane(risks: &'a RiskTable<'a>, view: &View<'_>) -> Self {
        Self { risks, rows: view.rows, shape: Shape::Plane { columns: view.columns } }
    }

    /// The diagonals on which the strip whose first row is `top` has cells.
    pub(super) fn diagonals(&self, top: usize) -> Range<usize> {
        match self.shape {
            Shape::Plane { columns } => top..self.rows.min(top + ROWS) + columns - 1,
            Shape::Tube { start, .. } => start..usize::MAX,
        }
    }

    /// The most strips that have cells among any `depth` consecutive diagonals.
    pub(super) fn strips_within(&self, depth: usize) -> usize {
        let all = self.rows.div_ceil(ROWS);
        match self.shape {
            Shape::Plane { columns } => all.min((columns + depth) / ROWS + 3),
            Shape::Tube { .. } => all,
        }
    }

    /// The row of a tube's wall on diagonal `k`: half a turn from the cave's main diagonal.
    fn wall(&self, k: usize) -> usize {
        (k / 2 + self.rows / 2) % self.rows
    }

    /// Closes the cells of consecutive `diagonals`, from `first` on, that the shape leaves out.
    #[inline(always)]
    pub(super) fn cut<const K: usize>(&self, top: usize, first: usize, diagonals: &mut [Diagonal]) {
        let rows = (self.rows - top).min(ROWS);
        let inside = |k: usize| match self.shape {
            Shape::Plane { columns } => {
                (k - top + 1).saturating_sub(columns).min(rows)..(k - top + 1).min(rows)
            }
            Shape::Tube { .. } => 0..rows,
        };
        if inside(first).len() < ROWS || inside(first + diagonals.len() - 1).len() < ROWS {
            for (k, diagonal) in (first..).zip(diagonals.iter_mut()) {
                let (start, count) = (inside(k).start as u16, inside(k).len() as u16);
                for (risk, row) in diagonal.risk.0.iter_mut().zip(&const { row_of_each_slot(K) }) {
                    *risk |= if row.wrapping_sub(start) < count { 0 } else { FAR };
                }
            }
        }
        if let Shape::Tube { wall: true, .. } = self.shape {
            for (k, diagonal) in (first..).zip(diagonals) {
                let row = self.wall(k).wrapping_sub(top);
                if row < ROWS {
                    diagonal.risk.0[slot(row, K)] = FAR;
                }
            }
        }
    }
}

const fn row_of_each_slot(vectors: usize) -> [u16; ROWS] {
    let (mut rows, mut row) = ([0; ROWS], 0);
    while row < ROWS {
        rows[slot(row, vectors)] = row as u16;
        row += 1;
    }
    rows
}
