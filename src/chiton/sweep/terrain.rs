//! Makes the risks of new diagonals from one tile, so that a tiled grid is never expanded.
//!
//! Sixteen diagonals of a strip are sixteen bytes from each of its rows, each row starting one
//! column before the row above. Transposing those bytes gives the diagonals.

use std::borrow::Cow;

use bytemuck::{Zeroable, cast_mut, cast_ref};

use super::kernel::{Ring, Striped, slot};
use crate::chiton::lanes::{Lanes, ROWS};
use crate::chiton::view::View;
use crate::{Stopped, memory};

/// The diagonals whose risks are made together.
pub(super) const BLOCK: usize = 16;
/// A table of up to this size stays in the cache by itself.
const CACHED_BYTES: usize = 1 << 19;

/// A view's first tile, laid out for reading [`BLOCK`] bytes at a time.
pub(in crate::chiton) struct Terrain<'a> {
    table: Cow<'a, [u8]>,
    stride: usize,
    height: usize,
    /// The columns after which a row of the table repeats, lifted. A row runs on for a block
    /// beyond that, so no read crosses the seam. `None` for a view within one tile.
    width: Option<usize>,
    /// What each repeat of the table, down and across, adds to risks, modulo 9.
    lifts: (usize, usize),
}

impl<'a> Terrain<'a> {
    /// The bytes that [`new`](Self::new) allocates.
    pub(in crate::chiton) fn bytes(view: &View<'_>) -> u64 {
        let rows = view.cave.grid.rows().min(view.rows);
        Self::width(view).map_or(0, |width| rows as u64 * (width + BLOCK) as u64)
    }

    /// A whole number of tiles, and at least a block. `None` where the grid itself can be read.
    fn width(view: &View<'_>) -> Option<usize> {
        let tile = view.cave.grid.columns();
        (!view.is_upright() || view.columns > tile || view.rows > view.cave.grid.rows())
            .then(|| BLOCK.next_multiple_of(tile))
    }

    pub(in crate::chiton) fn new(view: &View<'a>) -> Result<Self, Stopped> {
        let grid = view.cave.grid;
        let (height, width) = (grid.rows().min(view.rows), Self::width(view));
        let (down, across) = view.lifts();
        let tiles = width.unwrap_or(0) / grid.columns();
        let lifts = (usize::from(down), usize::from(across) * tiles % 9);

        let stride = width.map_or(grid.columns(), |width| width + BLOCK);
        let mut table = Cow::Borrowed(grid.padded_risks());
        if width.is_some() {
            let mut rows = memory::zeroed(height * stride)?;
            rows.chunks_mut(stride).enumerate().for_each(|(row, out)| view.fill(row, out));
            table = Cow::Owned(rows);
        }
        Ok(Self { table, stride, height, width, lifts })
    }
}

/// One strip's place in a [`Terrain`], with its rows in striped order.
pub(super) struct Reader {
    /// The first diagonal whose risks are not made yet: a multiple of [`BLOCK`].
    pub(super) next: usize,
    /// Added to `next`, wrapping, each gives where a row's next block starts in the table.
    offsets: [usize; ROWS],
    /// Each row's lift, in both bytes.
    lifts: Striped,
    /// The column of the table where the top row's next block starts.
    column: usize,
}

impl Reader {
    /// Starts at the block that holds `diagonal`, for the strip whose first row is `top`.
    pub(super) fn new(terrain: &Terrain<'_>, top: usize, diagonal: usize, vectors: usize) -> Self {
        let next = diagonal / BLOCK * BLOCK;
        let (down, across) = terrain.lifts;
        let (tiles, column) = match terrain.width {
            Some(width) => (
                (next + (9 * width - top % (9 * width))) / width,
                (next + (width - top % width)) % width,
            ),
            None => (0, next.wrapping_sub(top)),
        };
        let mut reader = Self { next, offsets: [0; ROWS], lifts: Striped::zeroed(), column };

        let (mut y, mut x) = (top % terrain.height, column);
        let mut lift = top / terrain.height % 9 * down + tiles % 9 * across;
        for row in 0..ROWS {
            reader.offsets[slot(row, vectors)] =
                (y * terrain.stride).wrapping_add(x).wrapping_sub(next);
            reader.lifts.0[slot(row, vectors)] = (lift % 9) as u16 * 0x0101;
            y += 1;
            if y == terrain.height {
                (y, lift) = (0, lift + down);
            }
            if let (0, Some(width)) = (x, terrain.width) {
                (x, lift) = (width, lift + 9 - across);
            }
            x = x.wrapping_sub(1);
        }
        reader
    }

    /// Writes the risks of the next block of diagonals, as if the tiling had no edges.
    #[inline(always)]
    pub(super) fn read<L: Lanes, const K: usize>(
        &mut self,
        lanes: L,
        terrain: &Terrain<'_>,
        ring: &mut Ring<'_>,
    ) {
        let (table, next) = (&terrain.table[..], self.next);
        // A block that starts outside the table has only cells off the grid, so any bytes will do.
        let last = table.len().checked_sub(BLOCK).expect("a table holds a block");
        let lifts: &[L::Vector; K] = cast_ref(&self.lifts);
        let start = next & (ring.0.len() - 1);
        let diagonals = &mut ring.0[start..start + BLOCK];
        for (i, offsets) in self.offsets.chunks_exact(ROWS / K).enumerate() {
            let mut square = [lanes.splat(0); 8];
            for (lane, vector) in square.iter_mut().enumerate() {
                *vector = lanes.gather(
                    #[inline(always)]
                    |block| {
                        let start = offsets[8 * block + lane].wrapping_add(next).min(last);
                        // SAFETY: `start` is at most `last`, a whole block before the table's end.
                        // A checked slice here cost a tenth of the whole sweep.
                        unsafe { *table.as_ptr().add(start).cast() }
                    },
                );
            }
            let pairs = transpose(lanes, square);
            for pair in 0..8 {
                let risks = lanes
                    .split_bytes(lanes.wrap_bytes(lanes.saturating_add(pairs[pair], lifts[i])));
                cast_mut::<_, [L::Vector; K]>(&mut diagonals[2 * pair].risk)[i] = risks[0];
                cast_mut::<_, [L::Vector; K]>(&mut diagonals[2 * pair + 1].risk)[i] = risks[1];
            }
        }
        if table.len() > CACHED_BYTES {
            self.prefetch(lanes, table);
        }
        self.step(terrain, K);
    }

    /// Fetches ahead in a quarter of the rows, since a cache line lasts a row four blocks.
    #[inline(always)]
    fn prefetch<L: Lanes>(&self, lanes: L, table: &[u8]) {
        for offset in &self.offsets[self.next / BLOCK % 4 * (ROWS / 4)..][..ROWS / 4] {
            if let Some(byte) = table.get(offset.wrapping_add(self.next + 5 * BLOCK)) {
                lanes.prefetch(byte);
            }
        }
    }

    /// Moves on a block, and takes each row that passes the table's seam into the next tile.
    #[inline(always)]
    fn step(&mut self, terrain: &Terrain<'_>, vectors: usize) {
        self.next += BLOCK;
        let Some(width) = terrain.width else { return };
        let lift = terrain.lifts.1 as u16 * 0x0101;
        // Row `r` is `r` columns behind the top row, so it reaches a seam when the top reaches
        // column `r`. That gives a block of consecutive rows, and again each width further down.
        self.column += BLOCK;
        self.column -= if self.column >= width { width } else { 0 };
        let mut rows = (self.column + 1).saturating_sub(BLOCK)..self.column + 1;
        while rows.start < ROWS {
            for slot in (rows.start..rows.end.min(ROWS)).map(|row| slot(row, vectors)) {
                self.offsets[slot] = self.offsets[slot].wrapping_sub(width);
                let lifted = self.lifts.0[slot] + lift;
                self.lifts.0[slot] = lifted.min(lifted.wrapping_sub(0x0909));
            }
            rows = rows.end + width - BLOCK..rows.end + width;
        }
    }
}

/// Transposes the 8 by 8 square in each block of eight lanes: three perfect shuffles do that.
#[inline(always)]
fn transpose<L: Lanes>(lanes: L, mut square: [L::Vector; 8]) -> [L::Vector; 8] {
    for _ in 0..3 {
        let before = square;
        for i in 0..4 {
            [square[2 * i], square[2 * i + 1]] = lanes.zip(before[i], before[i + 4]);
        }
    }
    square
}
