//! The bound for the puzzle's shape, with one position in each byte lane of a vector.
//! [`table`] explains the bound.
//!
//! Four rooms make only 32 openings, so all are tried, possible or not, without a branch. Each
//! opening's table is small enough to look up within vector registers.
//!
//! ```text
//! stop   0 1   2   3   4   5 6
//!       #. . _ . _ . _ . _ . .#
//! room       A   B   C   D
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::position::{MAX_DEPTH, Position, ROOMS, STOPS, door};
use crate::amphipod::search::game::Game;
use crate::amphipod::search::state::{Stops, below};
use crate::amphipod::search::table::{self, Lane, SETS_PER_ENTRY};
use crate::simd::{Table, gather, look_up_16, transpose_groups, zip_groups};

const SETS: usize = 1 << ROOMS;

/// The most byte lanes in any vector.
pub(crate) const MAX_LANES: usize = 64;
/// The most reaches that a room has.
const REACHES: usize = 20;
const _: () = assert!(MAX_DEPTH * REACHES <= Table::ENTRIES);

/// An opening is a word of `stops << COST_BITS | cost`. Each part is cut down to fit, which leaves
/// it a lower bound, and the largest `stops` means never. Four costs add up to less than 2^15.
const COST_BITS: u32 = 13;

/// The middle stops, in an order that follows every chain of amphipods who wait for each other.
/// Any other chain of the three has two that block each other for good.
///
/// ```text
/// order   3 2 4 3 2 4
///           2   3   4     all go left, so 3 waits for 2, and 4 for 3
///             4 3 2       all go right
///         3 2 4           2 passes 3, and 4 passes both
///         3   4   2       4 passes 3, and 2 passes both
/// ```
const CHAINS: [usize; 6] = [3, 2, 4, 3, 2, 4];

/// A function of a number below 16, for [`look_up_16`].
type Nibbles = [u8; 16];

/// The functions that are the same for every burrow.
struct Functions {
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
    let mut all: Functions =
        Functions { row: [[0; _]; _], near: [[0; _]; _], far: [[0; _]; _], limit: [0; _] };
    let mut case = 0;
    while case < ROOMS * 16 {
        let (room, n) = (case / 16, case % 16);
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
    let (left, right) = table::free_beside(fence, door(room));
    table::reach(left, right, STOPS - door(room))
}

/// The bounds of some positions.
pub(crate) struct Bounds {
    /// A bit for each that is not dead.
    pub(crate) live: u64,
    pub(crate) least: [u16; MAX_LANES],
}

#[derive(bytemuck::Zeroable)]
pub(crate) struct Bound {
    /// By room and set of other open rooms: the low and the high byte of each opening, by number
    /// yet to leave from 1 and then by reach.
    openings: [[Table; 2 * SETS_PER_ENTRY]; ROOMS],
    /// By room and set of other open rooms: its share of the residue, by number yet to leave.
    residues: [[Nibbles; SETS_PER_ENTRY]; ROOMS],
}

impl Bound {
    /// Fills a bound that is all zeros. Returning a new one would copy it, and touch more pages.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(&mut self, simd: S, game: &Game) {
        // Those with none to leave, and then as many as a table has room for. The spare ones stay 0.
        let mut entries = [[0; _]; REACHES + size_of::<Table>()];
        for room in 0..ROOMS {
            let (reaches, leavers) = (table::reaches(game, room), game.start.leaving(room));
            table::fill::<S, u16x16<S>>(simd, game, room, 0, &mut entries[REACHES - reaches..]);
            transpose(simd, &entries[REACHES..], reaches * leavers, &mut self.openings[room]);
            for leaving in 1..=leavers {
                let home = table::index(1 << game.leaver(room, leaving).kind, room);
                for (others, residue) in self.residues[room].iter_mut().enumerate() {
                    residue[leaving] = residue[leaving - 1] + u8::from(others & home != home);
                }
            }
        }
    }

    /// The bounds of the first `count` positions.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(
        &self,
        simd: S,
        positions: &[Position; MAX_LANES],
        count: usize,
    ) -> Bounds {
        let mut bounds = Bounds { live: 0, least: [0; _] };
        for first in (0..count).step_by(S::u8s::LEN) {
            let (kinds, leaving) = Position::planes(simd, &positions[first..first + S::u8s::LEN]);
            for (half, least) in self.least(simd, kinds, leaving).into_iter().enumerate() {
                let first = first + half * S::u16s::LEN;
                least.store_slice(&mut bounds.least[first..first + S::u16s::LEN]);
                bounds.live |= least.simd_lt(1 << 15).to_bitmask() << first;
            }
        }
        bounds.live &= u64::MAX.unbounded_shr((MAX_LANES - count) as u32);
        bounds
    }

    /// The bound of each position, in the order of [`zip_groups`]. A dead one has its top bit set.
    #[inline(always)]
    fn least<S: Simd>(
        &self,
        simd: S,
        kinds: [S::u8s; ROOMS],
        leaving: [S::u8s; ROOMS],
    ) -> [S::u16s; 2] {
        let (waiting, stuck) = waiting::<S>(kinds);
        let mut rows = leaving;
        for room in 0..ROOMS {
            rows[room] = look_up_16::<S>(&FUNCTIONS.row[room], leaving[room]);
        }
        // The least cost of opening each set of rooms. A set comes after all of its subsets.
        let mut least = [[S::u16s::splat(simd, !0); 2]; SETS];
        let [first, second] = zip_groups(stuck, stuck);
        least[0] = [S::u16s::from_bytes(first), S::u16s::from_bytes(second)];
        for open in 0..SETS - 1 {
            let (fence, limit) = self.hallway(simd, open, &waiting, &leaving);
            let so_far = least[open];
            each_room(
                #[inline(always)]
                |room| {
                    if open >> room & 1 == 0 {
                        let index = rows[room] + reaches::<S>(room, fence);
                        let costs = self.opening::<S>(room, open, index, limit);
                        for (half, known) in least[open | 1 << room].iter_mut().enumerate() {
                            *known = known.min(so_far[half].saturating_add(costs[half]));
                        }
                    }
                },
            );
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

/// Visits each room as a constant. The compiler leaves a loop this long rolled, and many of its
/// instructions then only work out what depends on the room.
#[inline(always)]
fn each_room(mut visit: impl FnMut(usize)) {
    visit(0);
    visit(1);
    visit(2);
    visit(3);
}

/// For each room, who in the hallway cannot leave until it is open: its own kind, and all whom
/// they block. Also all ones for each position where two block each other for good.
#[inline(always)]
fn waiting<S: Simd>(kinds: [S::u8s; ROOMS]) -> ([S::u8s; ROOMS], S::u8s) {
    let [a, b, c, d] = kinds;
    let occupied = a | b | c | d;
    // For each middle stop, those who must pass it, given who lives to its left.
    let mut passing = [occupied; STOPS];
    for (stop, live_left) in [(2, a), (3, a | b), (4, a | b | c)] {
        passing[stop] =
            live_left & !below(stop + 1) as u8 | (occupied ^ live_left) & below(stop) as u8;
    }
    let (mut stuck, all_ones) = (S::u8s::splat(a.token(), 0), S::u8s::splat(a.token(), !0));
    for (one, other) in [(2, 3), (2, 4), (3, 4)] {
        let is_mutual = has::<S>(passing[one], other) & has::<S>(passing[other], one);
        stuck = is_mutual.select(all_ones, stuck);
    }
    let mut waiting = kinds;
    for waiting in &mut waiting {
        for stop in CHAINS {
            *waiting = has::<S>(*waiting, stop).select(*waiting | passing[stop], *waiting);
        }
        for (mouth, behind) in [(1, 0), (5, 6)] {
            let both = *waiting | occupied & (1u8 << behind);
            *waiting = has::<S>(*waiting, mouth).select(both, *waiting);
        }
    }
    (waiting, stuck)
}

#[inline(always)]
fn has<S: Simd>(stops: S::u8s, stop: usize) -> S::mask8s {
    (stops & (1u8 << stop)).simd_eq(1u8 << stop)
}

/// The [`reach`] of a room in each lane.
#[inline(always)]
fn reaches<S: Simd>(room: usize, fence: S::u8s) -> S::u8s {
    let (low, high) = (fence & 15, fence >> 4);
    let (near, far) = if room == 3 { (high, low) } else { (low, high) };
    let sees_far_half = (fence & (below(door(room)) ^ below(4)) as u8).simd_eq(0);
    let far = look_up_16::<S>(&FUNCTIONS.far[room], far);
    look_up_16::<S>(&FUNCTIONS.near[room], near)
        + sees_far_half.select(far, S::u8s::splat(fence.token(), 0))
}

/// Turns the first `len` entries, which each hold all sets, into tables that each hold all entries.
/// Each group of a vector works on a square of 16 entries, which becomes a row of every table.
#[inline(always)]
fn transpose<S: Simd>(simd: S, entries: &[[u16; 16]], len: usize, tables: &mut [Table; 16]) {
    let halves: &[[[u8; 16]; 2]] = bytemuck::cast_slice(&entries[..size_of::<Table>()]);
    let most_stops = u16::MAX >> COST_BITS;
    for first in (0..len.min(Table::ENTRIES)).step_by(S::u8s::LEN) {
        let mut square = [S::u8s::splat(simd, 0); 16];
        for (at, bytes) in square.iter_mut().enumerate() {
            let costs =
                S::u16s::from_bytes(gather(simd, |group| &halves[first + 16 * group + at][0]));
            let stops =
                S::u16s::from_bytes(gather(simd, |group| &halves[first + 16 * group + at][1]));
            let is_possible = stops.simd_lt(u16::NEVER as u16);
            let stops =
                is_possible.select(stops.min(most_stops - 1), S::u16s::splat(simd, most_stops));
            let words = stops << COST_BITS | costs.min((1 << COST_BITS) - 1);
            *bytes =
                if cfg!(target_endian = "little") { words } else { words.swap_bytes() }.to_bytes();
        }
        for (table, bytes) in tables.iter_mut().zip(transpose_groups(square)) {
            bytes.store_slice(&mut table.0.as_flattened_mut()[first..first + S::u8s::LEN]);
        }
    }
}
