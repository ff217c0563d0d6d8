//! The rules of the game: every legal move, and why any other is illegal.
//!
//! Nothing here knows which moves are good. The search prunes on its own, and its move lists are
//! replayed under these rules.

use std::fmt;

use super::{Burrow, Place, Pod};

/// One end of a move, as a player names it. [`Display`](fmt::Display) gives `C` or `3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// A room, counted from 0: its top amphipod leaves, and one that enters goes all the way in.
    Room(usize),
    /// A column of the hallway.
    Hallway(usize),
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Room(room) => ('A'..='Z').nth(room).unwrap_or('?').fmt(f),
            Self::Hallway(column) => column.fmt(f),
        }
    }
}

/// A legal move. [`Display`](fmt::Display) gives it as in a [`MoveList`](super::MoveList): `C-3`
/// from room C to column 3 of the hallway, `3-B` from there to room B, or `C-B` for both at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// Who moves.
    pub pod: Pod,
    /// Where it starts.
    pub from: Place,
    /// Where it stops.
    pub to: Place,
    /// What the move costs.
    pub energy: u64,
    spots: (Spot, Spot),
}

impl Move {
    /// Where it starts and stops, as a player names them.
    pub fn spots(&self) -> (Spot, Spot) {
        self.spots
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}", self.spots.0, self.spots.1))
    }
}

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// One end of the move is in a wall.
    #[error("this burrow has no such place")]
    NoSuchPlace,
    /// The move starts at an empty cell or room.
    #[error("there is nobody there to move")]
    Nobody,
    /// The move ends in the room or cell where it starts.
    #[error("a move must end somewhere else than it starts")]
    GoesNowhere,
    /// The move ends outside a door.
    #[error("an amphipod never stops outside a door")]
    OutsideDoor,
    /// The move starts and ends in the hallway.
    #[error("an amphipod that has stopped in the hallway moves next into its own room")]
    HallwayToHallway,
    /// This amphipod would enter another kind's room.
    #[error("an amphipod enters only its own room, and this one's is room {0}")]
    WrongRoom(Pod),
    /// This amphipod, of another kind, is still in the room.
    #[error("an amphipod enters its room only when no stranger is in it, and {0} still is")]
    Stranger(Pod),
    /// The move stops above an empty cell of the room.
    #[error("an amphipod walks as far into its room as it can")]
    StopsShort,
    /// This amphipod, at this place, is in the way.
    #[error("amphipods cannot pass each other, and {0} is in the way {at}", at = Whereabouts(*.1))]
    Blocked(Pod, Place),
}

struct Whereabouts(Place);

impl fmt::Display for Whereabouts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.row {
            0 => write!(f, "at {}", self.0.column),
            _ => f.write_str("in the room"),
        }
    }
}

impl Burrow {
    /// Every legal move, wasteful ones too, ordered by where it starts and then where it stops.
    pub fn legal_moves(&self) -> Vec<Move> {
        let spots = || (0..self.hallway_len()).map(|column| self.spot_at(column));
        let moves_from = |from| spots().filter_map(move |to| self.judge(from, to).ok());
        spots().flat_map(moves_from).collect()
    }

    /// The spot at a column: the room if there is one, since nobody stops outside a door.
    pub fn spot_at(&self, column: usize) -> Spot {
        self.room_at(column).map_or(Spot::Hallway(column), Spot::Room)
    }

    /// Moves the amphipod at `from` to `to`.
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks, and leaves the burrow as it was.
    pub fn apply(&mut self, from: Place, to: Place) -> Result<Move, Illegal> {
        let legal = self.judge_places(from, to)?;
        self.shift(from, to);
        Ok(legal)
    }

    /// Makes the move between two spots.
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks, and leaves the burrow as it was.
    pub fn play(&mut self, from: Spot, to: Spot) -> Result<Move, Illegal> {
        let legal = self.judge(from, to)?;
        self.apply(legal.from, legal.to)
    }

    /// The move between two spots, without making it.
    ///
    /// ```
    /// use leastway::amphipod::{Burrow, Illegal, Spot};
    ///
    /// let burrow = Burrow::parse("#######\n#.....#\n##B#A##\n #####")?;
    /// assert_eq!(burrow.judge(Spot::Room(0), Spot::Hallway(2))?.energy, 20);
    /// assert_eq!(burrow.judge(Spot::Room(0), Spot::Hallway(3)), Err(Illegal::OutsideDoor));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks.
    pub fn judge(&self, from: Spot, to: Spot) -> Result<Move, Illegal> {
        let from = self.locate(from, |vacant| self.depth().min(vacant + 1))?;
        let to = self.locate(to, |vacant| vacant.max(1))?;
        self.judge_places(from, to)
    }

    /// The cell that a spot means, given the row for a room with so many vacant cells.
    fn locate(&self, spot: Spot, row: impl Fn(usize) -> usize) -> Result<Place, Illegal> {
        match spot {
            Spot::Hallway(column) => Ok(Place::new(0, column)),
            Spot::Room(room) => {
                let door = *self.doors().get(room).ok_or(Illegal::NoSuchPlace)?;
                Ok(Place::new(row(self.vacant(room)), door))
            }
        }
    }

    fn judge_places(&self, from: Place, to: Place) -> Result<Move, Illegal> {
        if !self.contains(from) || !self.contains(to) {
            return Err(Illegal::NoSuchPlace);
        }
        let pod = self.get(from).ok_or(Illegal::Nobody)?;
        let spots = (self.spot_at(from.column), self.spot_at(to.column));
        match spots {
            (_, Spot::Room(_)) if to.row == 0 => return Err(Illegal::OutsideDoor),
            (start, end) if start == end => return Err(Illegal::GoesNowhere),
            (Spot::Hallway(_), Spot::Hallway(_)) => return Err(Illegal::HallwayToHallway),
            (_, Spot::Room(room)) => self.judge_entry(pod, room, to.row)?,
            (_, Spot::Hallway(_)) => {}
        }
        let mut energy = 0;
        for place in way(from, to) {
            if let Some(other) = self.get(place) {
                return Err(Illegal::Blocked(other, place));
            }
            energy += pod.step_energy();
        }
        Ok(Move { pod, from, to, energy, spots })
    }

    fn judge_entry(&self, pod: Pod, room: usize, row: usize) -> Result<(), Illegal> {
        if room != pod.room() {
            return Err(Illegal::WrongRoom(pod));
        }
        if let Some(&stranger) = self.room(room).iter().flatten().find(|&&other| other != pod) {
            return Err(Illegal::Stranger(stranger));
        }
        if row < self.vacant(room) {
            return Err(Illegal::StopsShort);
        }
        Ok(())
    }
}

/// The cells that a move between two columns steps on, in order: up, along, and down.
fn way(from: Place, to: Place) -> impl Iterator<Item = Place> {
    let up = (0..from.row).rev().map(move |row| Place::new(row, from.column));
    let along = (1..=from.column.abs_diff(to.column)).map(move |steps| {
        Place::new(
            0,
            if to.column > from.column { from.column + steps } else { from.column - steps },
        )
    });
    let down = (1..=to.row).map(move |row| Place::new(row, to.column));
    up.chain(along).chain(down)
}
