//! The *bound*, which is no more than the detours still to come, and the tables that it reads.
//!
//! Every game opens the rooms in some order. Take the *opening* of room `r`, with the set `S` open
//! before it. Those now in the hallway who cannot get home with only `S` open have not moved, so
//! they are a *fence* round `r`, and its table gives the least that its amphipods have paid. The
//! hallway must also hold the fence, the stops that `r` needs, and the *residue*: all who came out
//! of `S` and live outside it. If it cannot, that opening is impossible.
//!
//! The bound is the cheapest order of possible openings. It ignores only how those who have yet to
//! park get in each other's way, so it is never too high. With no such order, the position is dead.
//!
//! A table says what it takes to empty one room, if the others' amphipods stay out of its way.
//! That depends on how many have yet to leave, on how many stops are free to the left and to the
//! right of its door, and on which other rooms are open by the time its last amphipod leaves.
//! One whose room is open walks home if its way is clear. Any other parks, stays, and shuts off
//! the stops behind it. The table holds two least values over all such ways, for every case.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, i32x16};

use super::game::{Game, Leaver};
use super::state::{Layout, Rooms, Stops, below};

/// The sets of open rooms that are worked out side by side, as one vector.
pub(super) const SETS_PER_ENTRY: usize = 8;

/// A cost is cut down to this, which leaves it a lower bound. It also stands for the stops of a room
/// that cannot be emptied. One more detour, of at most 31 steps at 10^7, still fits.
pub(super) const NEVER: i32 = 0x6000_0000;

/// One case, for each of [`SETS_PER_ENTRY`] sets of open rooms.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Entry {
    /// The least detours.
    pub(super) costs: [i32; SETS_PER_ENTRY],
    /// The fewest stops denied to others as the last amphipod leaves: those where the earlier ones
    /// stand, and those that it walks over.
    pub(super) stops: [i32; SETS_PER_ENTRY],
}

impl Entry {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, bytemuck::cast_ref(self))
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, values: i32x16<S>) {
        values.store_array(bytemuck::cast_mut(self));
    }

    #[inline(always)]
    fn plus<S: Simd>(&self, simd: S, cost: u32, stops: usize) -> i32x16<S> {
        self.load(simd) + i32x8::splat(simd, cost as i32).combine(i32x8::splat(simd, stops as i32))
    }
}

/// The index of a set of open rooms in the table of `room`, whose own bit is left out.
pub(super) const fn index(open: Rooms, room: usize) -> usize {
    open & ((1 << room) - 1) | open >> (room + 1) << room
}

/// The number of pairs of free stops, left and right, that a room's door can have.
pub(super) fn reaches(layout: impl Layout, room: usize) -> usize {
    (layout.door(room) + 1) * (layout.stops() - layout.door(room) + 1)
}

/// How many stops are free to the left and to the right of a door. `fence` holds the occupied
/// stops, and all past the hallway's end.
pub(super) const fn free_beside(fence: Stops, door: usize) -> (usize, usize) {
    let left = door + (fence & below(door)).leading_zeros() as usize - Stops::BITS as usize;
    (left, (fence >> door).trailing_zeros() as usize)
}

/// The index of one such pair.
pub(super) const fn reach(left: usize, right: usize, most_right: usize) -> usize {
    left * (most_right + 1) + right
}

/// Appends a room's table for the sets from `first_set`: by number yet to leave, then by [`reach`].
#[inline(always)]
pub(super) fn append<L: Layout>(
    simd: impl Simd,
    game: &Game<L>,
    room: usize,
    first_set: usize,
    table: &mut Vec<Entry>,
) {
    let size = reaches(game.layout, room);
    let first = table.len();
    table.resize(first + size * (game.start.leaving(room) + 1), Entry::default());
    for leaving in 1..=game.start.leaving(room) {
        let (done, todo) = table[first + size * (leaving - 1)..].split_at_mut(size);
        fill(simd, game, room, leaving, first_set, done, &mut todo[..size]);
    }
}

/// [`NEVER`] for each set where this amphipod's own room is not open, and 0 for the others.
#[inline(always)]
fn where_shut<S: Simd>(simd: S, top: &Leaver, room: usize, first_set: usize) -> i32x16<S> {
    let sets = i32x16::from_fn(simd, |lane| (lane % SETS_PER_ENTRY) as i32) + first_set as i32;
    (sets & index(1 << top.kind, room) as i32).simd_eq(0).to_vector() & NEVER
}

/// Works out the cases with `leaving` yet to leave from `rest`, those with one fewer.
#[inline(always)]
fn fill<L: Layout>(
    simd: impl Simd,
    game: &Game<L>,
    room: usize,
    leaving: usize,
    first_set: usize,
    rest: &[Entry],
    cases: &mut [Entry],
) {
    let top = game.leaver(room, leaving);
    let home_shut = where_shut(simd, top, room, first_set);
    let door = game.layout.door(room);
    let most_right = game.layout.stops() - door;
    let at = |left, right| reach(left, right, most_right);
    let home = game.layout.door(top.kind.into());
    let (home_left, home_right) = (door.saturating_sub(home), home.saturating_sub(door));
    let denied = |walked: usize, stays: usize| if leaving == 1 { walked } else { stays };

    for left in 0..=door {
        let mut best = i32x16::splat(simd, NEVER);
        for right in 0..=most_right {
            if right > home_right {
                let detour = game.detour(top, door + right - 1);
                best = best.min(rest[at(left, right - 1)].plus(simd, detour, denied(right, 1)));
            }
            cases[at(left, right)].store(best);
        }
    }
    for right in 0..=most_right {
        let mut best = i32x16::splat(simd, NEVER);
        for left in home_left..=door {
            if left > home_left {
                let detour = game.detour(top, door - left);
                best = best.min(rest[at(left - 1, right)].plus(simd, detour, denied(left, 1)));
            }
            let mut case = cases[at(left, right)].load(simd).min(best);
            if right >= home_right {
                let walk = rest[at(left, right)].plus(simd, 0, denied(home_left + home_right, 0));
                case = case.min(walk.max(home_shut));
            }
            cases[at(left, right)].store(case);
        }
    }
}
