//! What it takes to empty one room, if the other rooms' amphipods stay out of its way.
//!
//! That depends on how many have yet to leave, on how many stops are free to the left and to the
//! right of its door, and on which other rooms are open by the time its last amphipod leaves.
//! One whose room is open walks home if its way is clear. Any other parks, stays, and shuts off
//! the stops behind it. The table holds two least values over all such ways, for every case.

use super::game::{Game, Leaver};
use super::state::{Layout, Rooms, Stops, below};

/// The sets of open rooms that are worked out side by side, as one vector.
pub(super) const LANES: usize = 8;

/// One case, for each of [`LANES`] sets of open rooms.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The least detours. It saturates, which leaves it a lower bound.
    pub(super) cost: [u32; LANES],
    /// The fewest stops denied to others as the last amphipod leaves: those where the earlier ones
    /// stand, and those that it walks over. [`Entry::NEVER`] if the room cannot be emptied.
    pub(super) stops: [u8; LANES],
}

impl Entry {
    pub(super) const NEVER: u8 = u8::MAX;
    const IMPOSSIBLE: Self = Self { cost: [u32::MAX; _], stops: [Self::NEVER; _] };
    const NOTHING: Self = Self { cost: [0; _], stops: [0; _] };

    #[inline(always)]
    fn plus(mut self, cost: u32, stops: u8) -> Self {
        for lane in 0..LANES {
            self.cost[lane] = self.cost[lane].saturating_add(cost);
        }
        for lane in 0..LANES {
            self.stops[lane] = self.stops[lane].saturating_add(stops);
        }
        self
    }

    #[inline(always)]
    fn zip(
        mut self,
        other: Self,
        cost: impl Fn(u32, u32) -> u32,
        stops: impl Fn(u8, u8) -> u8,
    ) -> Self {
        for lane in 0..LANES {
            self.cost[lane] = cost(self.cost[lane], other.cost[lane]);
        }
        for lane in 0..LANES {
            self.stops[lane] = stops(self.stops[lane], other.stops[lane]);
        }
        self
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, u32::min, u8::min)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, u32::max, u8::max)
    }
}

/// The lane of a set of open rooms in the table of `room`, whose own bit is left out.
pub(super) const fn lane(open: Rooms, room: usize) -> usize {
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

/// Appends a room's table for the lanes from `first_lane`: by number yet to leave, then by [`reach`].
#[inline(always)]
pub(super) fn append<L: Layout>(
    game: &Game<L>,
    room: usize,
    first_lane: usize,
    table: &mut Vec<Entry>,
) {
    let size = reaches(game.layout, room);
    let first = table.len();
    table.resize(first + size * (game.start.leaving(room) + 1), Entry::NOTHING);
    for leaving in 1..=game.start.leaving(room) {
        let (done, todo) = table[first + size * (leaving - 1)..].split_at_mut(size);
        let top = game.leaver(room, leaving);
        let home_shut = shut_lanes(top, room, first_lane);
        fill(game, room, leaving, home_shut, done, &mut todo[..size]);
    }
}

/// Impossible in each lane where this amphipod's own room is not open, and nothing in the others.
#[inline(always)]
fn shut_lanes(top: &Leaver, room: usize, first_lane: usize) -> Entry {
    let home = lane(1 << top.kind, room);
    let shut = |lane| (first_lane + lane) & home == 0;
    Entry {
        cost: std::array::from_fn(|lane| if shut(lane) { u32::MAX } else { 0 }),
        stops: std::array::from_fn(|lane| if shut(lane) { Entry::NEVER } else { 0 }),
    }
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
