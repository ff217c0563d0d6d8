//! A burrow as drawn: its walls, and who stands where.

use std::fmt::{self, Write};
use std::num::NonZero;

/// An amphipod. Those of one kind are interchangeable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pod(NonZero<u8>);

impl Pod {
    /// The kind that lives in this room.
    pub(crate) const fn of_room(room: usize) -> Self {
        Self(NonZero::<u8>::MIN.saturating_add(room as u8))
    }

    /// Its letter in a diagram: `A` for the leftmost room's kind, then `B`, and so on.
    pub const fn letter(self) -> char {
        (b'A' + self.room() as u8) as char
    }

    /// Its own room, counted from 0 at the left.
    pub const fn room(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The energy that it spends on one step: 1 for `A`, and ten times more for each next letter.
    pub const fn step_energy(self) -> u64 {
        10u64.pow(self.room() as u32)
    }
}

impl fmt::Display for Pod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl fmt::Debug for Pod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A cell of a burrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// 0 is the hallway, and 1 the top of a room.
    pub row: usize,
    /// 0 is the hallway's left end. A room has the column of its door.
    pub column: usize,
}

impl Place {
    /// The cell at this row and column.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }
}

/// A legal position: a hallway, rooms of one depth under it, and a roomful of each kind.
///
/// Nobody stands outside a door, and each room fills from the bottom.
/// [`Display`](fmt::Display) draws the diagram that [`Burrow::parse`] reads, without a final newline.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Burrow {
    hallway: [Option<Pod>; Self::MAX_STOPS + Self::MAX_ROOMS],
    /// Each room from top to bottom.
    cells: [[Option<Pod>; Self::MAX_DEPTH]; Self::MAX_ROOMS],
    doors: [usize; Self::MAX_ROOMS],
    hallway_len: usize,
    rooms: usize,
    depth: usize,
}

impl Burrow {
    /// The most rooms.
    pub const MAX_ROOMS: usize = 8;
    /// The most cells in a room.
    pub const MAX_DEPTH: usize = 15;
    /// The most hallway cells that are not outside a door.
    pub const MAX_STOPS: usize = 24;

    pub(super) const PUZZLE_HALLWAY: usize = 11;
    pub(super) const PUZZLE_DOORS: [usize; 4] = [2, 4, 6, 8];

    /// Walls alone, within the limits. The caller fills them legally.
    pub(crate) fn empty(hallway_len: usize, doors: &[usize], depth: usize) -> Self {
        let mut burrow = Self {
            hallway: [None; _],
            cells: [[None; _]; _],
            doors: [0; _],
            hallway_len,
            rooms: doors.len(),
            depth,
        };
        burrow.doors[..doors.len()].copy_from_slice(doors);
        burrow
    }

    /// The number of rooms, and so of kinds.
    pub fn rooms(&self) -> usize {
        self.rooms
    }

    /// The number of cells in each room.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of cells in the hallway.
    pub fn hallway_len(&self) -> usize {
        self.hallway_len
    }

    /// The column of each room, from left to right.
    pub fn doors(&self) -> &[usize] {
        &self.doors[..self.rooms]
    }

    /// The room under this column of the hallway.
    pub fn room_at(&self, column: usize) -> Option<usize> {
        self.doors().iter().position(|&door| door == column)
    }

    /// Whether this place is a cell, rather than wall.
    pub fn contains(&self, place: Place) -> bool {
        match place.row {
            0 => place.column < self.hallway_len,
            row => row <= self.depth && self.room_at(place.column).is_some(),
        }
    }

    /// Who stands here. `None` for an empty cell or a wall.
    pub fn get(&self, place: Place) -> Option<Pod> {
        match place.row {
            0 => *self.hallway.get(place.column)?,
            row => *self.cells[self.room_at(place.column)?].get(row - 1)?,
        }
    }

    /// Whether every amphipod is in its own room.
    pub fn is_sorted(&self) -> bool {
        (0..self.rooms).all(|room| self.at_home(room) == self.depth)
    }

    /// Whether this is a start as the puzzle gives it: four rooms two deep, and nobody in its
    /// hallway of eleven cells.
    pub fn is_puzzle_start(&self) -> bool {
        self.has_puzzle_hallway() && self.depth == 2 && self.hallway().iter().all(Option::is_none)
    }

    /// The burrow of part 2, with the rows `DCBA` and `DBAC` between the two given.
    /// `None` unless this [is a puzzle start](Self::is_puzzle_start).
    pub fn unfolded(&self) -> Option<Self> {
        const FOLDED: [[usize; 2]; 4] = [[3, 3], [2, 1], [1, 0], [0, 2]];
        self.is_puzzle_start().then(|| {
            let mut unfolded = Self { depth: 4, ..self.clone() };
            for (room, [upper, lower]) in unfolded.cells.iter_mut().zip(FOLDED) {
                room[3] = room[1];
                room[1] = Some(Pod::of_room(upper));
                room[2] = Some(Pod::of_room(lower));
            }
            unfolded
        })
    }

    pub(super) fn has_puzzle_hallway(&self) -> bool {
        self.hallway_len == Self::PUZZLE_HALLWAY && self.doors() == Self::PUZZLE_DOORS
    }

    pub(super) fn hallway(&self) -> &[Option<Pod>] {
        &self.hallway[..self.hallway_len]
    }

    /// A room from top to bottom.
    pub(super) fn room(&self, room: usize) -> &[Option<Pod>] {
        &self.cells[room][..self.depth]
    }

    /// The number of empty cells in a room.
    pub(super) fn vacant(&self, room: usize) -> usize {
        self.room(room).iter().take_while(|cell| cell.is_none()).count()
    }

    /// How many at the bottom of a room are at home, and need never move.
    pub(super) fn at_home(&self, room: usize) -> usize {
        self.room(room).iter().rev().take_while(|&&cell| cell == Some(Pod::of_room(room))).count()
    }

    /// Fills or empties a place that is a cell.
    pub(crate) fn set(&mut self, place: Place, pod: Option<Pod>) {
        match self.room_at(place.column) {
            Some(room) if place.row > 0 => self.cells[room][place.row - 1] = pod,
            _ => self.hallway[place.column] = pod,
        }
    }

    /// Puts the amphipod at `from` in the empty cell `to`, whatever the rules say.
    pub(super) fn shift(&mut self, from: Place, to: Place) {
        self.set(to, self.get(from));
        self.set(from, None);
    }

    /// The character at a row of the burrow and a column of the diagram, whose wall is column 0.
    fn symbol(&self, row: usize, drawn: usize) -> char {
        match drawn.checked_sub(1).map(|column| Place::new(row, column)) {
            Some(place) if self.contains(place) => self.get(place).map_or('.', Pod::letter),
            _ => '#',
        }
    }
}

impl fmt::Display for Burrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&"#".repeat(self.hallway_len + 2))?;
        for row in 0..=self.depth + 1 {
            let (first, last) = match row {
                0 | 1 => (0, self.hallway_len + 1),
                _ => (self.doors[0], self.doors[self.rooms - 1] + 2),
            };
            write!(f, "\n{:first$}", "")?;
            (first..=last).try_for_each(|drawn| f.write_char(self.symbol(row, drawn)))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Burrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Burrow(\n{self}\n)")
    }
}
