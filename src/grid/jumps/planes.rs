//! A map as bits, once for each direction, so that a straight jump scans 64 cells at a time.
//!
//! A *plane* is a string of bits in which the next cell in its direction is the next bit. Each line
//! of cells ends in at least one wall, and a line of walls lies before the first and after the last:
//!
//! ```text
//! map    . . #      open, going right    0000 1100 0110 1110 0000
//!        # . .      stop, going right    1111 0111 1001 0101 1111
//!        . . .
//! ```
//!
//! A jump stops at a wall, or at a cell where the line on either side goes from wall to open.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::Stopped;
use crate::grid::{Cells, Flat, Spot, with_slice};
use crate::limits::memory;
use crate::simd::{Cpu, with_vectors};

/// What a step adds to the row and to the column: right, down, left and up. Directions that differ
/// by 2 are opposite, and their planes are each other's reverse.
pub(super) const FORWARD: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// The open cells and the stops of a map, for each direction.
#[derive(Clone)]
pub(crate) struct Planes {
    pub(super) size: (usize, usize),
    /// Whether, when it was packed, it had many walls and most of them stood alone.
    pub(crate) is_scattered: bool,
    words: Vec<Word>,
    frames: [Frame; 4],
}

/// 64 cells of a plane.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Word {
    open: u64,
    stop: u64,
    /// The bits from this word's start to the first stop in a later one. No line has 2³¹ cells.
    beyond: u32,
    /// Whether that stop is open.
    is_open_beyond: bool,
}

/// A `bit` is a cell of the whole plane, which must lie in this word.
impl Word {
    #[inline(always)]
    pub(super) fn is_open(&self, bit: usize) -> bool {
        self.open >> (bit % 64) & 1 != 0
    }

    /// The steps to the next stop, and whether that is open.
    #[inline(always)]
    pub(super) fn scan(&self, bit: usize) -> (usize, bool) {
        let (stop, is_open) = self.first_of(!1 << (bit % 64));
        (stop as usize - bit % 64, is_open)
    }

    /// The first stop among these `bits` or in a later word, and whether it is open.
    #[inline(always)]
    fn first_of(&self, bits: u64) -> (u32, bool) {
        let stops = self.stop & bits;
        let is_open = stops & stops.wrapping_neg() & self.open != 0;
        let stop = select_unpredictable(stops == 0, self.beyond, stops.trailing_zeros());
        (stop, is_open | (stops == 0) & self.is_open_beyond)
    }
}

/// Where one direction's plane lies.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The bit of the top left cell, and what a row and a column add to it. The sums wrap.
    origin: usize,
    per_row: usize,
    per_column: usize,
    /// The words of one line.
    stride: usize,
}

impl Frame {
    #[inline(always)]
    pub(super) fn bit(&self, (row, column): Spot) -> usize {
        self.origin.wrapping_add(self.offset((row as isize, column as isize)))
    }

    #[inline(always)]
    pub(super) fn offset(&self, (down, across): (isize, isize)) -> usize {
        let rows = down.cast_unsigned().wrapping_mul(self.per_row);
        rows.wrapping_add(across.cast_unsigned().wrapping_mul(self.per_column))
    }
}

/// The words of a line of this `length`, and of a plane of so many `lines`. A spare word at each
/// end gives every word of a line a neighbour.
fn words(lines: usize, length: usize) -> (usize, u64) {
    let stride = length / 64 + 1;
    (stride, (lines as u64 + 2) * stride as u64 + 2)
}

impl Planes {
    /// The bytes for a map of this size: about one and a half for each cell, unless it is very thin.
    pub(crate) fn bytes((rows, columns): (usize, usize)) -> u64 {
        (words(rows, columns).1 + words(columns, rows).1) * 2 * size_of::<Word>() as u64
    }

    pub(crate) fn new(flat: &Flat<'_>, cpu: Cpu) -> Result<Self, Stopped> {
        let (rows, columns) = (flat.rows, flat.columns);
        let ((wide, across), (tall, down)) = (words(rows, columns), words(columns, rows));
        // Every bit must have a number.
        if usize::try_from(128 * (across + down)).is_err() {
            return Err(Stopped::IndexFull { what: "bits", most: usize::MAX as u64 });
        }
        let (across, len) = (across as usize, 2 * (across + down) as usize);
        let right =
            Frame { origin: 64 * (1 + wide), per_row: 64 * wide, per_column: 1, stride: wide };
        let origin = 64 * (across + 1 + tall);
        let below = Frame { origin, per_row: 1, per_column: 64 * tall, stride: tall };
        let [left, above] = [right, below].map(|frame| Frame {
            origin: 64 * len - 1 - frame.origin,
            per_row: frame.per_row.wrapping_neg(),
            per_column: frame.per_column.wrapping_neg(),
            ..frame
        });
        let (words, frames) = (memory::zeroed(len)?, [right, below, left, above]);
        let mut this = Self { size: (rows, columns), is_scattered: false, words, frames };
        with_vectors!(cpu, simd => this.pack(simd, flat));
        Ok(this)
    }

    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, flat: &Flat<'_>) {
        let ((rows, columns), [right, below, ..]) = (self.size, self.frames);
        for top in (0..rows).step_by(64) {
            for left in (0..columns).step_by(64) {
                let (mut square, width) = ([0; 64], 64.min(columns - left));
                for (row, word) in (top..rows).zip(&mut square) {
                    *word = open_bits(simd, flat.cells, row * columns + left, width);
                    self.words[right.bit((row, left)) / 64].open = *word;
                }
                transpose(&mut square);
                for (column, word) in (left..columns).zip(square) {
                    self.words[below.bit((top, column)) / 64].open = word;
                }
            }
        }
        let half = self.words.len() / 2;
        let (forwards, backwards) = self.words.split_at_mut(half);
        for (reversed, word) in backwards.iter_mut().zip(forwards.iter().rev()) {
            reversed.open = word.open.reverse_bits();
        }
        for direction in 0..4 {
            self.mark_stops(direction, (0, 0), (rows - 1, columns - 1));
        }
        // A wall that stands alone makes two jump points in each direction.
        let (cells, plane) = (rows * columns, &self.words[..below.origin / 64 - below.stride]);
        let count = |bits: fn(&Word) -> u64| {
            plane.iter().map(|word| bits(word).count_ones() as usize).sum()
        };
        let (open, points): (usize, usize) =
            (count(|word| word.open), count(|word| word.open & word.stop));
        self.is_scattered = points > cells / 16 && points / 6 > (cells - open) / 5;
    }

    /// Works out the stops of the lines from the one through `first` to the one through `last`.
    #[inline(always)]
    fn mark_stops(&mut self, direction: usize, first: Spot, last: Spot) {
        let (frame, (rows, columns)) = (self.frames[direction], self.size);
        let corners = match direction % 2 {
            0 => [(first.0, 0), (last.0, columns - 1)],
            _ => [(0, first.1), (rows - 1, last.1)],
        };
        let [a, b] = corners.map(|spot| frame.bit(spot));
        // The wall after the last cell is a stop too.
        let (start, end) = (a.min(b) / 64, (a.max(b) + 1) / 64 + 1);
        let words = &mut self.words[..];
        for i in (start..end).rev() {
            let opens = |i: usize| words[i].open & !(words[i].open << 1 | words[i - 1].open >> 63);
            let (open, (steps, is_open_beyond)) = (words[i].open, words[i + 1].first_of(!0));
            let stop = !open | opens(i - frame.stride) | opens(i + frame.stride);
            words[i] = Word { open, stop, beyond: 64 + steps, is_open_beyond };
        }
    }

    /// Opens or closes one cell.
    pub(crate) fn set(&mut self, (row, column): Spot, is_open: bool) {
        let first = (row.saturating_sub(1), column.saturating_sub(1));
        let last = ((row + 1).min(self.size.0 - 1), (column + 1).min(self.size.1 - 1));
        for direction in 0..4 {
            let bit = self.frames[direction].bit((row, column));
            let word = &mut self.words[bit / 64].open;
            *word = *word & !(1 << (bit % 64)) | u64::from(is_open) << (bit % 64);
            self.mark_stops(direction, first, last);
        }
    }

    #[inline(always)]
    pub(super) fn frame(&self, direction: usize) -> &Frame {
        &self.frames[direction % 4]
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[Word] {
        &self.words
    }
}

/// A bit for each of `width` cells from `first`, which is set unless it is a wall.
#[inline(always)]
fn open_bits<S: Simd>(simd: S, cells: Cells<'_>, first: usize, width: usize) -> u64 {
    if let Cells::Bytes(bytes, wall) = cells
        && let Some(bytes) = bytes[first..].first_chunk()
    {
        let walls = u8x64::load_array_ref(simd, bytes).simd_eq(wall as u8).to_bitmask();
        return !(if wall <= 255 { walls } else { 0 }) & u64::MAX >> (64 - width);
    }
    with_slice!(cells, (cells, cost) => {
        let cells = cells[first..][..width].iter().rev();
        cells.fold(0, |bits, &cell| bits << 1 | u64::from(cost(cell).is_finite()))
    })
}

/// Exchanges bit `j` of word `i` with bit `i` of word `j`, by swapping ever smaller squares.
#[inline(always)]
fn transpose(square: &mut [u64; 64]) {
    macro_rules! swap {
        ($($side:literal)*) => {$(
            let mask = u64::MAX / ((1 << $side) + 1);
            for pair in square.as_chunks_mut::<{ 2 * $side }>().0 {
                for i in 0..$side {
                    let differ = (pair[i] >> $side ^ pair[i + $side]) & mask;
                    (pair[i], pair[i + $side]) = (pair[i] ^ differ << $side, pair[i + $side] ^ differ);
                }
            }
        )*};
    }
    swap!(32 16 8 4 2 1);
}
