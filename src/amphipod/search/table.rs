//! What it takes to empty one room, if the other rooms' amphipods stay out of its way.
//!
//! That depends on how many have yet to leave, on how many stops are free to the left and to the
//! right of its door, and on which other rooms are open by the time its last amphipod leaves.
//! One whose room is open walks home if its way is clear. Any other parks, stays, and shuts off
//! the stops behind it. The table holds two least values over all such ways, for every case.

use wide::{i16x8, i32x4, u8x16};

use super::game::{Game, Leaver};
use super::state::{Layout, Rooms, Stops, below};

/// The sets of open rooms that are worked out side by side, as one vector.
pub(super) const SETS_PER_ENTRY: usize = 8;

/// Each lane's own number.
pub(super) const COUNTING: u8x16 =
    u8x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

/// One case, for each of [`SETS_PER_ENTRY`] sets of open rooms.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The least detours, cut down to [`Entry::DEAREST`], which leaves them a lower bound.
    costs: [i32x4; 2],
    /// The fewest stops denied to others as the last amphipod leaves: those where the earlier ones
    /// stand, and those that it walks over. [`Entry::NEVER`] if the room cannot be emptied.
    stops: u8x16,
}

impl Entry {
    pub(super) const NEVER: u8 = u8::MAX;
    /// One more detour, of at most 31 steps at 10^7, still fits.
    const DEAREST: i32 = 0x6000_0000;
    const IMPOSSIBLE: Self =
        Self { costs: [i32x4::splat(Self::DEAREST); 2], stops: u8x16::splat(Self::NEVER) };
    const NOTHING: Self = Self { costs: [i32x4::splat(0); 2], stops: u8x16::splat(0) };

    /// The cost and the stops of one set.
    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> (u32, u8) {
        let costs: &[u32; SETS_PER_ENTRY] = bytemuck::cast_ref(&self.costs);
        (costs[lane], self.stops.as_array()[lane])
    }

    /// Each set's `stops << cost_bits | cost`, low byte first. Both parts are cut down to fit, and
    /// the largest `stops` is kept for [`NEVER`](Self::NEVER).
    #[inline(always)]
    pub(super) fn packed(&self, cost_bits: u32) -> u8x16 {
        let costs = i16x8::from_i32x8_saturate(bytemuck::cast(self.costs));
        let never = self.stops.simd_eq(u8x16::splat(Self::NEVER));
        let stops = self.stops.min(u8x16::splat((u16::MAX >> cost_bits) as u8 - 1)) | never;
        let stops = i16x8::from_u8x16_low(stops) << cost_bits;
        let words = stops | costs.min(i16x8::splat((1 << cost_bits) - 1));
        bytemuck::cast(words.to_array().map(i16::to_le))
    }

    #[inline(always)]
    fn plus(self, cost: u32, stops: u8) -> Self {
        let cost = i32x4::splat(cost as i32);
        Self {
            costs: [self.costs[0] + cost, self.costs[1] + cost],
            stops: self.stops.saturating_add(u8x16::splat(stops)),
        }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self {
            costs: [self.costs[0].min(other.costs[0]), self.costs[1].min(other.costs[1])],
            stops: self.stops.min(other.stops),
        }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self {
            costs: [self.costs[0].max(other.costs[0]), self.costs[1].max(other.costs[1])],
            stops: self.stops.max(other.stops),
        }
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
    game: &Game<L>,
    room: usize,
    first_set: usize,
    table: &mut Vec<Entry>,
) {
    let size = reaches(game.layout, room);
    let first = table.len();
    table.resize(first + size * (game.start.leaving(room) + 1), Entry::NOTHING);
    for leaving in 1..=game.start.leaving(room) {
        let (done, todo) = table[first + size * (leaving - 1)..].split_at_mut(size);
        let top = game.leaver(room, leaving);
        let home_shut = where_shut(top, room, first_set);
        fill(game, room, leaving, home_shut, done, &mut todo[..size]);
    }
}

/// Impossible for each set where this amphipod's own room is not open, and nothing in the others.
#[inline(always)]
fn where_shut(top: &Leaver, room: usize, first_set: usize) -> Entry {
    let home = index(1 << top.kind, room);
    let block_shut = first_set & home == 0;
    let (block, home) = (if block_shut { -1 } else { 0 }, (home % SETS_PER_ENTRY) as u8);
    let shut = |lanes: [i32; 4]| {
        let shut = (i32x4::from_array(lanes) & i32x4::splat(home.into())).simd_eq(i32x4::splat(0));
        shut & i32x4::splat(block & Entry::DEAREST)
    };
    let stops =
        (COUNTING & u8x16::splat(home)).simd_eq(u8x16::splat(0)) & u8x16::splat(block as u8);
    Entry { costs: [shut([0, 1, 2, 3]), shut([4, 5, 6, 7])], stops }
}

/// Works out the cases with `leaving` yet to leave from `rest`, those with one fewer.
#[inline(always)]
fn fill<L: Layout>(
    game: &Game<L>,
    room: usize,
    leaving: usize,
    home_shut: Entry,
    rest: &[Entry],
    cases: &mut [Entry],
) {
    let top = game.leaver(room, leaving);
    let door = game.layout.door(room);
    let most_right = game.layout.stops() - door;
    let at = |left, right| reach(left, right, most_right);
    let home = game.layout.door(top.kind.into());
    let (home_left, home_right) = (door.saturating_sub(home), home.saturating_sub(door));
    let denied = |walked: usize, stays: u8| if leaving == 1 { walked as u8 } else { stays };

    for left in 0..=door {
        let mut best = Entry::IMPOSSIBLE;
        for right in 0..=most_right {
            if right > home_right {
                let detour = game.detour(top, door + right - 1);
                best = best.min(rest[at(left, right - 1)].plus(detour, denied(right, 1)));
            }
            cases[at(left, right)] = best;
        }
    }
    for right in 0..=most_right {
        let mut best = Entry::IMPOSSIBLE;
        for left in home_left..=door {
            if left > home_left {
                let detour = game.detour(top, door - left);
                best = best.min(rest[at(left - 1, right)].plus(detour, denied(left, 1)));
            }
            let mut case = cases[at(left, right)].min(best);
            if right >= home_right {
                let walk = rest[at(left, right)].plus(0, denied(home_left + home_right, 0));
                case = case.min(walk.max(home_shut));
            }
            cases[at(left, right)] = case;
        }
    }
}
