//! Every cell's step towards its start, from a whole field, and the start that those steps lead to.

use std::hint::select_unpredictable;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::{Costs, Flat, OFFSETS, Spot, Steps, slant, with_slice};
use crate::Stopped;
use crate::limits::memory::{self, Claim};
use crate::limits::pages::Pages;
use crate::simd::{Cpu, with_vectors};

/// A byte for each cell: the index in [`OFFSETS`] of its step, or else `START` or a value above it.
pub(crate) struct Tree {
    codes: Pages<u8>,
    columns: usize,
}

const LEFT: u8 = 2;
const RIGHT: u8 = 3;
const START: u8 = 8;
const UNREACHED: u8 = 9;
/// A reached cell with no nearer neighbour. None is left once level ground has been crossed.
const LEVEL: u8 = 10;

/// The columns that are worked on at a time, so that three rows of them stay in the cache.
const STRIP: usize = 1024;

/// A strip of one row and the cell on each side of it, which is a wall outside the raster.
#[derive(Clone, Copy)]
struct Line {
    distances: [f64; STRIP + 2],
    /// Each is multiplied by the unit.
    costs: [f64; STRIP + 2],
}

/// A finished field.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub(crate) flat: Flat<'a>,
    pub(crate) steps: Steps,
    pub(crate) distances: &'a [f64],
}

impl Tree {
    /// A cell takes the same step that a [`Walk`](super::Walk) does, where that has one. On level
    /// ground it takes the fewest steps to a start or to such a cell.
    pub(crate) fn new(
        ground: Ground<'_>,
        starts: impl Iterator<Item = Spot>,
        cpu: Cpu,
        claim: &mut Claim<'_>,
    ) -> Result<Self, Stopped> {
        let Flat { rows, columns, .. } = ground.flat;
        let mut codes = Pages::zeroed(rows * columns)?;
        for left in (0..columns).step_by(STRIP) {
            with_vectors!(cpu, simd => ground.descend(simd, left, &mut codes));
        }
        starts.for_each(|(row, column)| codes[row * columns + column] = START);
        let mut tree = Self { codes, columns };
        tree.cross_level(ground, claim)?;
        Ok(tree)
    }

    /// The next cell on the way to a start. `None` at a start, and where none is reached.
    pub(crate) fn step(&self, (row, column): Spot) -> Option<Spot> {
        let (down, across) = *OFFSETS.get(usize::from(self.codes[row * self.columns + column]))?;
        Some((row.wrapping_add_signed(down), column.wrapping_add_signed(across)))
    }

    /// Searches level ground breadth first, from the cells that have a step.
    fn cross_level(&mut self, ground: Ground<'_>, claim: &mut Claim<'_>) -> Result<(), Stopped> {
        let (columns, mut front, mut next) = (self.columns, Vec::new(), Vec::new());
        let codes = &mut *self.codes;
        for cell in memchr::memchr_iter(LEVEL, codes) {
            let here = (cell / columns, cell % columns);
            let leads_on = |&(_, there): &(u8, Spot)| {
                codes[there.0 * columns + there.1] <= START && ground.is_level_step(there, here)
            };
            if let Some((code, _)) = ground.neighbours(here).find(leads_on) {
                claim.push(&mut next, (here, code))?;
            }
        }
        for ((row, column), code) in std::mem::take(&mut next) {
            codes[row * columns + column] = code;
            claim.push(&mut front, (row, column))?;
        }
        let mut next = Vec::new();
        while !front.is_empty() {
            for here in front.drain(..) {
                for (code, there) in ground.neighbours(here) {
                    let cell = there.0 * columns + there.1;
                    if codes[cell] == LEVEL && ground.is_level_step(here, there) {
                        // This is the index of the opposite offset.
                        codes[cell] = code ^ if code < 4 { 1 } else { 3 };
                        claim.push(&mut next, there)?;
                    }
                }
            }
            std::mem::swap(&mut front, &mut next);
        }
        Ok(())
    }

    /// For every cell, the label of the start that its steps lead to, or else `u32::MAX`. Each label
    /// must be below 2³¹.
    pub(crate) fn labels(&self, starts: &[(Spot, u32)]) -> Result<Vec<u32>, Stopped> {
        // Each cell links to one further along its way, until it has a label plus `KNOWN`.
        const KNOWN: u32 = 1 << 31;
        let (codes, columns, cells) = (&*self.codes, self.columns, self.codes.len());
        if cells > KNOWN as usize {
            return Err(Stopped::IndexFull { what: "cells", most: KNOWN.into() });
        }
        let mut links: Vec<u32> = memory::zeroed(cells)?;
        for &((row, column), label) in starts {
            links[row * columns + column] = KNOWN | label;
        }
        // For each code: what it adds to the cell, and whether that cell's link has been made.
        let mut moves = [(0, true); 16];
        for (step, (down, across)) in moves.iter_mut().zip(OFFSETS) {
            *step = (down * columns as isize + across, down < 0);
        }

        // Going down, each cell takes over the link of the next on its way, which skips all steps
        // upwards and sideways without a branch.
        for (first, codes) in (0..).step_by(columns).zip(codes.chunks(columns)) {
            let mut link = 0;
            for (cell, &code) in (first..).zip(codes) {
                let (step, is_made) = moves[usize::from(code % 16)];
                let next = usize::wrapping_add_signed(cell, step);
                let made = links[select_unpredictable(is_made, next, cell)];
                let own = select_unpredictable(is_made, made, next as u32);
                let own = select_unpredictable(code > START, u32::MAX, own);
                link = select_unpredictable(code == LEFT, link, own);
                links[cell] = link;
            }
            for (own, &code) in links[first..][..columns].iter_mut().zip(codes).rev() {
                link = select_unpredictable(code == RIGHT, link, *own);
                *own = link;
            }
        }
        // Going up does the same for steps downwards. Only a way that turns up and down several
        // times is still followed, and is shortened as it is.
        for cell in (0..cells).rev() {
            let link = links[cell];
            let mut last = links[select_unpredictable(link < KNOWN, link as usize, cell)];
            if last < KNOWN {
                while last < KNOWN {
                    last = links[last as usize];
                }
                let mut passed = link;
                while passed < KNOWN {
                    passed = std::mem::replace(&mut links[passed as usize], last);
                }
            }
            links[cell] = last;
        }
        for (link, &code) in links.iter_mut().zip(codes) {
            *link = if code > START { u32::MAX } else { *link - KNOWN };
        }
        Ok(links)
    }
}

impl Ground<'_> {
    fn neighbours(&self, (row, column): Spot) -> impl Iterator<Item = (u8, Spot)> {
        (0..).zip(self.steps.offsets()).filter_map(move |(code, &(down, across))| {
            let there = (row.wrapping_add_signed(down), column.wrapping_add_signed(across));
            (there.0 < self.flat.rows && there.1 < self.flat.columns).then_some((code, there))
        })
    }

    /// Whether the step between two reached neighbours is tight and level.
    #[inline]
    fn is_level_step(&self, from: Spot, to: Spot) -> bool {
        let Self { flat, steps, distances } = self;
        let [before, total] =
            [from, to].map(|(row, column)| distances[row * flat.columns + column]);
        let slant = slant((isize::from(from.0 != to.0), isize::from(from.1 != to.1)));
        let is_open = |spot| flat.cost(spot).is_finite();
        before == total
            && steps.after(before, (flat.cost(from), flat.cost(to)), slant) == total
            && (slant < 2
                || steps.cuts_corners
                || is_open((from.0, to.1)) && is_open((to.0, from.1)))
    }

    /// Fills `line` from `row`, which may lie outside the raster.
    #[inline(always)]
    fn load(&self, row: usize, left: usize, line: &mut Line) {
        let (Flat { rows, columns, .. }, unit) = (self.flat, self.steps.unit);
        let (first, end) = (left.saturating_sub(1), columns.min(left + STRIP + 1));
        if row >= rows {
            return line.distances.fill(f64::INFINITY);
        }
        let (cells, places) =
            (row * columns + first..row * columns + end, first + 1 - left..end + 1 - left);
        line.distances[places.clone()].copy_from_slice(&self.distances[cells.clone()]);
        with_slice!(self.flat.cells, (numbers, cost) => {
            for (out, &number) in line.costs[places].iter_mut().zip(&numbers[cells]) {
                *out = cost(number) * unit;
            }
        });
    }

    /// Finds the first tight step to a nearer neighbour for each cell of a strip. The sums are
    /// those of [`Steps::after`]: adding 0 for a cell that is not paid for changes nothing.
    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, left: usize, codes: &mut [u8]) {
        let (steps, columns) = (self.steps, self.flat.columns);
        let factors = |pays: bool| steps.lengths.map(|length| if pays { length } else { 0.0 });
        let (leaving, entering) = (factors(steps.pays_left), factors(steps.pays_entered));
        let far = [f64::INFINITY; STRIP + 2];
        let mut lines = [Line { distances: far, costs: far }; 3];
        let [mut above, mut here, mut below] = lines.each_mut();
        self.load(0, left, below);
        let mut found = [0.0; STRIP];
        for row in 0..self.flat.rows {
            (above, here, below) = (here, below, above);
            self.load(row + 1, left, below);
            let lines = [&*above, &*here, &*below];
            let width = STRIP.min(columns - left);
            for (i, found) in
                found.as_chunks_mut::<8>().0.iter_mut().enumerate().take(width.div_ceil(8))
            {
                macro_rules! at {
                    ($part:ident, $down:expr, $across:expr) => {{
                        let first = i * 8 + ($across + 1) as usize;
                        f64x8::from_slice(
                            simd,
                            &lines[($down + 1) as usize].$part[first..first + 8],
                        )
                    }};
                }
                let (total, cost) = (at!(distances, 0, 0), at!(costs, 0, 0));
                let mut code = f64x8::splat(simd, LEVEL.into());
                macro_rules! try_steps {
                    ($($index:literal)*) => {$(
                        let (down, across) = OFFSETS[$index];
                        let (before, slant) = (at!(distances, down, across), super::slant((down, across)));
                        let after = before + at!(costs, down, across) * leaving[slant] + cost * entering[slant];
                        let mut is_tight = before.simd_lt(total) & after.simd_eq(total);
                        if slant == 2 && !steps.cuts_corners {
                            is_tight &= at!(costs, down, 0).max(at!(costs, 0, across)).simd_lt(f64::INFINITY);
                        }
                        code = is_tight.select(f64x8::splat(simd, f64::from($index)), code);
                    )*};
                }
                if steps.diagonals {
                    try_steps!(7 6 5 4);
                }
                try_steps!(3 2 1 0);
                let unreached = f64x8::splat(simd, UNREACHED.into());
                total.simd_lt(f64::INFINITY).select(code, unreached).store_array(found);
            }
            for (code, &found) in codes[row * columns + left..][..width].iter_mut().zip(&found) {
                *code = super::blocks::low_byte(found);
            }
        }
    }
}
