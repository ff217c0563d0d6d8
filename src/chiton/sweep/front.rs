//! A sweep in progress: the strips that the front is crossing, and the rings that they take turns with.

use std::ops::Range;

use bytemuck::pod_align_to_mut;

use super::copy;
use super::kernel::{Diagonal, Overrun, ROWS, Ring, Striped, slot, vectors};
use super::region::{Region, Shape};
use super::relax::Step;
use super::risks::BATCH;
use super::strip::{HEADROOM, REBASE_EVERY, Strip};
use crate::Stopped;
use crate::chiton::field::ByteField;
use crate::grid::Spot;
use crate::limits::memory::{Account, Claim};
use crate::limits::pages::Pages;
use crate::simd::{Cpu, with_vectors};

/// The memory of every ring, in one allocation.
pub(super) struct RingStore<'a> {
    words: Pages<u16>,
    depth: usize,
    _claim: Claim<'a>,
}

impl<'a> RingStore<'a> {
    /// `depth` is a power of two from 64 to [`MAX_DEPTH`](super::strip::MAX_DEPTH).
    pub(super) fn new(
        region: &Region<'_>,
        depth: usize,
        account: &'a Account,
    ) -> Result<Self, Stopped> {
        let strips = region.strips_within(depth);
        let each = depth * size_of::<Diagonal>() + size_of::<Strip<'_>>();
        let _claim = account.claim(strips as u64 * each as u64)?;
        // One spare diagonal leaves room to align the rest.
        let diagonals = strips.saturating_mul(depth).saturating_add(1);
        let words = Pages::zeroed(diagonals.saturating_mul(size_of::<Diagonal>() / 2))?;
        Ok(Self { words, depth, _claim })
    }
}

/// The recent diagonals of a region, with their exact distances over the diagonals so far.
pub(in crate::chiton) struct Front<'a> {
    region: Region<'a>,
    cpu: Cpu,
    depth: usize,
    /// The strips with cells in the window, top first.
    strips: Vec<Strip<'a>>,
    spare_rings: Vec<&'a mut [Diagonal]>,
    /// The first row that has had no strip yet.
    next_top: usize,
    /// The first diagonal without distances.
    position: usize,
    /// The work still allowed, in diagonals of one strip.
    budget: &'a mut u64,
}

impl<'a> Front<'a> {
    /// Opens the region's first diagonal. `seed` gives the distance, if any, that each of its
    /// rows starts with. All work is taken from `budget`.
    pub(super) fn new(
        region: Region<'a>,
        cpu: Cpu,
        store: &'a mut RingStore<'_>,
        budget: &'a mut u64,
        seed: impl Fn(usize) -> Option<i64>,
    ) -> Result<Self, Overrun> {
        let (depth, start) = (store.depth, region.diagonals(0).start);
        let spare_rings =
            pod_align_to_mut(&mut store.words).1.chunks_exact_mut(depth).rev().collect();
        let strips = Vec::with_capacity(region.strips_within(depth));
        let mut front =
            Self { region, cpu, depth, strips, spare_rings, next_top: 0, position: start, budget };

        front.step(start + 1, 1)?;
        let mut nearest = 0;
        for strip in &mut front.strips {
            let rows = strip.top..region.rows.min(strip.top + ROWS);
            nearest = rows.clone().filter_map(&seed).min().unwrap_or(nearest);
            strip.base = nearest - i64::from(HEADROOM);
            for (row, distance) in rows.filter_map(|row| Some((row, seed(row)?))) {
                strip.seed(start, slot(row - strip.top, vectors(cpu.bytes())), distance)?;
            }
        }
        Ok(front)
    }

    /// Moves a new front without seeds on to a cell of the first strip, and gives that distance 0.
    pub(super) fn start_at(&mut self, (row, column): Spot) -> Result<(), Overrun> {
        self.advance(row + column + 1)?;
        self.strips[0].seed(row + column, slot(row, vectors(self.cpu.bytes())), 0)?;
        self.step(self.position, 1)
    }

    /// The diagonals that have distances and are still in the rings.
    pub(in crate::chiton) fn window(&self) -> Range<usize> {
        self.tail_at(self.position).max(self.region.diagonals(0).start)..self.position
    }

    /// The oldest diagonal that rings keep once the front is at `position`. Risks are made up to
    /// a batch ahead, and take the place of older diagonals.
    pub(super) fn tail_at(&self, position: usize) -> usize {
        (position + BATCH).saturating_sub(self.depth)
    }

    /// Where one step towards `to` ends. A strip goes the whole step while it is in the cache, but
    /// what it finds must still be in the ring of the strip above.
    pub(super) fn step_end(&self, to: usize) -> usize {
        to.min((self.position + 1).next_multiple_of((self.depth / 4).min(ROWS / 2)))
    }

    /// The best known distance of the cell in `row` on diagonal `k` of the window.
    pub(in crate::chiton) fn distance(&self, row: usize, k: usize) -> Option<i64> {
        let strip = &self.strips[(row - self.strips[0].top) / ROWS];
        strip.distance(k, slot(row % ROWS, vectors(self.cpu.bytes())))
    }

    /// The base and the values of each strip on each diagonal of a tube's window, newest first.
    pub(super) fn diagonals(&self) -> impl Iterator<Item = (i64, &Striped)> {
        let across =
            |k| self.strips.iter().map(move |strip| (strip.base, &strip.ring.at(k).distance));
        self.window().rev().flat_map(across)
    }

    /// Copies some diagonals of a plane's window into `field`.
    pub(super) fn copy_out(&self, diagonals: Range<usize>, field: &mut ByteField) {
        for strip in &self.strips {
            with_vectors!(self.cpu, simd => copy::low_bytes(simd, strip, &diagonals, field));
        }
    }

    /// Moves the front to `to`, on one thread.
    pub(in crate::chiton) fn advance(&mut self, to: usize) -> Result<(), Overrun> {
        while self.position < to {
            self.step(self.step_end(to), 1)?;
        }
        Ok(())
    }

    /// Moves the front to `to`, which [`step_end`](Self::step_end) gave.
    pub(super) fn step(&mut self, to: usize, threads: usize) -> Result<(), Overrun> {
        if self.position.is_multiple_of(REBASE_EVERY) {
            let tail = self.tail_at(self.position);
            self.strips.iter_mut().for_each(|strip| strip.rebase(tail));
        }
        self.position = to;
        self.replace_strips();

        loop {
            let (region, cpu, tail) = (self.region, self.cpu, self.tail_at(to));
            let relaxed = Step { region, cpu, to, tail, allowance: *self.budget }
                .relax(&mut self.strips, threads);
            *self.budget =
                self.budget.saturating_sub(self.strips.iter_mut().map(Strip::take_work).sum());
            relaxed?;
            if !self.cross_seam()? {
                return Ok(());
            }
        }
    }

    /// Retires the strip that the tail has passed, and starts those that the front has reached.
    fn replace_strips(&mut self) {
        if self
            .strips
            .first()
            .is_some_and(|strip| strip.diagonals.end <= self.tail_at(self.position))
        {
            self.spare_rings.push(self.strips.remove(0).ring.0);
        }
        while self.next_top < self.region.rows
            && self.region.diagonals(self.next_top).start < self.position
        {
            let ring =
                Ring(self.spare_rings.pop().expect("the store has a ring for every live strip"));
            let base = self.strips.last().map_or(0, |above| above.base);
            self.strips.push(Strip::new(
                &self.region,
                self.next_top,
                ring,
                base,
                vectors(self.cpu.bytes()),
            ));
            self.next_top += ROWS;
        }
    }

    /// Tries the moves between a tube's last row and its first, and says whether any helped.
    fn cross_seam(&mut self) -> Result<bool, Overrun> {
        let Shape::Tube { toll, .. } = self.region.shape else { return Ok(false) };
        let last = self.strips.len() - 1;
        let (down, up) = (self.strips[last].take_bottom_edge(), self.strips[0].take_top_edge());
        self.strips[0].accept_from_above(&down, toll)?;
        self.strips[last].accept_from_below(&up, -toll)?;
        Ok(self.strips[0].is_dirty() || self.strips[last].is_dirty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::chiton::flood::ByteCosts;
    use crate::chiton::sweep::{RiskTable, UNLIMITED};
    use crate::chiton::view::View;
    use crate::chiton::{Cell, Grid};
    use crate::grid::Radix;

    /// A cave whose own total passes 32 bits is too slow for a test, so this starts just below.
    #[test]
    fn totals_pass_32_bits() {
        let grid = Grid::parse("182\n731\n564").unwrap();
        let cave = grid.tiled(50, 5000).unwrap();
        let view = View::new(cave, Cell::default(), cave.last());
        let account = Account::new(u64::MAX);
        let risks = RiskTable::new(&view, &account).unwrap();
        let region = Region::plane(&risks, &view);
        let (mut store, mut budget) = (RingStore::new(&region, 256, &account).unwrap(), UNLIMITED);
        let (start, end) = (i64::from(u32::MAX) - 1000, view.rows + view.columns - 1);

        let seed = |row| (row == 0).then_some(start);
        let mut front =
            Front::new(region, Cpu::new(None).unwrap(), &mut store, &mut budget, seed).unwrap();
        front.advance(end).unwrap();
        let costs =
            ByteCosts::new(view.rows, view.columns, |row, out| view.fill(row, out)).unwrap();
        let ends = ((0, 0), (view.rows - 1, view.columns - 1));
        let risk = costs.search(Radix::default(), ends, None, &Control::new()).unwrap();
        assert_eq!(front.distance(view.rows - 1, end - 1), Some(start + risk as i64));
    }
}
