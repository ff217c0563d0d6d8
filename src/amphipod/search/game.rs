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
//! 4. **The hallway's ends are stacks.** The only reason to go deep into an end is to make way for
//!    later arrivals. So park at its mouth, and when another arrives, push those in the way one
//!    cell further and charge them as if they had gone there at first. An amphipod that starts in
//!    an end cannot be pushed, so such an end is treated as ordinary stops.

use std::hint::select_unpredictable;

use super::state::{Change, Layout, State, Stops, below, members};
use crate::amphipod::{Burrow, Pod};

/// Half the energy spent on detours.
pub(super) type Cost = u64;

/// What one step of a detour costs each kind.
const WEIGHTS: [u32; Burrow::MAX_ROOMS] = {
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
    /// Where it may park. None for the blank that tops an open room.
    targets: Stops,
    /// Where its [`Parking`]s start, one for each stop.
    parkings: u32,
}

/// The move of one leaver to one stop.
#[derive(Clone, Copy)]
struct Parking<L: Layout> {
    change: Change<L>,
    /// At most 31 steps at 10^7. It means nothing for a stop between the two doors.
    detour: u32,
}

/// A position one move on.
#[derive(Clone, Copy)]
pub(super) struct Child<L: Layout> {
    pub(super) state: State<L>,
    pub(super) spent: Cost,
}

/// A best game.
pub(super) struct Path<L: Layout> {
    pub(super) cost: Cost,
    /// The positions that were expanded, from the goal back to the start.
    pub(super) states: Vec<State<L>>,
}

/// A walk home, and where it starts.
#[derive(Clone, Copy)]
pub(super) enum Homing {
    FromStop { stop: usize, kind: usize },
    FromRoom { room: usize, kind: usize },
}

/// The run of free stops to play in (rule 3).
#[derive(Clone, Copy)]
struct Stretch {
    first: usize,
    /// The stop after the last.
    end: usize,
}

/// The moves out of several rooms. One loop over them all mispredicts less than a loop for each.
struct Choices {
    /// For each room, the set of stops where its top amphipod may park.
    bits: u64,
    /// For each room, where that amphipod's [`Parking`]s start.
    parkings: [usize; Burrow::MAX_ROOMS],
}

/// One burrow, prepared for the search.
pub(super) struct Game<L: Layout> {
    pub(super) layout: L,
    pub(super) start: State<L>,
    /// The energy that no choice of moves avoids.
    fixed_energy: u64,
    /// By room, and then by how many have yet to leave when this one is on top.
    leavers: [[Leaver; Burrow::MAX_DEPTH + 1]; Burrow::MAX_ROOMS],
    parkings: Vec<Parking<L>>,
    columns: [u8; Burrow::MAX_STOPS],
    /// For each stop, the push that comes before parking there: 1 at the left mouth, 2 at the
    /// right, and 0 for none.
    base_of: [u8; Stops::BITS as usize],
    /// The stops of the left and the right end, or none where that end is no stack.
    pub(super) stacks: [Stops; 2],
}

impl<L: Layout> Game<L> {
    /// No position has more children.
    pub(super) const MAX_CHILDREN: usize = L::MAX_ROOMS * L::MAX_STOPS;
    /// The shape of [`Choices::bits`].
    const BITS_PER_ROOM: usize = L::MAX_STOPS.next_power_of_two();
    const ROOMS_AT_ONCE: usize = u64::BITS as usize / Self::BITS_PER_ROOM;

    #[inline(always)]
    pub(super) fn new(layout: L, burrow: &Burrow) -> Self {
        let mut game = Self {
            layout,
            start: State::sorted(),
            fixed_energy: 0,
            leavers: [[Leaver::default(); _]; _],
            parkings: Vec::with_capacity(layout.rooms() * burrow.depth() * layout.stops()),
            columns: [0; _],
            base_of: [0; _],
            stacks: [0; 2],
        };
        for stop in 0..layout.stops() {
            let doors_passed =
                (0..layout.rooms()).filter(|&room| layout.door(room) <= stop).count();
            let column = stop + doors_passed;
            game.columns[stop] = column as u8;
            let mouth = game.mouths().iter().position(|&mouth| mouth == stop);
            game.base_of[stop] = mouth.map_or(0, |side| 1 + side as u8);
            if let Some(pod) = burrow.hallway()[column] {
                game.start = game.start.with(stop, pod.room());
                let steps = column.abs_diff(burrow.doors()[pod.room()]);
                game.fixed_energy += steps as u64 * u64::from(WEIGHTS[pod.room()]);
            }
        }
        let right_end = below(layout.stops()) ^ below(layout.door(layout.rooms() - 1));
        let ends = [below(layout.door(0)), right_end];
        game.stacks = ends.map(|end| if end & game.start.occupied() == 0 { end } else { 0 });
        for room in 0..layout.rooms() {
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

        let [left, right] = self.stacks;
        let inside_stacks = left >> 1 | right & right << 1;
        for (level, pod) in burrow.room(room)[..to_fill].iter().enumerate() {
            let Some(kind) = pod.map(Pod::room) else { continue };
            let (from, home) = (burrow.doors()[room] as i8, burrow.doors()[kind] as i8);
            // It walks this span whatever happens. One that returns to its own room steps aside.
            let aside = i8::from(kind == room);
            let span = (from.min(home) - aside, from.max(home) + aside);
            let between = below(self.layout.door(room)) ^ below(self.layout.door(kind));
            let targets = !between & !inside_stacks;
            let weight = WEIGHTS[kind];
            let parkings = self.parkings.len() as u32;
            self.leavers[room][to_fill - level] =
                Leaver { kind: kind as u8, between, targets, parkings };
            self.parkings.extend((0..self.layout.stops()).map(|stop| {
                let column = self.columns[stop] as i8;
                let beyond = (span.0 - column).max(column - span.1).max(0) as u32;
                Parking { change: State::parking(room, stop, kind), detour: beyond * weight }
            }));
            let steps = level + 1 + from.abs_diff(home).max(2) as usize;
            self.fixed_energy += steps as u64 * u64::from(weight);
        }
    }

    /// The energy of a game with these detours.
    pub(super) fn energy(&self, detours: Cost) -> u64 {
        self.fixed_energy + 2 * detours
    }

    pub(super) fn column(&self, stop: usize) -> usize {
        self.columns[stop].into()
    }

    /// The amphipod on top of a room that `leaving` have yet to leave.
    #[inline(always)]
    pub(super) fn leaver(&self, room: usize, leaving: usize) -> &Leaver {
        &self.leavers[room][leaving]
    }

    /// The cost of parking at a stop that is not between the two doors.
    #[inline(always)]
    pub(super) fn detour(&self, leaver: &Leaver, stop: usize) -> u32 {
        self.parkings[leaver.parkings as usize + stop].detour
    }

    /// Sends home all that can go (rule 1), and tells `observe` of each.
    #[inline(always)]
    pub(super) fn send_home(
        &self,
        mut state: State<L>,
        mut observe: impl FnMut(Homing),
    ) -> State<L> {
        if !state.has_open_room(self.layout) {
            return state;
        }
        let mut open = state.open(self.layout);
        loop {
            let before = state;
            for stop in members(state.occupied()) {
                let kind = state.kind(stop);
                let clear = state.occupied() & self.layout.way_home(stop, kind) == 0;
                if (open >> kind & 1 == 1) & clear {
                    state = state.without(stop);
                    observe(Homing::FromStop { stop, kind });
                }
            }
            for room in 0..self.layout.rooms() {
                let top = self.leaver(room, state.leaving(room));
                let (kind, clear) = (top.kind.into(), state.occupied() & top.between == 0);
                if (open >> room & 1 == 0) & (open >> kind & 1 == 1) & clear {
                    state = state.popped(room);
                    observe(Homing::FromRoom { room, kind });
                }
            }
            if state == before {
                break;
            }
            open = state.open(self.layout);
        }
        state
    }

    /// Visits each way to park one amphipod, in a position where nobody can go home.
    ///
    /// ```text
    ///  0 1   2   3   4   5 6     The stretch is stops 1 to 3, so rooms A, B and C may give up
    /// #B . _ . _ . _ A _ . .#    their top amphipods. Each may park at those of the three stops
    ///      A   B   C   D         that are not between its two doors.
    /// ```
    #[inline(always)]
    pub(super) fn children(&self, parent: Child<L>, mut visit: impl FnMut(Child<L>)) {
        let stretch = self.stretch(parent.state);
        let free = self.free_stops(parent.state, stretch);
        let left = self.push(parent, (0..self.layout.door(0)).rev());
        let right = self.push(parent, self.mouths()[1]..self.layout.stops());
        // The fourth is never chosen. It spares a bounds check.
        let bases = [parent, left, right, parent];
        for first_room in (0..self.layout.rooms()).step_by(Self::ROOMS_AT_ONCE) {
            let choices = self.choices(parent.state, first_room, stretch, free);
            for choice in members(choices.bits) {
                let (room, stop) = (choice / Self::BITS_PER_ROOM, choice % Self::BITS_PER_ROOM);
                let base = bases[usize::from(self.base_of[stop]) % bases.len()];
                let parking = self.parkings[choices.parkings[room] + stop];
                let spent = base.spent + Cost::from(parking.detour);
                visit(Child { state: base.state.changed(parking.change), spent });
            }
        }
    }

    /// Where the top amphipods of the rooms from `first_room` may park.
    #[inline(always)]
    fn choices(
        &self,
        state: State<L>,
        first_room: usize,
        stretch: Stretch,
        free: Stops,
    ) -> Choices {
        let mut choices = Choices { bits: 0, parkings: [0; _] };
        let rooms = first_room..self.layout.rooms().min(first_room + Self::ROOMS_AT_ONCE);
        for (at, room) in rooms.enumerate() {
            let is_inside = (stretch.first..=stretch.end).contains(&self.layout.door(room));
            let top = self.leaver(room, state.leaving(room));
            let stops = u64::from(top.targets & free) * u64::from(is_inside);
            choices.bits |= stops << (Self::BITS_PER_ROOM * at);
            choices.parkings[at] = top.parkings as usize;
        }
        choices
    }

    /// The stops of a stretch, and the mouth of each stack beside it that a push can free.
    #[inline(always)]
    fn free_stops(&self, state: State<L>, Stretch { first, end }: Stretch) -> Stops {
        let mut free = below(end) ^ below(first);
        let mouths = self.mouths();
        let touches = [first == mouths[0].wrapping_add(1), end == mouths[1]];
        for side in 0..2 {
            let has_room = self.stacks[side] & !state.occupied() != 0;
            free |= Stops::from(touches[side] & has_room).wrapping_shl(mouths[side] as u32);
        }
        free
    }

    /// The stretch ends at the first amphipod whose room is to its left.
    #[inline(always)]
    fn stretch(&self, state: State<L>) -> Stretch {
        let (layout, occupied) = (self.layout, state.occupied());
        let last_door = layout.door(layout.rooms() - 1);
        let mut facing_left = !below(last_door);
        for stop in layout.door(0)..last_door {
            facing_left |= Stops::from(layout.door(state.kind(stop)) <= stop) << stop;
        }
        let end = (occupied & facing_left | 1 << layout.stops()).trailing_zeros() as usize;
        Stretch { first: (Stops::BITS - (occupied & below(end)).leading_zeros()) as usize, end }
    }

    /// The innermost stop of the left and the right end. An end without stops has one out of range.
    #[inline(always)]
    pub(super) fn mouths(&self) -> [usize; 2] {
        [self.layout.door(0).wrapping_sub(1), self.layout.door(self.layout.rooms() - 1)]
    }

    /// Frees the mouth of an end by pushing (rule 4), given its stops from the mouth outward.
    /// The result means nothing if the mouth is occupied and the end is full or no stack.
    #[inline(always)]
    fn push(&self, before: Child<L>, mut stops: impl Iterator<Item = usize>) -> Child<L> {
        let Some(mouth) = stops.next() else { return before };
        let (mut state, mut spent) = (before.state.without(mouth), before.spent);
        let (mut from, mut moves) = (mouth, true);
        for to in stops {
            let kind = before.state.kind(from);
            moves &= before.state.occupied() >> from & 1 == 1;
            state = select_unpredictable(moves, state.without(to).with(to, kind), state);
            spent += Cost::from(WEIGHTS[kind]) * Cost::from(moves);
            from = to;
        }
        Child { state, spent }
    }
}
