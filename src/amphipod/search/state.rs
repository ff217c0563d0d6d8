//! Packs a position of any shape into one word, and alone knows the layout.
//!
//! Stops are numbered from the left.
//! A room is told by one number: how many amphipods have yet to leave it. The start says who they
//! are. At 0 the room is *open*, and those that enter it are forgotten. So the goal is the word 0.
//!
//! ```text
//! bits   127 ................ 56   55 ......... 32   31 ................. 0
//!        kind at each stop         stops occupied    yet to leave each room
//!        24 x 3 bits               24 bits           8 x 4 bits
//! ```

use crate::amphipod::Burrow;

/// A set of stops, one bit each.
pub(super) type Stops = u32;
/// A set of rooms, or of the kinds that live in them, one bit each.
pub(super) type Rooms = usize;

/// Four bits count to [`Burrow::MAX_DEPTH`].
const COUNT_BITS: usize = 4;
const KIND_BITS: usize = Burrow::MAX_ROOMS.ilog2() as usize;
const OCCUPIED: usize = COUNT_BITS * Burrow::MAX_ROOMS;
const KINDS: usize = OCCUPIED + Burrow::MAX_STOPS;

/// The stops to the left of this one.
#[inline]
pub(super) const fn below(stop: usize) -> Stops {
    (1 << stop) - 1
}

/// The members of a set of bits, lowest first.
#[inline(always)]
pub(super) fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// A hash whose high bits are well mixed.
#[inline]
pub(super) fn hash(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A position. An empty stop has kind 0, so equal positions are equal words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State(u128);

impl State {
    /// The goal: every room open, and the hallway empty.
    pub(super) const SORTED: Self = Self(0);

    #[inline]
    pub(super) fn hash(self) -> u64 {
        let mixed = hash(self.0 as u64) ^ (self.0 >> 64) as u64;
        hash(mixed ^ mixed >> 32)
    }

    /// How many have yet to leave a room.
    #[inline]
    pub(super) fn leaving(self, room: usize) -> usize {
        (self.0 as u32 >> (COUNT_BITS * room)) as usize % (1 << COUNT_BITS)
    }

    /// Sets the count of a room that has none.
    #[inline]
    pub(super) fn with_leaving(self, room: usize, count: usize) -> Self {
        Self(self.0 | u128::from((count as u32) << (COUNT_BITS * room)))
    }

    /// Takes the top amphipod out of a room that is not open.
    #[inline]
    pub(super) fn popped(self, room: usize) -> Self {
        Self(self.0 - u128::from(1u32 << (COUNT_BITS * room)))
    }

    /// The open rooms, and all that the burrow does not have.
    #[inline]
    pub(super) fn open(self) -> Rooms {
        // Each count is folded into its lowest bit, and those bits are then drawn together.
        let mut bits = self.0 as u32 | self.0 as u32 >> 2;
        bits = !(bits | bits >> 1) & 0x1111_1111;
        bits = (bits | bits >> 3) & 0x0303_0303;
        bits = (bits | bits >> 6) & 0x000f_000f;
        usize::from((bits | bits >> 12) as u8)
    }

    #[inline]
    pub(super) fn occupied(self) -> Stops {
        (self.0 >> OCCUPIED) as Stops & below(Burrow::MAX_STOPS)
    }

    #[inline]
    pub(super) fn kind(self, stop: usize) -> usize {
        (self.0 >> (KINDS + KIND_BITS * stop)) as usize % Burrow::MAX_ROOMS
    }

    /// Puts an amphipod at an empty stop.
    #[inline]
    pub(super) fn with(self, stop: usize, kind: usize) -> Self {
        let occupied = u128::from(1u64 << (OCCUPIED + stop));
        Self(self.0 | occupied | (kind as u128) << (KINDS + KIND_BITS * stop))
    }

    #[inline]
    pub(super) fn without(self, stop: usize) -> Self {
        Self(self.0 & !Self::SORTED.with(stop, Burrow::MAX_ROOMS - 1).0)
    }
}
