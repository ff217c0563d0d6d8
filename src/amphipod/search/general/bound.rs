//! The bound for any shape, one position at a time. [`table`] explains the bound.
//!
//! Eight rooms make too many sets of open rooms to try them all, so it visits only those that
//! possible openings lead to.

use fearless_simd::u32x16;

use crate::Stopped;
use crate::amphipod::Burrow;
use crate::amphipod::search::game::{Cost, Game};
use crate::amphipod::search::state::{Rooms, State, Stops, below, members};
use crate::amphipod::search::table::{self, Lane, SETS_PER_ENTRY};
use crate::limits::memory::{Account, Claim, zeroed};
use crate::simd::{Cpu, with_vectors};

/// The bound of a position that no moves sort.
pub(crate) const DEAD: u32 = u32::MAX;

/// A room's share of the residue for the 16 sets of open rooms from `first`, by the number that
/// have yet to leave it.
fn residues(game: &Game, room: usize, first: Rooms) -> Residues {
    let mut residues = [[0; _]; _];
    for leaving in 1..=game.start.leaving(room) {
        let kind = game.leaver(room, leaving).kind;
        let stays = |open: Rooms| (open >> room & !(open >> kind) & 1) as u8;
        residues[leaving] = std::array::from_fn(|at| residues[leaving - 1][at] + stays(first + at));
    }
    residues
}

type Residues = [[u8; 16]; Burrow::MAX_DEPTH + 1];

const SETS: usize = 1 << Burrow::MAX_ROOMS;

pub(crate) struct Bound<'a> {
    game: &'a Game,
    entries: Vec<Entry>,
    rooms: [RoomTable; Burrow::MAX_ROOMS],
    /// By block of 16 sets, and then by room.
    residues: Vec<[Residues; Burrow::MAX_ROOMS]>,
    _memory: Claim<'a>,
}

/// An entry of a [`table`], in one cache line.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Entry {
    costs: [u32; SETS_PER_ENTRY],
    stops: [u32; SETS_PER_ENTRY],
}

/// Where a room's table lies in the entries: by block of lanes, number yet to leave, and reach.
#[derive(Clone, Copy, Default)]
struct RoomTable {
    first: usize,
    block_len: usize,
    reaches: usize,
}

impl<'a> Bound<'a> {
    pub(crate) fn new(cpu: Cpu, game: &'a Game, account: &'a Account) -> Result<Self, Stopped> {
        let blocks = (1usize << (game.rooms - 1)).div_ceil(SETS_PER_ENTRY);
        let mut rooms = [RoomTable::default(); _];
        let mut len = 0;
        for (room, table) in rooms.iter_mut().enumerate().take(game.rooms) {
            let reaches = table::reaches(game, room);
            let block_len = reaches * (game.start.leaving(room) + 1);
            *table = RoomTable { first: len, block_len, reaches };
            len += blocks * block_len;
        }
        let _memory = account.claim((len * size_of::<Entry>()) as u64)?;
        let mut entries: Vec<Entry> = zeroed(len)?;
        for (room, table) in rooms.iter().enumerate().take(game.rooms) {
            let entries = bytemuck::cast_slice_mut(&mut entries[table.first..]);
            for (block, entries) in entries.chunks_mut(table.block_len).take(blocks).enumerate() {
                let first_set = block * SETS_PER_ENTRY;
                with_vectors!(cpu, simd => table::fill::<_, u32x16<_>>(simd, game, room, first_set, entries));
            }
        }
        let block = |first| std::array::from_fn(|room| residues(game, room, first));
        let residues = (0..=game.all_rooms()).step_by(16).map(block).collect();
        Ok(Self { game, entries, rooms, residues, _memory })
    }

    /// A quick test that many dead positions fail: whether any room can be emptied at all.
    #[inline(always)]
    pub(super) fn can_open_a_room(&self, state: State) -> bool {
        let fence = self.pushed_back(state.occupied());
        (0..self.game.rooms).any(|room| self.look_up(state, room, fence, 0).1 < u32::NEVER as usize)
    }

    /// No more than the [`Cost`] of sorting a position, or [`DEAD`].
    #[inline(always)]
    pub(crate) fn least(&self, state: State) -> u32 {
        let Some(waiting) = self.waiting(state) else { return DEAD };
        let game = self.game;
        let mut least = [DEAD; SETS];
        // Breadth first, so that a set is visited after all of its subsets.
        let mut queue = [0u8; SETS + 1];
        let (mut visited, mut queued) = (0, 1);
        queue[0] = (state.open() & game.all_rooms()) as u8;
        least[usize::from(queue[0])] = 0;
        while visited < queued {
            let open = Rooms::from(queue[visited]);
            visited += 1;
            let shut = game.all_rooms() & !open;
            let (fence, taken) = self.hallway(state, &waiting, open);
            for room in members(shut as u64) {
                let (cost, stops) = self.look_up(state, room, fence, open);
                let possible = taken + stops <= game.stops;
                let total = (Cost::from(least[open]) + Cost::from(cost)).min((DEAD - 1).into());
                let next = (open | 1 << room) % SETS;
                queue[queued] = next as u8;
                queued += usize::from(possible & (least[next] == DEAD));
                least[next] = least[next].min(if possible { total as u32 } else { DEAD });
            }
        }
        least[game.all_rooms()]
    }

    /// For each room, who in the hallway cannot leave until it is open: its own kind, and all
    /// whom they block. `None` if some can never leave, because they block each other.
    #[inline(always)]
    fn waiting(&self, state: State) -> Option<[Stops; Burrow::MAX_ROOMS]> {
        let mut waiting = [0; Burrow::MAX_ROOMS];
        let mut rest = state.occupied();
        while rest != 0 {
            let before = rest;
            // Outward from the first door, so that each end empties in one pass.
            let first_door = self.game.door(0);
            let outward = members(rest & !below(first_door))
                .chain(members((rest & below(first_door)).reverse_bits()).map(|bit| 31 - bit));
            for stop in outward {
                let kind = state.kind(stop);
                let way = self.game.way_home(stop, kind);
                let leaves = Stops::from(rest & way == 0) << stop;
                rest ^= leaves;
                for (room, waiting) in waiting.iter_mut().enumerate() {
                    *waiting |= if (room == kind) | (*waiting & way != 0) { leaves } else { 0 };
                }
            }
            if rest == before {
                return None;
            }
        }
        Some(waiting)
    }

    /// The fence with these rooms open, and how many stops it and the residue take.
    #[inline(always)]
    fn hallway(
        &self,
        state: State,
        waiting: &[Stops; Burrow::MAX_ROOMS],
        open: Rooms,
    ) -> (Stops, usize) {
        let mut occupied = 0;
        for (room, waiting) in waiting.iter().enumerate() {
            occupied |= if open >> room & 1 == 0 { *waiting } else { 0 };
        }
        let mut taken = occupied.count_ones() as usize;
        for (room, residues) in self.residues[open / 16].iter().enumerate() {
            taken += usize::from(residues[state.leaving(room)][open % 16]);
        }
        (self.pushed_back(occupied), taken)
    }

    /// The occupied stops, if those in the stacks were pushed all the way back for free.
    #[inline(always)]
    fn pushed_back(&self, occupied: Stops) -> Stops {
        let [left, right] = self.game.stacks;
        let count = |stack: Stops| (occupied & stack).count_ones() as usize;
        occupied & !(left | right) | below(count(left)) | !below(self.game.stops - count(right))
    }

    /// The cost and the stops that it takes to empty a room, fenced in by these stops.
    #[inline(always)]
    fn look_up(&self, state: State, room: usize, fence: Stops, open: Rooms) -> (u32, usize) {
        let door = self.game.door(room);
        let (left, right) = table::free_beside(fence, door);
        let reach = table::reach(left, right, self.game.stops - door);
        let (lane, table) = (table::index(open, room), &self.rooms[room]);
        let first = table.first + lane / SETS_PER_ENTRY * table.block_len;
        let entry = &self.entries[first + state.leaving(room) * table.reaches + reach];
        (entry.costs[lane % SETS_PER_ENTRY], entry.stops[lane % SETS_PER_ENTRY] as usize)
    }
}
