//! The [`bound`](super::bound) for the puzzle's hallway, without a branch.
//!
//! Four rooms make only 16 sets of open rooms. One vector of 16 bytes holds who stays in the
//! hallway for each set, and then all 32 steps are tried, possible or not.
//!
//! ```text
//! stop   0 1   2   3   4   5 6
//!       #. . _ . _ . _ . _ . .#
//! room       A   B   C   D
//! ```

use std::array;

use super::bound::{Bound, DEAD, residues};
use super::game::Game;
use super::state::{Puzzle, State, below};
use super::table::{self, LANES};
use crate::amphipod::Burrow;
use crate::{Control, Stopped};

const ROOMS: usize = 4;
const STOPS: usize = 7;
const SETS: usize = 1 << ROOMS;

/// One byte for each set of open rooms.
type BySet = [u8; SETS];

/// A stop past the hallway's end. It is always occupied, and in the way of all whose room is shut.
const SHUT: u8 = 1 << STOPS;

/// A step is `stops << STOPS_SHIFT | cost`. Adding the stops taken by others sets a bit of
/// [`OVERFULL`] once there are more than seven in all, and that makes any total dead.
const STOPS_SHIFT: u32 = 24;
const OVERFULL: u32 = 0b11000 << STOPS_SHIFT;
/// No room's detours reach this, with at most seven amphipods parked nine steps away at 1,000.
const COST_MASK: u32 = (1 << 20) - 1;

/// The steps of one room with one number yet to leave. A byte from [`REACHES`] plus a lane is
/// always in range, so there is nothing to check.
type Steps = [u32; 256 + LANES];

/// The stops that must be free for an amphipod to get home.
const fn way(stop: usize, kind: usize, open: usize) -> u8 {
    let way = (below(stop) ^ below(kind + 2)) & !(1 << stop);
    way as u8 | if open >> kind & 1 == 1 { 0 } else { SHUT }
}

/// Who stays at the three middle stops, by their kinds and then which are occupied.
static MIDDLE: [[BySet; 8]; 64] = {
    let mut table = [[[0; SETS]; 8]; 64];
    let mut case = 0;
    while case < 64 * 8 * SETS {
        let (kinds, present, open) = (case / SETS / 8, case / SETS % 8, case % SETS);
        let mut occupied = (present as u8) << 2 | SHUT;
        // Three passes let all three leave in any order.
        let mut turn = 0;
        while turn < 9 {
            let stop = 2 + turn % 3;
            if occupied & way(stop, kinds >> (2 * (turn % 3)) & 3, open) == 0 {
                occupied &= !(1 << stop);
            }
            turn += 1;
        }
        table[kinds][present][open] = occupied;
        case += 1;
    }
    table
};

/// The [`way`] from each stop, by kind.
static WAYS: [[BySet; ROOMS]; STOPS] = {
    let mut table = [[[0; SETS]; ROOMS]; STOPS];
    let mut case = 0;
    while case < STOPS * ROOMS * SETS {
        let (stop, kind, open) = (case / SETS / ROOMS, case / SETS % ROOMS, case % SETS);
        table[stop][kind][open] = way(stop, kind, open);
        case += 1;
    }
    table
};

/// For each set of occupied stops and each room, where its case starts in [`Steps`]. Those in the
/// ends count as pushed all the way back.
static REACHES: [[u8; ROOMS]; 256] = {
    let mut table = [[0; ROOMS]; 256];
    let mut case = 0;
    while case < 256 * ROOMS {
        let (occupied, door) = ((case / ROOMS) as u32, case % ROOMS + 2);
        let in_left = (occupied & 0b11).count_ones() as usize;
        let in_right = (occupied & 0b110_0000).count_ones() as usize;
        let fence = occupied & 0b1_1100 | below(in_left) | !below(STOPS - in_right);
        let (left, right) = table::free_beside(fence, door);
        table[case / ROOMS][case % ROOMS] = (table::reach(left, right, STOPS - door) * LANES) as u8;
        case += 1;
    }
    table
};

pub(super) struct Dense {
    /// The [`Steps`] of every room and number, overlapping where they are not used.
    steps: Vec<u32>,
    /// Where each room's start.
    firsts: [usize; ROOMS],
    residues: [[BySet; Burrow::MAX_DEPTH + 1]; ROOMS],
}

impl Bound<Puzzle> for Dense {
    const CHEAP: bool = true;

    #[inline(always)]
    fn new(game: &Game<Puzzle>, _: &Control<'_>) -> Result<Self, Stopped> {
        let len =
            (0..ROOMS).map(|room| table::reaches(Puzzle, room) * (game.start.leaving(room) + 1));
        let mut entries = Vec::with_capacity(len.sum());
        let mut firsts = [0; ROOMS];
        let mut by_room = [[[0; SETS]; _]; ROOMS];
        for room in 0..ROOMS {
            firsts[room] = entries.len() * LANES;
            table::append(game, room, 0, &mut entries);
            by_room[room] = residues(game, room);
        }
        let mut steps = vec![0; entries.len() * LANES + size_of::<Steps>() / 4];
        for (steps, entry) in steps.as_chunks_mut::<LANES>().0.iter_mut().zip(&entries) {
            *steps = array::from_fn(|lane| {
                u32::from(entry.stops[lane].min(8)) << STOPS_SHIFT | entry.cost[lane] & COST_MASK
            });
        }
        Ok(Self { steps, firsts, residues: by_room })
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.steps[..]) as u64
    }

    #[inline(always)]
    fn may_live(&self, state: State<Puzzle>) -> bool {
        let reaches = &REACHES[state.occupied() as usize];
        let mut all = OVERFULL;
        for (room, &reach) in reaches.iter().enumerate() {
            all &= self.steps(state, room)[usize::from(reach)];
        }
        all == 0
    }

    #[inline(always)]
    fn least(&self, state: State<Puzzle>) -> u32 {
        let (occupied, taken) = self.hallways(state);
        let steps = [0, 1, 2, 3].map(|room| self.steps(state, room));
        // A room that is open already costs nothing at any time, so every order can start from no room.
        let mut least = [u32::MAX; SETS];
        least[0] = 0;
        let mut visit = |open: usize| {
            let reaches = &REACHES[usize::from(occupied[open])];
            let taken = u32::from(taken[open]) << STOPS_SHIFT;
            for room in 0..ROOMS {
                if open >> room & 1 == 0 {
                    let step = steps[room][usize::from(reaches[room]) + table::lane(open, room)];
                    let total = least[open] + ((step + taken) & (OVERFULL | COST_MASK));
                    least[open | 1 << room] = least[open | 1 << room].min(total);
                }
            }
        };
        macro_rules! unrolled {
            ($($open:literal)*) => { $(visit($open);)* };
        }
        unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
        let lives = (least[SETS - 1] < 1 << STOPS_SHIFT) & (occupied[SETS - 1] == SHUT);
        if lives { least[SETS - 1] } else { DEAD }
    }
}

impl Dense {
    #[inline(always)]
    fn steps(&self, state: State<Puzzle>, room: usize) -> &Steps {
        let first = self.firsts[room] + state.leaving(room) * table::reaches(Puzzle, room) * LANES;
        self.steps[first..].first_chunk().expect("the steps are padded")
    }

    /// For each set of open rooms, who stays in the hallway, and how many stops they and the
    /// residue take, up to eight.
    #[inline(always)]
    fn hallways(&self, state: State<Puzzle>) -> (BySet, BySet) {
        let present = state.occupied() as u8;
        let mut occupied = MIDDLE[state.kinds(2, 3)][usize::from(present >> 2 & 7)];
        for stop in [1, 5, 0, 6] {
            let (ways, bit) = (&WAYS[stop][state.kind(stop)], present & 1 << stop);
            for open in 0..SETS {
                occupied[open] |= if occupied[open] & ways[open] == 0 { 0 } else { bit };
            }
        }
        let residues = [0, 1, 2, 3].map(|room| &self.residues[room][state.leaving(room)]);
        let mut taken = [0; SETS];
        for open in 0..SETS {
            let residue =
                residues[0][open] + residues[1][open] + residues[2][open] + residues[3][open];
            taken[open] = (occupied[open].count_ones() as u8 - 1 + residue).min(8);
        }
        (occupied, taken)
    }
}
