//! The [`bound`](super::bound) for the puzzle's shape: one position in each lane of a vector.
//!
//! Four rooms make only 32 steps, so all are tried, possible or not, without a branch. Each step's
//! table is small enough to look up within vector registers. Amphipods that block each other for
//! good are not sought out: they are rare, and the search soon runs out of moves.
//!
//! ```text
//! stop   0 1   2   3   4   5 6
//!       #. . _ . _ . _ . _ . .#
//! room       A   B   C   D
//! ```

use wide::u8x16;

use super::bound::{Bound, Sifted};
use super::game::Game;
use super::lanes::{Lanes, MAX_LANES, TABLE_ENTRIES, Table};
use super::state::{Layout, Puzzle, State, Stops, below};
use super::table::{self, Entry, SETS_PER_ENTRY};
use crate::{Control, Stopped};

const ROOMS: usize = 4;
const STOPS: usize = 7;
const SETS: usize = 1 << ROOMS;

/// A room has up to 20 reaches, so a [`Table`] holds this many numbers yet to leave.
pub(super) const MAX_DEPTH: usize = TABLE_ENTRIES / 20;

/// A step is a word of `stops << COST_BITS | cost`. Each part is cut down to fit, which leaves it a
/// lower bound, and the largest `stops` means never. Four costs add up to less than 2^15.
const COST_BITS: u32 = 13;

/// Repeats code for each of some numbers, so that each copy sees a constant.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] $body:block) => {
        $({ const $index: usize = $value; $body })*
    };
}

/// A constant table for [`Lanes::shuffle`].
macro_rules! nibbles {
    (|$index:ident| $entry:expr) => {
        &const {
            let (mut table, mut $index) = ([0; 16], 0);
            while $index < table.len() {
                table[$index] = $entry as u8;
                $index += 1;
            }
            table
        }
    };
}

/// The stops that must be free for an amphipod to leave when only room `shut` is not open.
/// One of that kind is in its own way.
const fn way(stop: usize, kind: usize, shut: usize) -> Stops {
    let own = 1 << stop;
    if kind == shut { own } else { (below(stop) ^ below(kind + 2)) & !own }
}

/// The reach of a room's door. Those in the ends count as pushed all the way back.
const fn reach(room: usize, occupied: usize) -> usize {
    let in_left = (occupied & 0b000_0011).count_ones() as usize;
    let in_right = (occupied & 0b110_0000).count_ones() as usize;
    let fence = occupied as Stops & 0b001_1100 | below(in_left) | !below(STOPS - in_right);
    let (left, right) = table::free_beside(fence, room + 2);
    table::reach(left, right, STOPS - room - 2)
}

/// The largest high byte of a step that is possible when others take so many stops.
const fn limit(taken: usize) -> usize {
    let stops = STOPS.saturating_sub(if taken == 0 { 1 } else { taken });
    ((stops + 1) << (COST_BITS - 8)) - 1
}

pub(super) struct Dense<V> {
    lanes: V,
    /// By room and set of other open rooms: the low and the high byte of each step, by number yet
    /// to leave from 1 and then by reach.
    steps: Box<[[Table; 2 * SETS_PER_ENTRY]; ROOMS]>,
    /// By room and set of other open rooms: its share of the residue, by number yet to leave.
    residues: [[[u8; 16]; SETS_PER_ENTRY]; ROOMS],
}

impl<V: Lanes> Bound<Puzzle> for Dense<V> {
    type Lanes = V;
    const CHEAP: bool = true;

    #[inline(always)]
    fn new(game: &Game<Puzzle>, lanes: V, _: &Control<'_>) -> Result<Self, Stopped> {
        let mut dense = Self { lanes, steps: bytemuck::zeroed_box(), residues: [[[0; _]; _]; _] };
        let mut entries = Vec::with_capacity(TABLE_ENTRIES / MAX_DEPTH * (MAX_DEPTH + 1));
        unrolled!(ROOM in [0, 1, 2, 3] {
            entries.clear();
            table::append(game, ROOM, 0, &mut entries);
            transpose(&entries[table::reaches(Puzzle, ROOM)..], &mut dense.steps[ROOM]);
        });
        for (room, residues) in dense.residues.iter_mut().enumerate() {
            for leaving in 1..=game.start.leaving(room) {
                let home = table::index(1 << game.leaver(room, leaving).kind, room);
                for (others, residue) in residues.iter_mut().enumerate() {
                    residue[leaving] = residue[leaving - 1] + u8::from(others & home != home);
                }
            }
        }
        Ok(dense)
    }

    fn lanes(&self) -> V {
        self.lanes
    }

    fn bytes(&self) -> u64 {
        size_of_val(&*self.steps) as u64
    }

    #[inline(never)]
    fn sift(&self, states: &[State<Puzzle>; MAX_LANES], count: usize, sifted: &mut Sifted) {
        self.lanes.run(
            #[inline(always)]
            || {
                for first in (0..count).step_by(V::LANES) {
                    self.store(self.least(&states[first..first + V::LANES]), first, sifted);
                }
            },
        );
        sifted.live &= u64::MAX >> (MAX_LANES - count);
    }
}

/// Turns entries that each hold all sets into tables that each hold all entries.
#[inline(always)]
fn transpose(entries: &[Entry], tables: &mut [Table; 16]) {
    for (row, entries) in entries.chunks(16).enumerate() {
        let mut square = [u8x16::splat(0); 16];
        for (bytes, entry) in square.iter_mut().zip(entries) {
            *bytes = entry.packed(COST_BITS);
        }
        // Each perfect shuffle rotates the 8 bits that place a byte. Four swap row and column.
        for _ in 0..4 {
            let before = square;
            for at in 0..8 {
                square[2 * at] = u8x16::interleave_low(before[at], before[at + 8]);
                square[2 * at + 1] = u8x16::interleave_high(before[at], before[at + 8]);
            }
        }
        for (table, bytes) in tables.iter_mut().zip(square) {
            table.0[row] = bytes.to_array();
        }
    }
}

impl<V: Lanes> Dense<V> {
    /// The bound of each position, as [`Lanes::words`]. A dead one has its top bit set.
    #[inline(always)]
    fn least(&self, states: &[State<Puzzle>]) -> [V::Vector; 2] {
        let v = self.lanes;
        let bytes = State::planes(v, states);
        let (mut leaving, mut rows) = ([v.splat(0); ROOMS], [v.splat(0); ROOMS]);
        unrolled!(ROOM in [0, 1, 2, 3] {
            leaving[ROOM] = bytes.leaving(v, ROOM);
            // An open room gets a negative index, so its step is free wherever it comes in an order.
            let row = nibbles!(|count| count.wrapping_sub(1).wrapping_mul(reach(ROOM, 0) + 1));
            rows[ROOM] = v.shuffle(row, leaving[ROOM]);
        });
        let mut waiting = [bytes.occupied(); ROOMS];
        // The middle empties before the ends. Its three stops may have to go in any order that
        // starts at 3, or in a row from either side.
        unrolled!(STOP in [2, 4, 3, 2, 4, 2, 1, 5, 0, 6] {
            let kind = bytes.kind(v, STOP);
            unrolled!(SHUT in [0, 1, 2, 3] {
                let way = v.shuffle(nibbles!(|kind| way(STOP, kind % ROOMS, SHUT)), kind);
                let leaves = self.none(waiting[SHUT], way);
                let stays = v.xor(v.and(leaves, v.splat(1 << STOP)), v.splat(!0));
                waiting[SHUT] = v.and(waiting[SHUT], stays);
            });
        });

        let mut least = [[v.splat(!0); 2]; SETS];
        least[0] = [v.splat(0); 2];
        unrolled!(OPEN in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
            let (occupied, limit) = self.hallway(OPEN, &waiting, &leaving);
            unrolled!(ROOM in [0, 1, 2, 3] {
                if OPEN >> ROOM & 1 == 0 {
                    let index = v.add(rows[ROOM], self.reach(ROOM, occupied));
                    let costs = self.step(ROOM, OPEN, index, limit);
                    for (half, cost) in costs.into_iter().enumerate() {
                        let total = v.saturating_add_words(least[OPEN][half], cost);
                        least[OPEN | 1 << ROOM][half] = v.min_words(least[OPEN | 1 << ROOM][half], total);
                    }
                }
            });
        });
        least[SETS - 1]
    }

    /// Puts one vector's bounds back in the order of their lanes, from lane `first`.
    #[inline(always)]
    fn store(&self, least: [V::Vector; 2], first: usize, sifted: &mut Sifted) {
        let all = u64::MAX >> (MAX_LANES - V::LANES);
        sifted.live |= (self.lanes.top_bits(least) ^ all) << first;
        let eights: &[[u16; 8]] = bytemuck::cast_slice(&least);
        for (at, eight) in sifted.least[first..first + V::LANES].chunks_exact_mut(8).enumerate() {
            eight.copy_from_slice(&eights[at % 2 * V::LANES / 16 + at / 2]);
        }
    }

    /// All ones where none of these stops is occupied.
    #[inline(always)]
    fn none(&self, occupied: V::Vector, stops: V::Vector) -> V::Vector {
        self.lanes.equal(self.lanes.and(occupied, stops), self.lanes.splat(0))
    }

    /// The occupied stops below 4, and those from 4 up.
    #[inline(always)]
    fn halves(&self, occupied: V::Vector) -> (V::Vector, V::Vector) {
        let v = self.lanes;
        (v.and(occupied, v.splat(15)), v.and(v.shift_words_right(occupied, 4), v.splat(15)))
    }

    /// Who stays in the hallway with these rooms open, and the [`limit`] that they and the residue set.
    #[inline(always)]
    fn hallway(
        &self,
        open: usize,
        waiting: &[V::Vector; ROOMS],
        leaving: &[V::Vector; ROOMS],
    ) -> (V::Vector, V::Vector) {
        let v = self.lanes;
        let (mut occupied, mut taken) = (v.splat(0), v.splat(0));
        unrolled!(ROOM in [0, 1, 2, 3] {
            if open >> ROOM & 1 == 0 {
                occupied = v.or(occupied, waiting[ROOM]);
            } else {
                let residues = &self.residues[ROOM][table::index(open, ROOM)];
                taken = v.add(taken, v.shuffle(residues, leaving[ROOM]));
            }
        });
        let (low, high) = self.halves(occupied);
        let count = nibbles!(|stops| stops.count_ones());
        taken = v.add(taken, v.add(v.shuffle(count, low), v.shuffle(count, high)));
        (occupied, v.shuffle(nibbles!(|taken| limit(taken)), v.min(taken, v.splat(15))))
    }

    /// The [`reach`] of a room. The half of the hallway with the door gives one part, and the other
    /// half adds to it if the way there is free.
    #[inline(always)]
    fn reach(&self, room: usize, occupied: V::Vector) -> V::Vector {
        let v = self.lanes;
        let (low, high) = self.halves(occupied);
        let (mut near, mut far) = (v.splat(0), v.splat(0));
        unrolled!(ROOM in [0, 1, 2] {
            if room == ROOM {
                near = v.shuffle(nibbles!(|low| reach(ROOM, 0x70 | low)), low);
                far = v.shuffle(nibbles!(|high| reach(ROOM, high << 4) - reach(ROOM, 0x70)), high);
            }
        });
        if room == 3 {
            near = v.shuffle(nibbles!(|high| reach(3, high << 4 | 15)), high);
            far = v.shuffle(nibbles!(|low| reach(3, low) - reach(3, 15)), low);
        }
        let between = below(Puzzle.door(room)) ^ below(4);
        v.add(near, v.and(far, self.none(occupied, v.splat(between as u8))))
    }

    /// The cost of a step, with the high byte all ones where it is impossible.
    #[inline(always)]
    fn step(&self, room: usize, open: usize, index: V::Vector, limit: V::Vector) -> [V::Vector; 2] {
        let v = self.lanes;
        let tables = &self.steps[room][2 * table::index(open, room)..];
        let (low, high) = (v.look_up(&tables[0], index), v.look_up(&tables[1], index));
        let impossible = v.xor(v.equal(v.min(high, limit), high), v.splat(!0));
        v.words(low, v.or(v.and(high, v.splat(below(COST_BITS as usize - 8) as u8)), impossible))
    }
}
