//! The bound for the puzzle's shape, with one position in each byte lane of a vector.
//! [`table`] explains the bound.
//!
//! Four rooms make only 32 openings, so all are tried, possible or not, without a branch. Each
//! opening's table is small enough to look up within vector registers. Amphipods that block each
//! other for good are not sought out: they are rare, and the search soon runs out of moves.
//!
//! ```text
//! stop   0 1   2   3   4   5 6
//!       #. . _ . _ . _ . _ . .#
//! room       A   B   C   D
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i32x8, u8x16};

use crate::amphipod::search::game::Game;
use crate::amphipod::search::state::{Layout, Planes, Puzzle, State, Stops, below};
use crate::amphipod::search::table::{self, Entry, NEVER, SETS_PER_ENTRY};
use crate::simd::{Table, look_up_16, zip_groups};

const ROOMS: usize = 4;
const STOPS: usize = 7;
const SETS: usize = 1 << ROOMS;

/// The most byte lanes in any vector.
pub(crate) const MAX_LANES: usize = 64;
/// A room has up to 20 reaches, so a [`Table`] holds this many numbers yet to leave.
pub(super) const MAX_DEPTH: usize = Table::ENTRIES / 20;

/// An opening is a word of `stops << COST_BITS | cost`. Each part is cut down to fit, which leaves
/// it a lower bound, and the largest `stops` means never. Four costs add up to less than 2^15.
const COST_BITS: u32 = 13;

/// Turns to leave the hallway, which are enough for all who can ever leave.
///
/// An amphipod waits only for those between it and its door. Among the middle stops that makes
/// four orders, and the first six turns hold each of them. Then each end empties from its mouth.
///
/// ```text
/// turns   2 4 3 2 4 2   1 5 0 6
///         2   3   4               all go left
///           4 3 2                 all go right
///             3 2 4               2 passes 3, and then 4 passes both stops
///             3   4 2             4 passes 3, and then 2 passes both stops
/// ```
const TURNS: [usize; 10] = [2, 4, 3, 2, 4, 2, 1, 5, 0, 6];

/// A function of a number below 16, for [`look_up_16`].
type Nibbles = [u8; 16];

/// The functions that are the same for every burrow.
struct Functions {
    /// By stop and by the one room that is not open, and then by kind: the stops that must be free
    /// for it to go home. One whose room is that room is in its own way.
    way: [[Nibbles; ROOMS]; STOPS],
    /// By room, and then by number yet to leave: where those entries start in its tables. An open
    /// room gets a negative index, so its opening is free wherever it comes in an order.
    row: [Nibbles; ROOMS],
    /// By room, and then by the fence in the half of the hallway with its door: its reach, if the
    /// other half is full. The halves are stops 0 to 3, and 4 to 6.
    near: [Nibbles; ROOMS],
    /// Likewise by the fence in the other half: what that adds, if the way there is free.
    far: [Nibbles; ROOMS],
    /// By the number of stops that others take: the largest high byte of a possible opening.
    limit: Nibbles,
}

const FUNCTIONS: Functions = {
    let mut all: Functions = Functions {
        way: [[[0; _]; _]; _],
        row: [[0; _]; _],
        near: [[0; _]; _],
        far: [[0; _]; _],
        limit: [0; _],
    };
    let mut case = 0;
    while case < STOPS * ROOMS * 16 {
        let (stop, room, n) = (case / 16 / ROOMS, case / 16 % ROOMS, case % 16);
        let way = (below(stop) ^ below(n % ROOMS + 2)) & !(1 << stop);
        all.way[stop][room][n] = if n == room { 1 << stop } else { way as u8 };
        all.row[room][n] = n.wrapping_sub(1).wrapping_mul(reach(room, 0) + 1) as u8;
        let (near, far, full) = if room == 3 { (n << 4, n, 0x0f) } else { (n, n << 4, 0x70) };
        all.near[room][n] = reach(room, near | full) as u8;
        all.far[room][n] = (reach(room, far) - reach(room, full)) as u8;
        let spare = STOPS.saturating_sub(if n == 0 { 1 } else { n });
        all.limit[n] = (((spare + 1) << (COST_BITS - 8)) - 1) as u8;
        case += 1;
    }
    all
};

/// The reach of a room's door. Those in the ends count as pushed all the way back.
const fn reach(room: usize, occupied: usize) -> usize {
    let in_left = (occupied & 0b000_0011).count_ones() as usize;
    let in_right = (occupied & 0b110_0000).count_ones() as usize;
    let fence = occupied as Stops & 0b001_1100 | below(in_left) | !below(STOPS - in_right);
    let (left, right) = table::free_beside(fence, room + 2);
    table::reach(left, right, STOPS - room - 2)
}

/// The bounds of some positions.
pub(crate) struct Bounds {
    /// A bit for each that is not dead.
    pub(crate) live: u64,
    pub(crate) least: [u16; MAX_LANES],
}

pub(crate) struct Bound {
    /// By room and set of other open rooms: the low and the high byte of each opening, by number
    /// yet to leave from 1 and then by reach.
    openings: [[Table; 2 * SETS_PER_ENTRY]; ROOMS],
    /// By room and set of other open rooms: its share of the residue, by number yet to leave.
    residues: [[Nibbles; SETS_PER_ENTRY]; ROOMS],
}

impl Bound {
    #[inline(always)]
    pub(crate) fn new(simd: impl Simd, game: &Game<Puzzle>) -> Self {
        let mut bound = Self { openings: bytemuck::Zeroable::zeroed(), residues: [[[0; _]; _]; _] };
        let mut entries = Vec::with_capacity(Table::ENTRIES / MAX_DEPTH * (MAX_DEPTH + 1));
        for room in 0..ROOMS {
            entries.clear();
            table::append(simd, game, room, 0, &mut entries);
            transpose(simd, &entries[table::reaches(Puzzle, room)..], &mut bound.openings[room]);
            for leaving in 1..=game.start.leaving(room) {
                let home = table::index(1 << game.leaver(room, leaving).kind, room);
                for (others, residue) in bound.residues[room].iter_mut().enumerate() {
                    residue[leaving] = residue[leaving - 1] + u8::from(others & home != home);
                }
            }
        }
        bound
    }

    /// The bounds of the first `count` positions, of which there is at least one.
    #[inline(never)]
    pub(crate) fn of<S: Simd>(
        &self,
        simd: S,
        states: &[State<Puzzle>; MAX_LANES],
        count: usize,
    ) -> Bounds {
        let mut bounds = Bounds { live: 0, least: [0; _] };
        simd.vectorize(
            #[inline(always)]
            || {
                for first in (0..count).step_by(S::u8s::LEN) {
                    let planes = Planes::new(simd, &states[first..first + S::u8s::LEN]);
                    store::<S>(self.least(simd, &planes), first, &mut bounds);
                }
            },
        );
        bounds.live &= u64::MAX >> (MAX_LANES - count);
        bounds
    }

    /// The bound of each position, in the order of [`zip_groups`]. A dead one has its top bit set.
    #[inline(always)]
    fn least<S: Simd>(&self, simd: S, planes: &Planes<S>) -> [S::u16s; 2] {
        let waiting = waiting(planes);
        let (mut leaving, mut rows) = (waiting, waiting);
        for room in 0..ROOMS {
            leaving[room] = planes.leaving(room);
            rows[room] = look_up_16::<S>(&FUNCTIONS.row[room], leaving[room]);
        }
        // The least cost of opening each set of rooms. A set comes after all of its subsets.
        let mut least = [[S::u16s::splat(simd, !0); 2]; SETS];
        least[0] = [S::u16s::splat(simd, 0); 2];
        for open in 0..SETS - 1 {
            let (fence, limit) = self.hallway(simd, open, &waiting, &leaving);
            for room in 0..ROOMS {
                if open >> room & 1 == 0 {
                    let index = rows[room] + reaches::<S>(room, fence);
                    let costs = self.opening::<S>(room, open, index, limit);
                    for (half, cost) in costs.into_iter().enumerate() {
                        let total = least[open][half].saturating_add(cost);
                        let known = &mut least[open | 1 << room][half];
                        *known = known.min(total);
                    }
                }
            }
        }
        least[SETS - 1]
    }

    /// The fence with these rooms open, and the limit that it and the residue set.
    #[inline(always)]
    fn hallway<S: Simd>(
        &self,
        simd: S,
        open: usize,
        waiting: &[S::u8s; ROOMS],
        leaving: &[S::u8s; ROOMS],
    ) -> (S::u8s, S::u8s) {
        let (mut fence, mut taken) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 0));
        for room in 0..ROOMS {
            if open >> room & 1 == 0 {
                fence |= waiting[room];
            } else {
                taken +=
                    look_up_16::<S>(&self.residues[room][table::index(open, room)], leaving[room]);
            }
        }
        (fence, look_up_16::<S>(&FUNCTIONS.limit, (taken + fence.count_ones()).min(15)))
    }

    /// The cost of an opening, with the high byte all ones where it is impossible.
    #[inline(always)]
    fn opening<S: Simd>(
        &self,
        room: usize,
        open: usize,
        index: S::u8s,
        limit: S::u8s,
    ) -> [S::u16s; 2] {
        let tables = &self.openings[room][2 * table::index(open, room)..];
        let (low, high) = (tables[0].look_up::<S>(index), tables[1].look_up::<S>(index));
        let cost = high & below(COST_BITS as usize - 8) as u8;
        let high = high.simd_le(limit).select(cost, S::u8s::splat(index.token(), !0));
        let [first, second] = if cfg!(target_endian = "little") {
            zip_groups(low, high)
        } else {
            zip_groups(high, low)
        };
        [S::u16s::from_bytes(first), S::u16s::from_bytes(second)]
    }
}

/// For each room, who in the hallway cannot leave until it is open: its own kind, and all whom
/// they block.
#[inline(always)]
fn waiting<S: Simd>(planes: &Planes<S>) -> [S::u8s; ROOMS] {
    let mut waiting = [planes.occupied(); ROOMS];
    for stop in TURNS {
        let kind = planes.kind(stop);
        for (waiting, ways) in waiting.iter_mut().zip(&FUNCTIONS.way[stop]) {
            let leaves = (*waiting & look_up_16::<S>(ways, kind)).simd_eq(0);
            *waiting = leaves.select(*waiting & !(1u8 << stop), *waiting);
        }
    }
    waiting
}

/// The [`reach`] of a room in each lane.
#[inline(always)]
fn reaches<S: Simd>(room: usize, fence: S::u8s) -> S::u8s {
    let (low, high) = (fence & 15, fence >> 4);
    let (near, far) = if room == 3 { (high, low) } else { (low, high) };
    let sees_far_half = (fence & (below(Puzzle.door(room)) ^ below(4)) as u8).simd_eq(0);
    let far = look_up_16::<S>(&FUNCTIONS.far[room], far);
    look_up_16::<S>(&FUNCTIONS.near[room], near)
        + sees_far_half.select(far, S::u8s::splat(fence.token(), 0))
}

/// Puts one vector's bounds back in the order of their lanes, from lane `first`.
#[inline(always)]
fn store<S: Simd>(least: [S::u16s; 2], first: usize, bounds: &mut Bounds) {
    let all = &mut bounds.least[first..first + S::u8s::LEN];
    for (at, eight) in all.chunks_exact_mut(8).enumerate() {
        eight.copy_from_slice(&least[at % 2].as_slice()[at / 2 * 8..][..8]);
    }
    for (half, words) in all.chunks_exact(S::u16s::LEN).enumerate() {
        let live = S::u16s::from_slice(least[0].token(), words).simd_lt(1 << 15);
        bounds.live |= live.to_bitmask() << (first + half * S::u16s::LEN);
    }
}

/// Each set's `stops << COST_BITS | cost`, low byte first.
#[inline(always)]
fn packed<S: Simd>(simd: S, entry: &Entry) -> u8x16<S> {
    let most_stops = i32::from(u16::MAX >> COST_BITS);
    let stops = i32x8::load_array_ref(simd, &entry.stops);
    let stops =
        stops.simd_lt(NEVER).select(stops.min(most_stops - 1), i32x8::splat(simd, most_stops));
    let costs = i32x8::load_array_ref(simd, &entry.costs).min((1 << COST_BITS) - 1);
    let (low, high) = (stops << COST_BITS | costs).split();
    let words: i16x8<S> = low.narrow(high);
    (if cfg!(target_endian = "little") { words } else { words.swap_bytes() }).to_bytes()
}

/// Turns entries that each hold all sets into tables that each hold all entries.
#[inline(always)]
fn transpose<S: Simd>(simd: S, entries: &[Entry], tables: &mut [Table; 16]) {
    for (row, entries) in entries.chunks(16).enumerate() {
        let mut square = [u8x16::splat(simd, 0); 16];
        for (bytes, entry) in square.iter_mut().zip(entries) {
            *bytes = packed(simd, entry);
        }
        // Each perfect shuffle rotates the 8 bits that place a byte. Four swap row and column.
        for _ in 0..4 {
            let before = square;
            for at in 0..8 {
                (square[2 * at], square[2 * at + 1]) = before[at].interleave(before[at + 8]);
            }
        }
        for (table, bytes) in tables.iter_mut().zip(square) {
            table.0[row] = bytes.to_array();
        }
    }
}
