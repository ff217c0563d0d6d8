//! The flat grid of risks, and the cave that tiling it makes.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use fearless_simd::prelude::*;

use super::error::Error;
use crate::ParseError;
use crate::grid::Cell;
use crate::limits::memory;

/// The greatest risk. Tiling wraps from it to 1, so risks also repeat after this many tiles.
pub(super) const MAX_RISK: u8 = 9;

/// Spare bytes after the last row, so that a vector load may start at any cell.
pub(super) const PADDING: usize = crate::grid::SIDE;

/// One tile of risks from 1 to 9, as a puzzle input gives it. It is never empty.
///
/// It displays as that input: a line of digits for each row.
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    rows: usize,
    columns: usize,
    /// Row after row, and then [`PADDING`] zeros.
    risks: Vec<u8>,
}

/// A [`Grid`] repeated down and across. It borrows the grid and stores no risks of its own.
///
/// The tile `i` down and `j` across adds `i + j` to each risk, wrapping from 9 to 1.
/// It displays as a puzzle input, a piece at a time, so a cave larger than memory can be written.
#[derive(Clone, Copy, Debug)]
pub struct Cave<'a> {
    pub(super) grid: &'a Grid,
    rows: u64,
    columns: u64,
}

impl Grid {
    /// `risks` holds one or more whole rows of values from 1 to 9, and should have room for
    /// the padding.
    pub(super) fn new(columns: usize, mut risks: Vec<u8>) -> Self {
        debug_assert!(!risks.is_empty() && risks.len().is_multiple_of(columns));
        let rows = risks.len() / columns;
        risks.extend([0; PADDING]);
        Self { rows, columns, risks }
    }

    /// A grid from its risks, row after row.
    ///
    /// ```
    /// use leastway::chiton::Grid;
    ///
    /// assert_eq!(Grid::from_risks(3, &[1, 8, 2, 7, 3, 1])?, "182\n731".parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NotRectangle`] unless there are one or more whole rows, and [`Error::NotRisk`] for
    /// a number that is not from 1 to 9.
    pub fn from_risks(columns: usize, risks: &[u8]) -> Result<Self, Error> {
        if risks.is_empty() || !risks.len().is_multiple_of(columns) {
            return Err(Error::NotRectangle { risks: risks.len(), columns });
        }
        if let Some(index) = risks.iter().position(|risk| !(1..=MAX_RISK).contains(risk)) {
            let cell = Cell::new((index / columns) as u64, (index % columns) as u64);
            return Err(Error::NotRisk { cell, value: risks[index] });
        }
        let mut padded = memory::with_capacity(risks.len() + PADDING)?;
        padded.extend_from_slice(risks);
        Ok(Self::new(columns, padded))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The cave of this one tile: the puzzle's part 1.
    pub fn cave(&self) -> Cave<'_> {
        Cave { grid: self, rows: self.rows() as u64, columns: self.columns as u64 }
    }

    /// The cave of `down` by `across` tiles. The puzzle's part 2 is 5 by 5.
    ///
    /// # Errors
    ///
    /// [`Error::NoTiles`] for a count of 0, and [`Error::Overflow`] where even the number of
    /// steps from corner to corner does not fit 64 bits.
    pub fn tiled(&self, down: u64, across: u64) -> Result<Cave<'_>, Error> {
        if down == 0 || across == 0 {
            return Err(Error::NoTiles);
        }
        let rows = down.checked_mul(self.rows() as u64).ok_or(Error::Overflow)?;
        let columns = across.checked_mul(self.columns as u64).ok_or(Error::Overflow)?;
        (rows - 1).checked_add(columns - 1).ok_or(Error::Overflow)?;
        Ok(Cave { grid: self, rows, columns })
    }

    pub(super) fn padded_risks(&self) -> &[u8] {
        &self.risks
    }

    pub(super) fn row(&self, row: usize) -> &[u8] {
        &self.risks[row * self.columns..][..self.columns]
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("rows", &self.rows())
            .field("columns", &self.columns)
            .finish_non_exhaustive()
    }
}

impl FromStr for Grid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cave().fmt(f)
    }
}

impl fmt::Display for Cave<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut buffer = [0; 1 << 13];
        for row in 0..self.rows {
            for column in (0..self.columns).step_by(buffer.len()) {
                let len = (self.columns - column).min(buffer.len() as u64) as usize;
                let digits = &mut buffer[..len];
                self.fill(Cell::new(row, column), digits);
                digits.iter_mut().for_each(|risk| *risk += b'0');
                f.write_str(str::from_utf8(digits).expect("digits are ASCII"))?;
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}

impl Cave<'_> {
    /// The number of rows, over all tiles.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The number of columns, over all tiles.
    pub fn columns(&self) -> u64 {
        self.columns
    }

    /// The bottom right cell.
    pub fn last(&self) -> Cell {
        Cell::new(self.rows - 1, self.columns - 1)
    }

    /// The price of moving into `cell`, or `None` outside the cave.
    pub fn risk(&self, cell: Cell) -> Option<u8> {
        self.contains(cell).then(|| self.risk_within(cell))
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    pub(super) fn risk_within(&self, cell: Cell) -> u8 {
        let (row, column, lift) = self.locate(cell);
        lift.apply(self.grid.row(row)[column])
    }

    /// The row and column of `cell` in its tile, and that tile's lift.
    pub(super) fn locate(&self, cell: Cell) -> (usize, usize, Lift) {
        let (height, width) = (self.grid.rows() as u64, self.grid.columns as u64);
        // `Grid::tiled` checked that a row and a column add up within 64 bits.
        let lift = Lift(((cell.row / height + cell.column / width) % u64::from(MAX_RISK)) as u8);
        ((cell.row % height) as usize, (cell.column % width) as usize, lift)
    }

    /// Writes the risks from `start` rightwards. The tiling goes on past the cave's edge.
    pub(super) fn fill(&self, start: Cell, mut out: &mut [u8]) {
        let (row, column, mut lift) = self.locate(start);
        let row = self.grid.row(row);
        let mut source = &row[column..];
        while !out.is_empty() {
            let (part, rest) = out.split_at_mut(source.len().min(out.len()));
            part.iter_mut().zip(source).for_each(|(out, &risk)| *out = lift.apply(risk));
            (out, source, lift) = (rest, row, lift + Lift(1));
        }
    }
}

/// What a tile adds to each of its risks: less than [`MAX_RISK`], and added modulo that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lift(pub(super) u8);

impl Lift {
    /// The lift of `count` such tiles.
    pub(super) fn times(self, count: i64) -> Self {
        Self(count.rem_euclid(MAX_RISK.into()) as u8 * self.0 % MAX_RISK)
    }

    /// Raises a risk, wrapping from the greatest to 1.
    #[inline(always)]
    pub(super) fn apply(self, risk: u8) -> u8 {
        let sum = risk.wrapping_add(self.0);
        // A sum that is in range wraps below 0 here, which leaves it the lesser of the two.
        sum.min(sum.wrapping_sub(MAX_RISK + 1).saturating_add(1))
    }

    /// The same for each byte of a vector.
    #[inline(always)]
    pub(super) fn apply_to_vector<S: Simd>(risks: S::u8s, lifts: S::u8s) -> S::u8s {
        let sums = risks + lifts;
        sums.min((sums - (MAX_RISK + 1)).saturating_add(1))
    }
}

impl Add for Lift {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        Self(sum.min(sum.wrapping_sub(MAX_RISK)))
    }
}
