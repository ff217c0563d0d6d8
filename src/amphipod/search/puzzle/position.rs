//! The pruned [`game`](crate::amphipod::search::game) in the puzzle's hallway, with a byte for each
//! room, so that a few operations on one word serve all four.
//!
//! ```text
//! byte   7   6   5   4      3   2   1   0         stop   0 1   2   3   4   5 6
//!        D   C   B   A      D   C   B   A               #. . _ . _ . _ . _ . .#
//!        yet to leave       stops that its        room       A   B   C   D
//!        each room          kind stands at
//! ```

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use crate::amphipod::search::game::{Game, WEIGHTS};
use crate::amphipod::search::state::{State, Stops, below, hash, members};
use crate::simd::{gather, transpose_groups};

pub(super) const ROOMS: usize = 4;
pub(super) const STOPS: usize = 7;
pub(super) const MAX_DEPTH: usize = 4;

/// A byte times this is that byte for each room.
const EACH: u32 = 0x0101_0101;

/// The number of stops to the left of a room's door.
#[inline]
pub(super) const fn door(room: usize) -> usize {
    room + 2
}

/// By the stops occupied, and for each room: the nearest of them on either side of its door.
static NEAREST: [u32; 1 << STOPS] = {
    let mut nearest = [0; _];
    let mut case = 0;
    while case < ROOMS << STOPS {
        let (occupied, room) = ((case / ROOMS) as Stops, case % ROOMS);
        let (left, right) = (occupied & below(door(room)), occupied & !below(door(room)));
        let left = if left == 0 { 0 } else { 1 << left.ilog2() };
        nearest[case / ROOMS] |= (left | right & right.wrapping_neg()) << (8 * room);
        case += 1;
    }
    nearest
};

#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Position(u64);

impl Position {
    pub(crate) const SORTED: Self = Self(0);

    #[inline(always)]
    pub(crate) fn of(state: State) -> Self {
        let parked = members(state.occupied()).map(|stop| parked(stop, state.kind(stop)));
        let rooms = (0..ROOMS).map(|room| state.leaving(room) as u64 * one_leaver(room));
        Self(parked.sum::<u64>() + rooms.sum::<u64>())
    }

    pub(crate) fn state(self) -> State {
        let leave = |state: State, room| state.with_leaving(room, self.leaving(room));
        let rooms = (0..ROOMS).fold(State::SORTED, leave);
        members(self.kinds()).fold(rooms, |state, bit| state.with(bit % 8, bit / 8))
    }

    /// A vector for each byte of the words, from one position for each lane. They are in order
    /// once [`zip_groups`](crate::simd::zip_groups) has widened the lanes into two vectors.
    #[inline(always)]
    pub(super) fn planes<S: Simd>(simd: S, all: &[Self]) -> ([S::u8s; ROOMS], [S::u8s; ROOMS]) {
        let pairs: &[[u8; 16]] = bytemuck::cast_slice(all);
        let mut bytes = [S::u8s::splat(simd, 0); 2 * ROOMS];
        for (pair, vector) in bytes.iter_mut().enumerate() {
            let half = &pairs[pair / 4 * (S::u8s::LEN / 4)..];
            *vector = gather(simd, |group| &half[4 * group + pair % 4]);
        }
        let mut planes = transpose_groups(bytes);
        if cfg!(target_endian = "big") {
            planes.reverse();
        }
        let [a, b, c, d, leaving @ ..] = planes;
        ([a, b, c, d], leaving)
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        hash(self.0 ^ self.0 >> 29)
    }

    #[inline]
    fn kinds(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    fn leaving(self, room: usize) -> usize {
        usize::from((self.0 >> (32 + 8 * room)) as u8)
    }
}

/// The word of one amphipod at a stop.
#[inline]
fn parked(stop: usize, kind: usize) -> u64 {
    1 << (8 * kind + stop)
}

/// The word of one amphipod that has yet to leave a room.
#[inline]
fn one_leaver(room: usize) -> u64 {
    1 << (32 + 8 * room)
}

/// The stops that are in any of four bytes.
#[inline]
fn any_kind(kinds: u32) -> Stops {
    let halves = kinds | kinds >> 16;
    (halves | halves >> 8) & below(STOPS)
}

/// The amphipod on top of a room.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Top {
    /// It can go home if a position has none of these bits.
    obstacles: u64,
    /// What it takes from a position by leaving, or 0 if the room is open.
    leaves: u64,
    /// The word of its kind at stop 0.
    kind: u64,
    /// Where it may park, in its room's byte.
    targets: u32,
    /// No amphipod's detours come to more than 7 steps, so a game's cost less than 2^15.
    detours: [u16; 8],
}

/// The moves of one burrow.
pub(crate) struct Moves {
    /// By room, and then by how many have yet to leave it.
    tops: [[Top; MAX_DEPTH + 1]; ROOMS],
    /// The stops of the ends that are stacks.
    stacks: Stops,
}

impl Moves {
    #[inline(always)]
    pub(crate) fn new(game: &Game) -> Self {
        let mut moves =
            Self { tops: bytemuck::Zeroable::zeroed(), stacks: game.stacks[0] | game.stacks[1] };
        for (room, tops) in moves.tops.iter_mut().enumerate() {
            for (leaving, top) in tops[..=game.start.leaving(room)].iter_mut().enumerate().skip(1) {
                let leaver = game.leaver(room, leaving);
                let kind = leaver.kind.into();
                *top = Top {
                    obstacles: u64::from(leaver.between * EACH) | (0xff * one_leaver(kind)),
                    leaves: one_leaver(room),
                    kind: parked(0, kind),
                    targets: game.targets(leaver) << (8 * room),
                    detours: std::array::from_fn(|stop| game.detour(leaver, stop) as u16),
                };
            }
        }
        moves
    }

    /// Sends home all that can go (rule 1).
    #[inline(always)]
    pub(crate) fn send_home(&self, mut position: Position) -> Position {
        loop {
            // Only a count of 0 leaves the top bit of its byte set.
            let open = (0x80 * EACH - (position.0 >> 32) as u32) >> 7 & EACH;
            let nearest = NEAREST[any_kind(position.kinds()) as usize];
            let mut gone = u64::from(position.kinds() & nearest & (open * 0xff));
            for room in 0..ROOMS {
                let top = &self.tops[room][position.leaving(room)];
                gone |= select_unpredictable(position.0 & top.obstacles == 0, top.leaves, 0);
            }
            if gone == 0 {
                return position;
            }
            position.0 -= gone;
        }
    }

    /// Visits each child of a position where nobody can go home, with what its move costs.
    #[inline(always)]
    pub(crate) fn children(&self, parent: Position, mut visit: impl FnMut(Position, u16)) {
        // The stretch ends at the first amphipod whose room is to its left (rule 3).
        let past_door = |room| u32::from(!below(door(room)) as u8) << (8 * room);
        let facing_left = past_door(0) | past_door(1) | past_door(2) | past_door(3);
        let occupied = any_kind(parent.kinds());
        let end = (any_kind(parent.kinds() & facing_left) | 1 << STOPS).trailing_zeros() as usize;
        let first = (Stops::BITS - (occupied & below(end)).leading_zeros()) as usize;
        let stretch = below(end) ^ below(first);
        // The bytes of the rooms whose doors are from `first` to `end`.
        let doors_before = |stop: usize| ((1u64 << (8 * stop)) - 1) >> (8 * door(0));
        let rooms = ((doors_before(end) << 8 | 0xff) ^ doors_before(first)) as u32;

        // A stack beside the stretch takes one more if its deep stop is free (rule 4).
        let deep = self.stacks & !occupied;
        let mouths =
            Stops::from(first == 2) << 1 & deep << 1 | Stops::from(end == 5) << 5 & deep >> 1;
        // By stop, what the push before parking there adds to the word, and what it costs.
        let (mut pushes, mut costs) = ([0; 8], [0; 8]);
        let (left, right) = (parent.kinds() & EACH << 1, parent.kinds() & EACH << 5);
        (pushes[1], costs[1]) = (u64::from(left >> 1).wrapping_neg(), weight(left));
        (pushes[5], costs[5]) = (u64::from(right), weight(right));

        // An array's `map` would not be inlined here, which slows the search.
        let top = |room: usize| &self.tops[room][parent.leaving(room)];
        let tops = [top(0), top(1), top(2), top(3)];
        let targets = tops.iter().fold(0, |all, top| all | top.targets);
        for choice in members(targets & rooms & ((stretch | mouths) * EACH)) {
            let (top, stop) = (tops[choice / 8 % ROOMS], choice % 8);
            let word = parent.0.wrapping_add(pushes[stop]) - top.leaves + (top.kind << stop);
            visit(Position(word), costs[stop] + top.detours[stop]);
        }
    }
}

/// What a step costs the one amphipod in these four bytes, or 0 if there is none.
#[inline]
fn weight(kinds: u32) -> u16 {
    let weights = const {
        WEIGHTS[0] as u64
            | (WEIGHTS[1] as u64) << 16
            | (WEIGHTS[2] as u64) << 32
            | (WEIGHTS[3] as u64) << 48
    };
    weights.unbounded_shr(kinds.trailing_zeros() / 8 * 16) as u16
}
