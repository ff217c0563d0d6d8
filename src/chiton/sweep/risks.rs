//! Makes the risks of new diagonals from one tile, so that a tiled grid is never expanded.
//!
//! A batch of diagonals takes as many bytes from each row of a strip, and each row's bytes start
//! one column before those of the row above. Transposing them gives the diagonals:
//!
//! ```text
//! row 0   . . . a b c d          diagonal k      a e i
//! row 1   . . e f g h .    =>    diagonal k + 1  b f j
//! row 2   . i j k l . .          ...
//! ```

use std::borrow::Cow;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::kernel::{Diagonal, ROWS, Striped, slot};
use crate::Stopped;
use crate::chiton::grid::Lift;
use crate::chiton::view::View;
use crate::limits::memory::{self, Account, Claim};
use crate::simd::{self, gather, transpose_groups};

/// The diagonals whose risks are made together: one group of a vector from each row.
pub(super) const BATCH: usize = 16;
/// A table of up to this size stays in the cache by itself.
const CACHED_BYTES: usize = 1 << 19;

/// A view's first tile, laid out for reading [`BATCH`] bytes from any cell.
///
/// Each row runs on into the next tile, so that no read has to wrap round:
///
/// ```text
/// |<------ width ------>|<- BATCH ->|
/// | 1 8 2 4 ...     7 9 | 2 9 3 5 ..|
/// ```
pub(in crate::chiton) struct RiskTable<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    height: usize,
    /// A whole number of tiles, and at least a batch. `None` for an upright view within one tile,
    /// whose table is the grid itself.
    width: Option<usize>,
    /// What each repeat of the table adds to risks, downwards and across.
    down: Lift,
    across: Lift,
    _claim: Claim<'a>,
}

impl<'a> RiskTable<'a> {
    pub(in crate::chiton) fn new(view: &View<'a>, account: &'a Account) -> Result<Self, Stopped> {
        let grid = view.cave.grid;
        let is_grid =
            view.is_upright() && view.columns <= grid.columns() && view.rows <= grid.rows();
        let width = (!is_grid).then(|| BATCH.next_multiple_of(grid.columns()));
        let stride = width.map_or(grid.columns(), |width| width + BATCH);
        let height = grid.rows().min(view.rows);

        let _claim = account.claim(if is_grid { 0 } else { height as u64 * stride as u64 })?;
        let mut bytes = Cow::Borrowed(grid.padded_risks());
        if !is_grid {
            let mut rows = memory::zeroed(height * stride)?;
            rows.chunks_mut(stride).enumerate().for_each(|(row, out)| view.fill(row, out));
            bytes = Cow::Owned(rows);
        }
        let (down, across) = view.lifts();
        let across = across.times((width.unwrap_or(0) / grid.columns()) as i64);
        Ok(Self { bytes, stride, height, width, down, across, _claim })
    }
}

/// Where each row of one strip has got to in a [`RiskTable`]. The rows are in striped order.
pub(super) struct RiskReader {
    /// The first diagonal whose risks are not made yet: a multiple of [`BATCH`].
    pub(super) next: usize,
    /// Added to `next`, wrapping, each gives where a row's next batch starts in the table.
    offsets: [usize; ROWS],
    /// Each row's lift, in both bytes.
    lifts: Striped,
    /// The column of the table where the top row's next batch starts.
    top_column: usize,
}

impl RiskReader {
    /// Starts at the batch that holds `diagonal`, for the strip whose first row is `top`.
    pub(super) fn new(table: &RiskTable<'_>, top: usize, diagonal: usize, vectors: usize) -> Self {
        let next = diagonal / BATCH * BATCH;
        // Left of the cave the column is negative, and the tiling is taken to go on there.
        let column = next as isize - top as isize;
        let (repeats, top_column) = match table.width.map(|width| width as isize) {
            Some(width) => (column.div_euclid(width), column.rem_euclid(width) as usize),
            None => (0, column as usize),
        };
        let mut reader = Self { next, offsets: [0; ROWS], lifts: Striped::zeroed(), top_column };

        let (mut y, mut x) = (top % table.height, top_column);
        let mut lift =
            table.down.times((top / table.height) as i64) + table.across.times(repeats as i64);
        for slot in (0..ROWS).map(|row| slot(row, vectors)) {
            reader.offsets[slot] = (y * table.stride).wrapping_add(x).wrapping_sub(next);
            reader.lifts.0[slot] = u16::from_ne_bytes([lift.0; 2]);
            // The next row starts one down and one to the left, perhaps in another repeat.
            y += 1;
            if y == table.height {
                (y, lift) = (0, lift + table.down);
            }
            if let (0, Some(width)) = (x, table.width) {
                (x, lift) = (width, lift + table.across.times(-1));
            }
            x = x.wrapping_sub(1);
        }
        reader
    }

    /// Writes the risks of the next batch of `diagonals`, as if the tiling had no edges.
    #[inline(always)]
    pub(super) fn read<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        table: &RiskTable<'_>,
        diagonals: &mut [Diagonal; BATCH],
    ) {
        for (i, offsets) in self.offsets.chunks_exact(ROWS / K).enumerate() {
            // Bytes are transposed in pairs, so each lane holds one row's risks on two diagonals.
            let pairs = transpose_groups(load_rows(simd, &table.bytes, offsets, self.next));
            let lifts = self.lifts.get(simd, i).to_bytes();
            for (pair, two) in pairs.into_iter().zip(diagonals.as_chunks_mut::<2>().0) {
                let risks = S::u16s::from_bytes(Lift::apply_to_vector::<S>(pair.to_bytes(), lifts));
                let first = usize::from(cfg!(target_endian = "big"));
                two[first].risk.set::<S>(i, risks & 0xff);
                two[1 - first].risk.set::<S>(i, risks >> 8);
            }
        }
        if table.bytes.len() > CACHED_BYTES {
            self.prefetch(&table.bytes);
        }
        self.next += BATCH;
        if let Some(width) = table.width {
            self.wrap_rows(width, table.across, K);
        }
    }

    /// Fetches ahead in a quarter of the rows, since a cache line lasts a row four batches.
    #[inline(always)]
    fn prefetch(&self, bytes: &[u8]) {
        for offset in &self.offsets[self.next / BATCH % 4 * (ROWS / 4)..][..ROWS / 4] {
            if let Some(byte) = bytes.get(offset.wrapping_add(self.next + 5 * BATCH)) {
                simd::prefetch(byte);
            }
        }
    }

    /// Takes each row that has just passed the table's `width` back to its start, and lifts it.
    ///
    /// Row `r` is `r` columns behind the top row, so it passes when the top reaches column `r`. The
    /// rows that passed during a batch are thus consecutive, and recur every `width` rows.
    #[inline(always)]
    fn wrap_rows(&mut self, width: usize, across: Lift, vectors: usize) {
        self.top_column += BATCH;
        self.top_column -= if self.top_column >= width { width } else { 0 };
        let mut rows = (self.top_column + 1).saturating_sub(BATCH)..self.top_column + 1;
        while rows.start < ROWS {
            for slot in (rows.start..rows.end.min(ROWS)).map(|row| slot(row, vectors)) {
                self.offsets[slot] = self.offsets[slot].wrapping_sub(width);
                let lift = Lift(self.lifts.0[slot] as u8) + across;
                self.lifts.0[slot] = u16::from_ne_bytes([lift.0; 2]);
            }
            rows = rows.end + width - BATCH..rows.end + width;
        }
    }
}

/// Loads a batch of bytes for each of one vector's rows, eight rows to each square of groups.
#[inline(always)]
fn load_rows<S: Simd>(simd: S, bytes: &[u8], offsets: &[usize], next: usize) -> [S::u16s; 8] {
    // A batch that starts outside the table has only cells off the grid, so any bytes will do.
    let last = bytes.len().checked_sub(BATCH).expect("a table holds a batch");
    let mut square = [S::u16s::splat(simd, 0); 8];
    for (row, vector) in square.iter_mut().enumerate() {
        let groups = gather(
            simd,
            #[inline(always)]
            |group| {
                let start = offsets[8 * group + row].wrapping_add(next).min(last);
                // SAFETY: `start` is at most `last`, a whole batch before the table's end.
                // A checked slice here measurably slows the whole sweep.
                unsafe { &*bytes.as_ptr().add(start).cast() }
            },
        );
        *vector = S::u16s::from_bytes(groups);
    }
    square
}
