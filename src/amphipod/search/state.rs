//! Packs a position into one word, and alone knows the layout.
//!
//! Stops are numbered from the left.
//! A room is told by one number: how many amphipods have yet to leave it. The start says who they
//! are. At 0 the room is *open*, and those that enter it are forgotten. So the goal is the word 0.
//!
//! ```text
//!            kind at each stop   stops occupied   yet to leave each room
//! Puzzle     7 x 2 bits          7 bits of 8      4 x 4 bits               in a u64
//! General    24 x 3 bits         24 bits          8 x 4 bits               in a u128
//! ```

use std::ops::{Add, BitAnd, BitOr, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::amphipod::Burrow;

/// A set of stops, one bit each.
pub(super) type Stops = u32;
/// A set of rooms, or of the kinds that live in them, one bit each.
pub(super) type Rooms = usize;

/// Four bits count to [`Burrow::MAX_DEPTH`].
const COUNT_BITS: usize = 4;

/// An unsigned integer that holds a state.
pub(super) trait Word:
    Copy
    + Eq
    + Send
    + Sync
    + From<u32>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    fn low(self) -> u32;
    /// A hash whose high bits are well mixed.
    fn hash(self) -> u64;
}

impl Word for u64 {
    fn low(self) -> u32 {
        self as u32
    }

    fn hash(self) -> u64 {
        self.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl Word for u128 {
    fn low(self) -> u32 {
        self as u32
    }

    fn hash(self) -> u64 {
        let mixed = (self as u64).hash() ^ (self >> 64) as u64;
        (mixed ^ mixed >> 32).hash()
    }
}

/// The walls of a burrow, as the search sees them. The search is compiled once for each layout.
pub(super) trait Layout: Copy + Eq + Send + Sync {
    type Word: Word;
    const MAX_ROOMS: usize;
    const MAX_STOPS: usize;
    const KIND_BITS: usize = Self::MAX_ROOMS.ilog2() as usize;

    fn rooms(self) -> usize;
    fn stops(self) -> usize;
    /// The number of stops to the left of a room's door.
    fn door(self, room: usize) -> usize;

    fn all_rooms(self) -> Rooms {
        (1 << self.rooms()) - 1
    }

    /// The stops that a walk from `stop` to a room passes.
    #[inline(always)]
    fn way_home(self, stop: usize, room: usize) -> Stops {
        (below(stop) ^ below(self.door(room))) & !(1 << stop)
    }
}

/// The puzzle's hallway, over rooms no deeper than the unfolded ones. All its measures are constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Puzzle;

impl Layout for Puzzle {
    type Word = u64;
    const MAX_ROOMS: usize = 4;
    const MAX_STOPS: usize = 8;

    fn rooms(self) -> usize {
        4
    }

    fn stops(self) -> usize {
        7
    }

    fn door(self, room: usize) -> usize {
        room + 2
    }
}

/// Any hallway.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct General {
    rooms: u8,
    stops: u8,
    doors: [u8; Burrow::MAX_ROOMS],
}

impl General {
    pub(super) fn of(burrow: &Burrow) -> Self {
        let mut doors = [0; _];
        for (room, column) in burrow.doors().iter().enumerate() {
            doors[room] = (column - room) as u8;
        }
        let stops = burrow.hallway_len() - burrow.rooms();
        Self { rooms: burrow.rooms() as u8, stops: stops as u8, doors }
    }
}

impl Layout for General {
    type Word = u128;
    const MAX_ROOMS: usize = Burrow::MAX_ROOMS;
    const MAX_STOPS: usize = Burrow::MAX_STOPS;

    fn rooms(self) -> usize {
        usize::from(self.rooms).min(Self::MAX_ROOMS)
    }

    fn stops(self) -> usize {
        self.stops.into()
    }

    fn door(self, room: usize) -> usize {
        self.doors[room].into()
    }
}

/// The stops to the left of this one.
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

/// A position. An empty stop has kind 0, so equal positions are equal words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State<L: Layout>(L::Word);

/// The difference between two states.
#[derive(Clone, Copy)]
pub(super) struct Change<L: Layout>(L::Word);

impl<L: Layout> State<L> {
    const OCCUPIED: usize = COUNT_BITS * L::MAX_ROOMS;
    const KINDS: usize = Self::OCCUPIED + L::MAX_STOPS;

    /// The goal: every room open, and the hallway empty.
    pub(super) fn sorted() -> Self {
        Self(0.into())
    }

    pub(super) fn hash(self) -> u64 {
        self.0.hash()
    }

    /// How many have yet to leave a room.
    pub(super) fn leaving(self, room: usize) -> usize {
        (self.0.low() >> (COUNT_BITS * room)) as usize % (1 << COUNT_BITS)
    }

    /// Sets the count of a room that has none.
    pub(super) fn with_leaving(self, room: usize, count: usize) -> Self {
        Self(self.0 | ((count as u32) << (COUNT_BITS * room)).into())
    }

    /// Takes the top amphipod out of a room that is not open.
    pub(super) fn popped(self, room: usize) -> Self {
        Self(self.0 - (1 << (COUNT_BITS * room)).into())
    }

    #[inline(always)]
    pub(super) fn has_open_room(self, layout: L) -> bool {
        let lowest_bits = 0x1111_1111 >> (COUNT_BITS * (Burrow::MAX_ROOMS - layout.rooms()));
        let folded = self.0.low() | self.0.low() >> 2;
        !(folded | folded >> 1) & lowest_bits != 0
    }

    #[inline(always)]
    pub(super) fn open(self, layout: L) -> Rooms {
        (0..layout.rooms()).map(|room| Rooms::from(self.leaving(room) == 0) << room).sum()
    }

    pub(super) fn occupied(self) -> Stops {
        (self.0 >> Self::OCCUPIED).low() & below(L::MAX_STOPS)
    }

    pub(super) fn kind(self, stop: usize) -> usize {
        (self.0 >> (Self::KINDS + L::KIND_BITS * stop)).low() as usize % L::MAX_ROOMS
    }

    /// What [`popped`](Self::popped) and then [`with`](Self::with) add to any state.
    pub(super) fn parking(room: usize, stop: usize, kind: usize) -> Change<L> {
        Change(Self(Self::cell(stop, kind)).popped(room).0)
    }

    pub(super) fn changed(self, change: Change<L>) -> Self {
        Self(self.0 + change.0)
    }

    /// Puts an amphipod at an empty stop.
    pub(super) fn with(self, stop: usize, kind: usize) -> Self {
        Self(self.0 | Self::cell(stop, kind))
    }

    pub(super) fn without(self, stop: usize) -> Self {
        Self(self.0 & !Self::cell(stop, L::MAX_ROOMS - 1))
    }

    fn cell(stop: usize, kind: usize) -> L::Word {
        L::Word::from(1 << stop) << Self::OCCUPIED
            | L::Word::from(kind as u32) << (Self::KINDS + L::KIND_BITS * stop)
    }
}

/// Positions of the puzzle's shape, one in each lane: a vector for each byte of their words.
pub(super) struct Planes<S: Simd>([S::u8s; 5]);

impl<S: Simd> Planes<S> {
    /// Takes one position for each lane.
    #[inline(always)]
    pub(super) fn new(simd: S, states: &[State<Puzzle>]) -> Self {
        let mut planes = [S::u8s::splat(simd, 0); _];
        for (byte, plane) in planes.iter_mut().enumerate() {
            for lane in 0..S::u8s::LEN {
                plane[lane] = (states[lane].0 >> (8 * byte)) as u8;
            }
        }
        Self(planes)
    }

    #[inline(always)]
    pub(super) fn leaving(&self, room: usize) -> S::u8s {
        self.field(COUNT_BITS * room, COUNT_BITS)
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> S::u8s {
        self.0[State::<Puzzle>::OCCUPIED / 8]
    }

    #[inline(always)]
    pub(super) fn kind(&self, stop: usize) -> S::u8s {
        self.field(State::<Puzzle>::KINDS + Puzzle::KIND_BITS * stop, Puzzle::KIND_BITS)
    }

    /// No field crosses from one byte into the next.
    #[inline(always)]
    fn field(&self, first: usize, bits: usize) -> S::u8s {
        (S::u16s::from_bytes(self.0[first / 8]) >> (first as u32 % 8)).to_bytes()
            & below(bits) as u8
    }
}
