//! Relaxes the cells of one block until no step inside it helps.
//!
//! A *pass* takes rows in order, down or up, and offers each to the next. The block is held twice,
//! the second time transposed, so the same passes also go right and left:
//!
//! ```text
//!      8 neighbours          4 neighbours
//!       a   b   c               .   b   .      The step sideways comes after the step down,
//!        \  |  /                    |          so one pass follows a whole staircase.
//!       .   x   .               y - x - z
//! ```
//!
//! A row is *dirty* for a direction if it has changed since it was last offered that way. Passes
//! skip the other rows, and when no row is dirty for any direction, no step can help.

use fearless_simd::prelude::*;

use super::lane::{Lane, Square};
use crate::grid::{SIDE, Steps};
use crate::simd::{gather, to_next_lane, to_previous_lane, transpose_groups};

/// Some of a block's rows and columns, one bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub(super) rows: u32,
    pub(super) columns: u32,
}

impl Marks {
    pub(super) const ALL: Self = Self { rows: !0, columns: !0 };

    /// Marks the cells of `row` in these `columns`, if there are any.
    #[inline(always)]
    pub(super) fn add(&mut self, row: usize, columns: u32) {
        self.rows |= u32::from(columns != 0) << row;
        self.columns |= columns;
    }
}

/// A block the right way round, or transposed.
pub(super) struct Layout<'a, T> {
    pub(super) distances: &'a mut Square<T>,
    pub(super) costs: &'a Square<T>,
    dirty_down: u32,
    dirty_up: u32,
}

impl<'a, T: Lane> Layout<'a, T> {
    pub(super) fn new(distances: &'a mut Square<T>, costs: &'a Square<T>) -> Self {
        Self { distances, costs, dirty_down: 0, dirty_up: 0 }
    }

    /// Makes `rows` dirty both ways.
    #[inline(always)]
    pub(super) fn touch(&mut self, rows: u32) {
        self.dirty_down |= rows;
        self.dirty_up |= rows;
    }

    /// The dirty rows that have a next row to be offered to.
    #[inline(always)]
    fn dirty(&self) -> u32 {
        self.dirty_down & !(1 << (SIDE - 1)) | self.dirty_up & !1
    }

    /// Lowers `row` to `offers` where they are less, and returns those columns.
    #[inline(always)]
    pub(super) fn lower<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        row: usize,
        offers: &[T; SIDE],
    ) -> u32 {
        let old = Row::<S, T, K>::load(simd, &self.distances.0[row]);
        let new = old.min(Row::load(simd, offers));
        new.store(&mut self.distances.0[row]);
        new.below(old)
    }

    /// One pass down and one up. They share a loop, where each hides the other's latency.
    #[inline(always)]
    fn passes<S: Simd, const K: usize>(&mut self, simd: S, steps: Steps, work: &mut u64) -> Marks {
        let mut down = Pass::<S, T, K, false>::new(simd, self);
        let mut up = Pass::<S, T, K, true>::new(simd, self);
        let first = down.row + up.row;
        while down.goes_on | up.goes_on {
            down.step(simd, steps, self);
            up.step(simd, steps, self);
        }
        *work += (down.row + up.row - first) as u64;
        (self.dirty_down, self.dirty_up) = (up.lowered.rows, down.lowered.rows);
        Marks {
            rows: down.lowered.rows | up.lowered.rows,
            columns: down.lowered.columns | up.lowered.columns,
        }
    }

    /// [`passes`](Self::passes), compiled apart for each common kind of rule, so that no row tests
    /// for it or multiplies by 1.
    #[inline(always)]
    fn passes_for<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        steps: Steps,
        work: &mut u64,
    ) -> Marks {
        let [along, sideways, diagonal] = steps.lengths;
        let is_common = steps.pays_entered && along == sideways;
        macro_rules! with_constants {
            ($(($diagonals:literal, $cuts_corners:literal, $mean:literal))*) => {
                match (steps.diagonals, steps.cuts_corners, steps.pays_left) {
                    $(($diagonals, $cuts_corners, $mean)
                        if const { T::HAS_FRACTIONS || !$mean } && is_common =>
                    {
                        let (diagonals, cuts_corners, pays_left) = ($diagonals, $cuts_corners, $mean);
                        let (pays_entered, lengths) = (true, [1.0, 1.0, diagonal]);
                        let steps = Steps { diagonals, cuts_corners, pays_left, pays_entered, lengths, ..steps };
                        self.passes::<S, K>(simd, steps, work)
                    })*
                    _ => self.passes::<S, K>(simd, steps, work),
                }
            };
        }
        with_constants! {
            (false, true, false) (true, true, false) (true, false, false)
            (false, true, true) (true, true, true) (true, false, true)
        }
    }

    /// Tries the steps from row `from`, whose distances are `carried`, into row `to`. Leaves that
    /// row in `carried`, and returns its columns that changed. The sums are those of
    /// [`Steps::after`], with costs that have been multiplied by the unit.
    #[inline(always)]
    fn offer<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        steps: Steps,
        (from, to): (usize, usize),
        carried: &mut Row<S, T, K>,
    ) -> u32 {
        let (left, entered) =
            (Row::load(simd, &self.costs.0[from]), Row::load(simd, &self.costs.0[to]));
        let (old, [along, sideways, diagonal]) =
            (Row::load(simd, &self.distances.0[to]), steps.lengths);
        let new = old.min(carried.leave(steps, left, along).enter(simd, steps, entered, along));
        let other = if !steps.diagonals {
            let beside = new.leave(steps, entered, sideways).least_beside(simd);
            beside.enter(simd, steps, entered, sideways)
        } else if steps.cuts_corners {
            let beside = carried.leave(steps, left, diagonal).least_beside(simd);
            beside.enter(simd, steps, entered, diagonal)
        } else {
            // The cells beside the step lie under its start, and over its end.
            let slanted = carried.leave(steps, left, diagonal).unless_wall(simd, entered);
            slanted.least_beside(simd).enter(simd, steps, entered.unless_wall(simd, left), diagonal)
        };
        *carried = new.min(other);
        carried.store(&mut self.distances.0[to]);
        carried.below(old)
    }
}

/// A pass from the first dirty row to the last, and on for as long as it helps.
struct Pass<S: Simd, T: Lane, const K: usize, const UPWARDS: bool> {
    /// The row to offer next, and the one after the last dirty one. Upwards, both count from the bottom.
    row: usize,
    after_dirty: usize,
    goes_on: bool,
    /// The distances of `row`, which stay in registers.
    carried: Row<S, T, K>,
    lowered: Marks,
}

impl<S: Simd, T: Lane, const K: usize, const UPWARDS: bool> Pass<S, T, K, UPWARDS> {
    #[inline(always)]
    fn index(row: usize) -> usize {
        (if UPWARDS { !row } else { row }) % SIDE
    }

    #[inline(always)]
    fn new(simd: S, layout: &Layout<'_, T>) -> Self {
        let dirty = if UPWARDS { layout.dirty_up.reverse_bits() } else { layout.dirty_down };
        let row = dirty.trailing_zeros() as usize;
        Self {
            row,
            after_dirty: SIDE - dirty.leading_zeros() as usize,
            goes_on: row < SIDE - 1,
            carried: Row::load(simd, &layout.distances.0[Self::index(row)]),
            lowered: Marks::default(),
        }
    }

    #[inline(always)]
    fn step(&mut self, simd: S, steps: Steps, layout: &mut Layout<'_, T>) {
        if self.goes_on {
            let (from, to) = (Self::index(self.row), Self::index(self.row + 1));
            let columns = layout.offer(simd, steps, (from, to), &mut self.carried);
            self.lowered.add(to, columns);
            self.row += 1;
            self.goes_on = self.row < SIDE - 1 && (self.row < self.after_dirty || columns != 0);
        }
    }
}

/// Alternates between the two layouts of a block until neither has a dirty row. They must hold the
/// same distances, and will again. The first is the right way round. Returns the work done, in rows.
#[inline(always)]
pub(super) fn relax<'a, S: Simd, T: Lane, const K: usize, const N: usize>(
    simd: S,
    mut steps: Steps,
    [mut this, mut other]: [Layout<'a, T>; 2],
) -> u64 {
    /// Turning to the other layout takes about as long as relaxing this many rows.
    const COST_OF_A_TURN: u64 = 10;
    // An edge makes one row dirty in one layout, and nearly all in the other. The first goes further.
    if this.dirty().count_ones() > other.dirty().count_ones() {
        std::mem::swap(&mut this, &mut other);
        steps.lengths.swap(0, 1);
    }
    let mut work = 0;
    while this.dirty() | other.dirty() != 0 {
        if !steps.diagonals {
            // Passes that step into each dirty row also try its steps sideways, which leaves the other
            // layout nothing to do but what follows from these passes.
            let rows = this.dirty_down | this.dirty_up;
            (this.dirty_down, this.dirty_up) = (rows | rows >> 1, rows | rows << 1);
            (other.dirty_down, other.dirty_up) = (0, 0);
        }
        let changed = this.passes_for::<S, K>(simd, steps, &mut work);
        transpose::<S, T, N>(simd, this.distances, other.distances, changed);
        other.touch(changed.columns);
        std::mem::swap(&mut this, &mut other);
        steps.lengths.swap(0, 1);
        work += COST_OF_A_TURN;
    }

    work
}

/// Copies at least the `wanted` cells of `from` to their transposed places in `to`. A group of 16
/// bytes has `N` lanes.
#[inline(always)]
pub(super) fn transpose<S: Simd, T: Lane, const N: usize>(
    simd: S,
    from: &Square<T>,
    to: &mut Square<T>,
    wanted: Marks,
) {
    let lanes = <T::Native<S>>::LEN;
    let covering = |marks: u32, size: usize| {
        marks.trailing_zeros() as usize / size
            ..(SIDE - marks.leading_zeros() as usize).div_ceil(size)
    };
    for top in covering(wanted.rows, lanes).map(|i| i * lanes % SIDE) {
        for left in covering(wanted.columns, N).map(|i| i * N % SIDE) {
            let mut square = [<T::Native<S>>::splat(simd, T::FAR); N];
            for (i, vector) in square.iter_mut().enumerate() {
                *vector = Bytes::from_bytes(gather(
                    simd,
                    #[inline(always)]
                    |group| {
                        let row: &[u8] = bytemuck::cast_slice(&from.0[top + group * N + i]);
                        &row.as_chunks().0[left / N]
                    },
                ));
            }
            for (i, vector) in transpose_groups(square).iter().enumerate() {
                vector.store_slice(&mut to.0[left + i][top..top + lanes]);
            }
        }
    }
}

/// One row of a block, in `K` vectors.
#[derive(Clone, Copy)]
struct Row<S: Simd, T: Lane, const K: usize>([T::Vector<S>; K]);

/// Replaces each vector `$i` of a row. A closure would not be compiled for the backend.
macro_rules! each {
    ($row:expr, $i:ident => $vector:expr) => {{
        let mut vectors = $row.0;
        for ($i, vector) in vectors.iter_mut().enumerate() {
            *vector = $vector;
        }
        Row(vectors)
    }};
}

impl<S: Simd, T: Lane, const K: usize> Row<S, T, K> {
    const LANES: usize = SIDE / K;

    #[inline(always)]
    fn load(simd: S, cells: &[T; SIDE]) -> Self {
        let far = Self([SimdBase::splat(simd, T::FAR); K]);
        each!(far, i => SimdBase::from_slice(simd, &cells[i * Self::LANES..][..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, cells: &mut [T; SIDE]) {
        for (i, vector) in self.0.iter().enumerate() {
            vector.store_slice(&mut cells[i * Self::LANES..][..Self::LANES]);
        }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        each!(self, i => self.0[i].min(other.0[i]))
    }

    #[inline(always)]
    fn pay(self, costs: Self, length: f64) -> Self {
        each!(self, i => T::add(self.0[i], T::stretch(costs.0[i], length)))
    }

    /// These distances after the first half of a step, out of cells of these `costs`.
    #[inline(always)]
    fn leave(self, steps: Steps, costs: Self, length: f64) -> Self {
        if steps.pays_left { self.pay(costs, length) } else { self }
    }

    /// The same for the second half.
    #[inline(always)]
    fn enter(self, simd: S, steps: Steps, costs: Self, length: f64) -> Self {
        if steps.pays_entered { self.pay(costs, length) } else { self.unless_wall(simd, costs) }
    }

    /// `FAR` wherever `costs` has a wall.
    #[inline(always)]
    fn unless_wall(self, simd: S, costs: Self) -> Self {
        let far = <T::Vector<S>>::splat(simd, T::FAR);
        each!(self, i => costs.0[i].simd_eq(far).select(far, self.0[i]))
    }

    /// For each cell, the lesser of those to its left and its right.
    #[inline(always)]
    fn least_beside(self, simd: S) -> Self {
        let far = <T::Vector<S>>::splat(simd, T::FAR);
        each!(self, i => {
            let before = if i > 0 { self.0[i - 1] } else { far };
            let after = if i + 1 < K { self.0[i + 1] } else { far };
            to_next_lane(before, self.0[i]).min(to_previous_lane(self.0[i], after))
        })
    }

    /// The columns that differ from `old`, which is nowhere less.
    #[inline(always)]
    fn below(self, old: Self) -> u32 {
        let mut same = 0;
        for i in 0..K {
            same |= self.0[i].simd_eq(old.0[i]).to_bitmask() << (i * Self::LANES);
        }
        !same as u32
    }
}
