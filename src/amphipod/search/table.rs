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

use super::game::Game;
use super::state::{Rooms, Stops, below};
use crate::amphipod::Burrow;

/// The sets of open rooms that are worked out side by side.
///
/// An *entry* is one case for so many sets, as a vector. Its first half holds the least detours.
/// Its second holds the fewest stops denied to others as the last amphipod leaves: those where the
/// earlier ones stand, and those that it walks over.
pub(super) const SETS_PER_ENTRY: usize = 8;

/// An unsigned integer in an entry.
pub(super) trait Lane: Copy {
    /// The stops of a room that cannot be emptied. A greater cost is cut down to this, which leaves
    /// it a lower bound. Twice this still fits.
    const NEVER: u32;

    /// A value of at most [`NEVER`](Self::NEVER).
    fn new(value: u32) -> Self;
}

impl Lane for u16 {
    const NEVER: u32 = i16::MAX as u32;

    #[inline]
    fn new(value: u32) -> Self {
        value as Self
    }
}

impl Lane for u32 {
    const NEVER: u32 = i32::MAX as u32;

    #[inline]
    fn new(value: u32) -> Self {
        value
    }
}

/// The index of a set of open rooms in the table of `room`, whose own bit is left out.
#[inline]
pub(super) const fn index(open: Rooms, room: usize) -> usize {
    open & ((1 << room) - 1) | open >> (room + 1) << room
}

/// The number of pairs of free stops, left and right, that a room's door can have.
#[inline]
pub(super) fn reaches(game: &Game, room: usize) -> usize {
    (game.door(room) + 1) * (game.stops - game.door(room) + 1)
}

/// How many stops are free to the left and to the right of a door. `fence` holds the occupied
/// stops, and all past the hallway's end.
#[inline]
pub(super) const fn free_beside(fence: Stops, door: usize) -> (usize, usize) {
    let left = door + (fence & below(door)).leading_zeros() as usize - Stops::BITS as usize;
    (left, (fence >> door).trailing_zeros() as usize)
}

/// The index of one such pair.
#[inline]
pub(super) const fn reach(left: usize, right: usize, most_right: usize) -> usize {
    left * (most_right + 1) + right
}

/// Works out a room's entries for the sets from `first_set`: by number yet to leave, and then by
/// [`reach`]. Those with none to leave must be 0 already.
#[inline(always)]
pub(super) fn fill<S: Simd, V: SimdInt<S, Element: Lane>>(
    simd: S,
    game: &Game,
    room: usize,
    first_set: usize,
    entries: &mut [V::Array],
) {
    let all = |value: u32| V::splat(simd, Lane::new(value));
    let lanes = V::from_fn(simd, |lane| Lane::new(lane as u32));
    let is_cost = lanes.simd_lt(all(SETS_PER_ENTRY as u32));
    let sets = lanes & all(SETS_PER_ENTRY as u32 - 1) | all(first_set as u32);
    let never = all(V::Element::NEVER);
    let (door, size) = (game.door(room), reaches(game, room));
    let most_right = game.stops - door;
    // What the top amphipod adds by parking so many stops to the right.
    let mut to_right = [never; Burrow::MAX_STOPS + 1];

    for leaving in 1..=game.start.leaving(room) {
        // `rest` holds the cases after the top amphipod has left.
        let (rest, cases) = entries[size * (leaving - 1)..][..2 * size].split_at_mut(size);
        let top = game.leaver(room, leaving);
        let denied = |walked: usize, stays| all(if leaving == 1 { walked as u32 } else { stays });
        let park = |stop: usize, walked| match top.between >> stop & 1 {
            0 => is_cost.select(all(game.detour(top, stop)), denied(walked, 1)),
            _ => never,
        };
        for (right, added) in (1..most_right + 1).zip(&mut to_right[1..]) {
            *added = park(door + right - 1, right);
        }
        let home = game.door(top.kind.into());
        let (home_left, home_right) = (door.saturating_sub(home), home.saturating_sub(door));
        let is_shut = (sets & all(index(1 << top.kind, room) as u32)).simd_eq(all(0));
        let walk = is_shut.select(never, is_cost.select(all(0), denied(home_left + home_right, 0)));

        for left in 0..door + 1 {
            let to_left = if left == 0 { never } else { park(door - left, left) };
            // What works with fewer free stops still works, so only the farthest two are new.
            let mut best = never;
            for (right, &to_right) in to_right[..most_right + 1].iter().enumerate() {
                let at = reach(left, right, most_right);
                if left > 0 {
                    let narrower = reach(left - 1, right, most_right);
                    let parked = V::load_array_ref(simd, &rest[narrower]) + to_left;
                    best = best.min(parked.min(V::load_array_ref(simd, &cases[narrower])));
                }
                if right > 0 {
                    best = best.min(V::load_array_ref(simd, &rest[at - 1]) + to_right);
                }
                if left >= home_left && right >= home_right {
                    best = best.min(V::load_array_ref(simd, &rest[at]) + walk);
                }
                best.store_array(&mut cases[at]);
            }
        }
    }
}
