//! The pruned game: fewer moves than the rules allow, and the same least energy.
//!
//! Most energy is spent whatever happens: out of the room, along to the home door, and in. That is
//! summed once. What is left to choose is where amphipods park, and parking beyond the two doors
//! costs a *detour*: each step past them is walked twice. Costs here count those steps once.
//!
//! Four rules prune the moves. Each can rewrite any game to obey it, at no more cost.
//!
//! 1. **Go home whenever possible.** It is no detour, and only frees cells.
//! 2. **Never park between the two doors.** That cuts the burrow into halves that cannot affect
//!    each other. Play the home half's moves first, and then the amphipod walks straight home.
//! 3. **Play in one stretch.** Take the leftmost run of free stops whose neighbours both face into
//!    it. Nothing there changes until one of its own rooms gives up an amphipod, and that must
//!    happen some time. Moves elsewhere commute with it, so they can wait.
//! 4. **The hallway's ends are stacks.** The only reason to go deep into an end is to leave room for
//!    later arrivals. So park at its mouth, and when another arrives, push those in the way one
//!    cell further and charge them as if they had gone there at first. An amphipod that starts in
//!    an end cannot be pushed, so such an end is treated as ordinary stops.

use std::hint::select_unpredictable;

use super::state::{Rooms, State, Stops, below, members};
use crate::amphipod::{Burrow, Pod};

/// Half the energy spent on detours.
pub(super) type Cost = u64;

/// What one step of a detour costs each kind.
pub(super) const WEIGHTS: [u32; Burrow::MAX_ROOMS] = {
    let mut weights = [0; _];
    let mut kind = 0;
    while kind < weights.len() {
        weights[kind] = Pod::of_room(kind).step_energy() as u32;
        kind += 1;
    }
    weights
};

/// An amphipod that has to leave the room where it starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaver {
    pub(super) kind: u8,
    /// The stops between its two doors.
    pub(super) between: Stops,
    /// The first and the last column that it walks over whatever happens.
    span: [i8; 2],
}

/// A position, and the cost of a way to it.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) state: State,
    pub(super) spent: Cost,
}

/// A best game.
pub(super) struct Path {
    pub(super) cost: Cost,
    /// The positions that were expanded, from the goal back to the start.
    pub(super) states: Vec<State>,
}

/// A walk home, and where it starts.
#[derive(Clone, Copy)]
pub(super) enum Homing {
    FromStop { stop: usize, kind: usize },
    FromRoom { room: usize, kind: usize },
}

/// One burrow, prepared for the search.
pub(super) struct Game {
    pub(super) rooms: usize,
    pub(super) stops: usize,
    doors: [u8; Burrow::MAX_ROOMS],
    columns: [i8; Burrow::MAX_STOPS],
    pub(super) start: State,
    /// The energy that no choice of moves avoids.
    fixed_energy: u64,
    /// By room, and then by how many have yet to leave when this one is on top.
    leavers: [[Leaver; Burrow::MAX_DEPTH + 1]; Burrow::MAX_ROOMS],
    /// The stops of the left and the right end, or none where that end is no stack.
    pub(super) stacks: [Stops; 2],
}

impl Game {
    /// No position has more children.
    pub(super) const MAX_CHILDREN: usize = Burrow::MAX_ROOMS * Burrow::MAX_STOPS;

    #[inline(always)]
    pub(super) fn new(burrow: &Burrow) -> Self {
        let mut game = Self {
            rooms: 0,
            stops: 0,
            doors: [0; _],
            columns: [0; _],
            start: State::SORTED,
            fixed_energy: 0,
            leavers: [[Leaver::default(); _]; _],
            stacks: [0; 2],
        };
        for (column, pod) in burrow.hallway().iter().enumerate() {
            if burrow.doors().get(game.rooms) == Some(&column) {
                game.doors[game.rooms] = game.stops as u8;
                game.rooms += 1;
                continue;
            }
            if let Some(kind) = pod.map(Pod::room) {
                game.start = game.start.with(game.stops, kind);
                let steps = column.abs_diff(burrow.doors()[kind]);
                game.fixed_energy += steps as u64 * u64::from(WEIGHTS[kind]);
            }
            game.columns[game.stops] = column as i8;
            game.stops += 1;
        }
        let ends = [below(game.door(0)), below(game.stops) ^ below(game.door(game.rooms - 1))];
        game.stacks = ends.map(|end| if end & game.start.occupied() == 0 { end } else { 0 });
        for room in 0..game.rooms {
            game.add_room(burrow, room);
        }
        game
    }

    #[inline(always)]
    fn add_room(&mut self, burrow: &Burrow, room: usize) {
        let to_fill = burrow.depth() - burrow.at_home(room);
        let steps_in = to_fill * (to_fill + 1) / 2;
        self.fixed_energy += steps_in as u64 * u64::from(WEIGHTS[room]);
        self.start = self.start.with_leaving(room, to_fill - burrow.vacant(room));
        for (level, pod) in burrow.room(room)[..to_fill].iter().enumerate() {
            let Some(kind) = pod.map(Pod::room) else { continue };
            let (from, home) = (burrow.doors()[room] as i8, burrow.doors()[kind] as i8);
            // One that returns to its own room must step aside.
            let aside = i8::from(kind == room);
            let span = [from.min(home) - aside, from.max(home) + aside];
            let between = below(self.door(room)) ^ below(self.door(kind));
            self.leavers[room][to_fill - level] = Leaver { kind: kind as u8, between, span };
            let steps = level + 1 + from.abs_diff(home).max(2) as usize;
            self.fixed_energy += steps as u64 * u64::from(WEIGHTS[kind]);
        }
    }

    /// The energy of a game with these detours.
    #[inline]
    pub(super) fn energy(&self, detours: Cost) -> u64 {
        self.fixed_energy + 2 * detours
    }

    /// The number of stops to the left of a room's door.
    #[inline]
    pub(super) fn door(&self, room: usize) -> usize {
        self.doors[room].into()
    }

    #[inline]
    pub(super) fn column(&self, stop: usize) -> usize {
        self.columns[stop] as usize
    }

    #[inline]
    pub(super) fn all_rooms(&self) -> Rooms {
        (1 << self.rooms) - 1
    }

    /// The innermost stop of the left and the right end. An end without stops has one out of range.
    #[inline]
    pub(super) fn mouths(&self) -> [usize; 2] {
        [self.door(0).wrapping_sub(1), self.door(self.rooms - 1)]
    }

    /// The stops that a walk from `stop` to a room passes.
    #[inline]
    pub(super) fn way_home(&self, stop: usize, room: usize) -> Stops {
        (below(stop) ^ below(self.door(room))) & !(1 << stop)
    }

    /// The amphipod on top of a room that `leaving` have yet to leave.
    #[inline]
    pub(super) fn leaver(&self, room: usize, leaving: usize) -> &Leaver {
        &self.leavers[room][leaving]
    }

    /// Where a leaver may ever park: not between its doors (rule 2), nor inside a stack (rule 4).
    #[inline]
    pub(super) fn targets(&self, leaver: &Leaver) -> Stops {
        let [left, right] = self.stacks;
        below(self.stops) & !(leaver.between | left >> 1 | right & right << 1)
    }

    /// The cost of parking at a stop: at most 31 steps at 10^7.
    #[inline]
    pub(super) fn detour(&self, leaver: &Leaver, stop: usize) -> u32 {
        let ([first, last], column) = (leaver.span, self.columns[stop]);
        (first - column).max(column - last).max(0) as u32 * WEIGHTS[usize::from(leaver.kind)]
    }

    /// Sends home all that can go (rule 1), and tells `observe` of each.
    #[inline(always)]
    pub(super) fn send_home(&self, mut state: State, mut observe: impl FnMut(Homing)) -> State {
        loop {
            let (before, open) = (state, state.open() & self.all_rooms());
            if open == 0 {
                return state;
            }
            for stop in members(state.occupied()) {
                let kind = before.kind(stop);
                if (open >> kind & 1 == 1) & (state.occupied() & self.way_home(stop, kind) == 0) {
                    state = state.without(stop);
                    observe(Homing::FromStop { stop, kind });
                }
            }
            for room in members((open ^ self.all_rooms()) as u64) {
                let top = self.leaver(room, state.leaving(room));
                if (open >> top.kind & 1 == 1) & (state.occupied() & top.between == 0) {
                    state = state.popped(room);
                    observe(Homing::FromRoom { room, kind: top.kind.into() });
                }
            }
            if state == before {
                return state;
            }
        }
    }

    /// Visits each way to park one amphipod, in a position where nobody can go home.
    ///
    /// ```text
    ///  0 1   2   3   4   5 6     The stretch is stops 1 to 3, so rooms A, B and C may give up
    /// #B . _ . _ . _ A _ . .#    their top amphipods. Each may park at those of the three stops
    ///      A   B   C   D         that are not between its two doors.
    /// ```
    #[inline(always)]
    pub(super) fn children(&self, parent: Child, mut visit: impl FnMut(Child)) {
        let (first, end) = self.stretch(parent.state);
        let mut free = below(end) ^ below(first);
        // The position that an amphipod finds at each mouth, after any push.
        let (mouths, mut at_mouth) = (self.mouths(), [parent; 2]);
        let has_space = |side: usize| self.stacks[side] & !parent.state.occupied() != 0;
        if first == self.door(0) && has_space(0) {
            at_mouth[0] = push(parent, mouths[0], -1);
            free |= 1 << mouths[0];
        }
        if end == mouths[1] && has_space(1) {
            at_mouth[1] = push(parent, mouths[1], 1);
            free |= 1 << mouths[1];
        }
        for room in members((!parent.state.open() & self.all_rooms()) as u64) {
            let top = self.leaver(room, parent.state.leaving(room));
            let is_in_stretch = (first..=end).contains(&self.door(room));
            for stop in members(if is_in_stretch { free & self.targets(top) } else { 0 }) {
                let before = select_unpredictable(stop == mouths[0], &at_mouth[0], &parent);
                let before = select_unpredictable(stop == mouths[1], &at_mouth[1], before);
                let state = before.state.popped(room).with(stop, top.kind.into());
                visit(Child { state, spent: before.spent + Cost::from(self.detour(top, stop)) });
            }
        }
    }

    /// The first stop of the stretch to play in (rule 3), and the stop after its last. It ends at
    /// the first amphipod whose room is to its left.
    #[inline(always)]
    fn stretch(&self, state: State) -> (usize, usize) {
        let faces_left = |&stop: &usize| self.door(state.kind(stop)) <= stop;
        let end = members(state.occupied()).find(faces_left).unwrap_or(self.stops);
        ((Stops::BITS - (state.occupied() & below(end)).leading_zeros()) as usize, end)
    }
}

/// Frees a stop of a stack that has space, by pushing those in the way one stop outward (rule 4).
#[inline(always)]
fn push(before: Child, mut stop: usize, outward: isize) -> Child {
    let (mut state, mut spent) = (before.state.without(stop), before.spent);
    while before.state.occupied() >> stop & 1 == 1 {
        let kind = before.state.kind(stop);
        stop = stop.wrapping_add_signed(outward);
        state = state.without(stop).with(stop, kind);
        spent += Cost::from(WEIGHTS[kind]);
    }
    Child { state, spent }
}
