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
        let mut same = [0; K];
        for (i, same) in same.iter_mut().enumerate() {
            let old = Part::<S, T>::load(simd, &self.distances.0[row], i);
            let new = old.min(Part::load(simd, offers, i));
            new.store(&mut self.distances.0[row], i);
            *same = new.same_as(old);
        }
        differing(same)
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
        carried: &mut [Part<S, T>; K],
    ) -> u32 {
        let Self { distances: Square(distances), costs: Square(costs), .. } = self;
        let ([along, sideways, diagonal], far) = (steps.lengths, Part::<S, T>::far(simd));
        // The row is worked through from left to right, so that few vectors are live at once. This
        // takes the straight steps into vector `$i`, and starts the others that go on beside it.
        macro_rules! begin {
            ($i:expr) => {{
                let (left, entered) =
                    (Part::load(simd, &costs[from], $i), Part::load(simd, &costs[to], $i));
                let old = Part::load(simd, &distances[to], $i);
                let above = if const { K == 1 || S::u8s::LEN == 64 } {
                    carried[$i]
                } else {
                    // Two rows would not fit the registers.
                    Part::load(simd, &distances[from], $i)
                };
                let new = old.min(above.leave(steps, left, along).enter(steps, entered, along));
                match (steps.diagonals, steps.cuts_corners) {
                    (false, _) => [old, new, new.leave(steps, entered, sideways), entered],
                    (true, true) => [old, new, above.leave(steps, left, diagonal), entered],
                    // The cells beside a diagonal step lie under its start, and over its end.
                    (true, false) => {
                        let begun = above.leave(steps, left, diagonal).unless_wall(entered);
                        [old, new, begun, entered.unless_wall(left)]
                    }
                }
            }};
        }
        let (mut before, mut this, mut same) = (far, begin!(0), [0; K]);
        for i in 0..K {
            let next = if i + 1 < K { begin!(i + 1) } else { [far; 4] };
            let [old, new, begun, entered] = this;
            let beside =
                Part(to_next_lane(before.0, begun.0).min(to_previous_lane(begun.0, next[2].0)));
            let length = if steps.diagonals { diagonal } else { sideways };
            carried[i] = new.min(beside.enter(steps, entered, length));
            carried[i].store(&mut distances[to], i);
            same[i] = carried[i].same_as(old);
            (before, this) = (begun, next);
        }
        differing(same)
    }

    /// Whether no straight step out of a dirty row helps.
    #[inline(always)]
    fn is_settled<S: Simd, const K: usize>(&self, simd: S, steps: Steps) -> bool {
        let (Square(distances), Square(costs)) = (&*self.distances, self.costs);
        let (mut helps, along) = (Part::<S, T>::far(simd).0.simd_lt(T::FAR), steps.lengths[0]);
        for (mut dirty, step) in
            [(self.dirty_down & !(1 << (SIDE - 1)), 1), (self.dirty_up & !1, SIDE - 1)]
        {
            while dirty != 0 {
                let from = dirty.trailing_zeros() as usize;
                let to = (from + step) % SIDE;
                for i in 0..K {
                    let begun = Part::<S, T>::load(simd, &distances[from], i).leave(
                        steps,
                        Part::load(simd, &costs[from], i),
                        along,
                    );
                    let offer = begun.enter(steps, Part::load(simd, &costs[to], i), along);
                    helps |= offer.0.simd_lt(Part::<S, T>::load(simd, &distances[to], i).0);
                }
                dirty &= dirty - 1;
            }
        }
        !helps.any_true()
    }
}

/// A pass from the first dirty row to the last, and on for as long as it helps.
struct Pass<S: Simd, T: Lane, const K: usize, const UPWARDS: bool> {
    /// The row to offer next, and the one after the last dirty one. Upwards, both count from the bottom.
    row: usize,
    after_dirty: usize,
    goes_on: bool,
    /// The distances of `row`, which stay in registers where they fit.
    carried: [Part<S, T>; K],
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
        let mut carried = [Part::far(simd); K];
        for (i, part) in carried.iter_mut().enumerate() {
            *part = Part::load(simd, &layout.distances.0[Self::index(row)], i);
        }
        Self {
            row,
            after_dirty: SIDE - dirty.leading_zeros() as usize,
            goes_on: row < SIDE - 1,
            carried,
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
        // These passes tried every diagonal step out of the cells that were waiting in either layout.
        if steps.diagonals && changed.rows == 0 && this.is_settled::<S, K>(simd, steps) {
            break;
        }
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

/// One vector of a row. A closure would not be compiled for the backend, so loops take these in turn.
#[derive(Clone, Copy)]
struct Part<S: Simd, T: Lane>(T::Vector<S>);

impl<S: Simd, T: Lane> Part<S, T> {
    const LANES: usize = <T::Vector<S>>::LEN;

    #[inline(always)]
    fn far(simd: S) -> Self {
        Self(SimdBase::splat(simd, T::FAR))
    }

    #[inline(always)]
    fn load(simd: S, row: &[T; SIDE], i: usize) -> Self {
        Self(SimdBase::from_slice(simd, &row[i * Self::LANES..][..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, row: &mut [T; SIDE], i: usize) {
        self.0.store_slice(&mut row[i * Self::LANES..][..Self::LANES]);
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    fn pay(self, costs: Self, length: f64) -> Self {
        Self(T::add(self.0, T::stretch(costs.0, length)))
    }

    /// These distances after the first half of a step, out of cells of these `costs`.
    #[inline(always)]
    fn leave(self, steps: Steps, costs: Self, length: f64) -> Self {
        if steps.pays_left { self.pay(costs, length) } else { self }
    }

    /// The same for the second half.
    #[inline(always)]
    fn enter(self, steps: Steps, costs: Self, length: f64) -> Self {
        if steps.pays_entered { self.pay(costs, length) } else { self.unless_wall(costs) }
    }

    /// `FAR` wherever `costs` has a wall.
    #[inline(always)]
    fn unless_wall(self, costs: Self) -> Self {
        Self(costs.0.simd_eq(T::FAR).select(costs.0, self.0))
    }

    /// A bit for each lane that equals `old`.
    #[inline(always)]
    fn same_as(self, old: Self) -> u64 {
        self.0.simd_eq(old.0).to_bitmask()
    }
}

/// The columns of a row that are not the `same`.
#[inline(always)]
fn differing<const K: usize>(same: [u64; K]) -> u32 {
    !same.iter().rev().fold(0, |all, &bits| (all << (SIDE / K)) + bits) as u32
}
