//! Turns a path through the pruned game into moves under the real rules.
//!
//! The one difference is pushing. An amphipod that the search pushed deeper into an end has paid
//! for its last cell, so its move is rewritten to go straight there.

use super::game::{Child, Game, Homing};
use super::state::State;
use crate::amphipod::{Burrow, Move, Spot};

/// The moves that pass through these positions, which are listed from the goal back to the start.
pub(super) fn along(burrow: &Burrow, game: &Game, path: &[State]) -> Vec<Move> {
    let mut script = Script { game, spots: Vec::new(), parked_by: [0; _] };
    script.send_home(game.start);
    for &[after, before] in path.array_windows().rev() {
        let mut ways = Vec::new();
        game.children(Child { state: before, spent: 0 }, |child| ways.push(child));
        ways.retain(|child| game.send_home(child.state, |_| ()) == after);
        let child =
            ways.iter().min_by_key(|child| child.spent).expect("a node is its parent's child");
        script.park(before, child.state);
        script.send_home(child.state);
    }
    let mut burrow = burrow.clone();
    let play = |(from, to)| burrow.play(from, to).expect("the pruned game keeps the rules");
    script.spots.into_iter().map(play).collect()
}

struct Script<'a> {
    game: &'a Game,
    spots: Vec<(Spot, Spot)>,
    /// The index of the move that brought each stop's amphipod there.
    parked_by: [usize; Burrow::MAX_STOPS],
}

impl Script<'_> {
    fn hallway(&self, stop: usize) -> Spot {
        Spot::Hallway(self.game.column(stop))
    }

    fn send_home(&mut self, state: State) {
        self.game.send_home(state, |homing| {
            self.spots.push(match homing {
                Homing::FromStop { stop, kind } => (self.hallway(stop), Spot::Room(kind)),
                Homing::FromRoom { room, kind } => (Spot::Room(room), Spot::Room(kind)),
            });
        });
    }

    /// Adds the move that leads from `before` to `after`.
    fn park(&mut self, before: State, after: State) {
        let mut stop = (after.occupied() ^ before.occupied()).trailing_zeros() as usize;
        // A new amphipod deep in a stack is one that was pushed there.
        if let Some(side) = self.game.stacks.iter().position(|stack| stack >> stop & 1 == 1) {
            let mouth = self.game.mouths()[side];
            while stop != mouth {
                let from = if stop < mouth { stop + 1 } else { stop - 1 };
                self.parked_by[stop] = self.parked_by[from];
                self.spots[self.parked_by[stop]].1 = self.hallway(stop);
                stop = from;
            }
        }
        let room = (0..).find(|&room| before.leaving(room) != after.leaving(room));
        self.parked_by[stop] = self.spots.len();
        self.spots.push((Spot::Room(room.expect("one room lost an amphipod")), self.hallway(stop)));
    }
}
