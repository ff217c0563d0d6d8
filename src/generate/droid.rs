//! Seeded droid programs.
//!
//! A program is short code, then a table with one number for each cell of a random maze, then its
//! variables. Like a puzzle's program, it tests the command case by case, keeps its position in
//! variables, checks the outer wall by coordinates, and reads the table by patching an operand.

use std::fmt;

use super::SizeError;
use super::rng::Rng;
use crate::intcode::Program;

/// The most cells in a generated maze, walls included.
const MAX_MAZE_CELLS: usize = 1 << 26;

/// Numbers in the table below this are floor, and the others up to 99 are wall.
const THRESHOLD: usize = 60;

/// The shape of a generated maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MazeKind {
    /// Corridors with exactly one way between any two cells, as in the puzzle.
    Perfect,
    /// A perfect maze with a tenth of the walls between its corridors knocked through.
    Loops,
    /// A perfect maze with rectangular rooms cleared in it.
    Rooms,
    /// One room.
    Open,
}

impl MazeKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Perfect, Self::Loops, Self::Rooms, Self::Open];

    /// `perfect`, `loops`, `rooms` or `open`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Perfect => "perfect",
            Self::Loops => "loops",
            Self::Rooms => "rooms",
            Self::Open => "open",
        }
    }
}

impl fmt::Display for MazeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An Intcode program for a droid in a random maze. The sizes include the outer wall, and the
/// puzzle's are 41 by 41. The droid starts in the middle.
///
/// ```
/// use leastway::generate::{self, MazeKind};
///
/// assert!(generate::droid(MazeKind::Perfect, 41, 41, 1)?.starts_with("3,"));
/// # Ok::<(), generate::SizeError>(())
/// ```
///
/// # Errors
///
/// If the maze is smaller than 3 by 5 or 5 by 3, or has more than 2²⁶ cells.
pub fn droid(kind: MazeKind, rows: usize, columns: usize, seed: u64) -> Result<String, SizeError> {
    if rows.min(columns) < 3 || rows.max(columns) < 5 {
        return Err(SizeError::new("a maze is at least 3 by 5, or 5 by 3, with its outer wall"));
    }
    if rows.checked_mul(columns).is_none_or(|cells| cells > MAX_MAZE_CELLS) {
        return Err(SizeError::new(format!("a maze has at most {MAX_MAZE_CELLS} cells")));
    }
    let mut rng = Rng::new(seed);
    let mut plan = Plan { rows, columns, floor: vec![false; rows * columns] };
    // Corridors cross where both coordinates are odd.
    let start = (((rows - 2) / 2) | 1, ((columns - 2) / 2) | 1);
    let oxygen = plan.carve(start, &mut rng);
    match kind {
        MazeKind::Perfect => {}
        MazeKind::Loops => plan.add_loops(&mut rng),
        MazeKind::Rooms => plan.add_rooms(&mut rng),
        MazeKind::Open => plan.clear((1, 1), rows, columns),
    }
    let mut text = Program::from(code(&plan, oxygen)).to_string();
    text.reserve(3 * plan.floor.len() + 64);
    for &is_floor in &plan.floor {
        let number = if is_floor { rng.below(THRESHOLD) } else { 99 - rng.below(100 - THRESHOLD) };
        let digit = |value: usize| char::from(b'0' + value as u8);
        text.push(',');
        text.extend((number >= 10).then(|| digit(number / 10)));
        text.push(digit(number % 10));
    }
    Ok(text + &format!(",0,0,0,0,0,{},{}\n", start.0, start.1))
}

type Position = (usize, usize);

struct Plan {
    rows: usize,
    columns: usize,
    floor: Vec<bool>,
}

impl Plan {
    /// Carves a perfect maze by a random depth-first walk, and gives another crossing at random.
    fn carve(&mut self, start: Position, rng: &mut Rng) -> Position {
        self.clear(start, 1, 1);
        let (mut trail, mut chosen, mut crossings) = (vec![start], start, 0);
        while let Some(&(row, column)) = trail.last() {
            let (up, left) = (row.wrapping_sub(2), column.wrapping_sub(2));
            let mut ways = [(up, column), (row + 2, column), (row, left), (row, column + 2)];
            rng.shuffle(&mut ways);
            let is_fresh = |&(row, column): &Position| {
                row < self.rows - 1
                    && column < self.columns - 1
                    && !self.floor[row * self.columns + column]
            };
            let Some(next) = ways.into_iter().find(is_fresh) else {
                trail.pop();
                continue;
            };
            self.clear(((row + next.0) / 2, (column + next.1) / 2), 1, 1);
            self.clear(next, 1, 1);
            trail.push(next);
            crossings += 1;
            if rng.below(crossings) == 0 {
                chosen = next;
            }
        }
        chosen
    }

    fn add_loops(&mut self, rng: &mut Rng) {
        for row in 1..self.rows - 1 {
            for column in (1 + row % 2..self.columns - 1).step_by(2) {
                if rng.below(10) == 0 {
                    self.clear((row, column), 1, 1);
                }
            }
        }
    }

    /// Each room has a crossing for its corner, so it is in reach.
    fn add_rooms(&mut self, rng: &mut Rng) {
        for _ in 0..=self.floor.len() / 150 {
            let corner = [self.rows, self.columns].map(|size| 2 * rng.below((size - 1) / 2) + 1);
            self.clear(corner.into(), 2 + rng.below(8), 2 + rng.below(8));
        }
    }

    /// Clears a rectangle, as far as it lies inside the outer wall.
    fn clear(&mut self, (top, left): Position, rows: usize, columns: usize) {
        let right = (left + columns).min(self.columns - 1);
        for row in top..(top + rows).min(self.rows - 1) {
            self.floor[row * self.columns..][left..right].fill(true);
        }
    }
}

/// The code that comes before the table. Each row of the listing is one instruction.
#[rustfmt::skip]
fn code(plan: &Plan, oxygen: Position) -> Vec<i64> {
    const NORTH: i64 = 31;
    const SOUTH: i64 = 42;
    const WEST: i64 = 53;
    const EAST: i64 = 64;
    const LOOK: i64 = 72;
    const LOAD: i64 = 115;
    const OXYGEN: i64 = 125;
    const MOVE: i64 = 129;
    const REPLY: i64 = 137;
    const TABLE: i64 = 142;
    let (rows, columns) = (plan.rows as i64, plan.columns as i64);
    let [command, t, status, new_row, new_column, row, column] =
        std::array::from_fn(|index| TABLE + rows * columns + index as i64);
    vec![
        3, command,
        1008, command, 1, t,
        1005, t, NORTH,
        1008, command, 2, t,
        1005, t, SOUTH,
        1008, command, 3, t,
        1005, t, WEST,
        1008, command, 4, t,
        1005, t, EAST,
        99,
        1001, row, -1, new_row,                 // NORTH
        1002, column, 1, new_column,
        1105, 1, LOOK,
        1001, row, 1, new_row,                  // SOUTH
        101, 0, column, new_column,
        1106, 0, LOOK,
        102, 1, row, new_row,                   // WEST
        1001, column, -1, new_column,
        1105, 1, LOOK,
        1001, row, 0, new_row,                  // EAST
        1001, column, 1, new_column,
        1101, 0, 0, status,                     // LOOK: the outer wall
        1006, new_row, REPLY,
        1006, new_column, REPLY,
        1008, new_row, rows - 1, t,
        1005, t, REPLY,
        1008, new_column, columns - 1, t,
        1005, t, REPLY,
        1002, new_row, columns, t,              // the oxygen system
        1, t, new_column, t,
        1008, t, (oxygen.0 * plan.columns + oxygen.1) as i64, status,
        1005, status, OXYGEN,
        101, TABLE, t, LOAD + 1,                // patch in the cell's address
        1007, 0, THRESHOLD as i64, status,      // LOAD
        1006, status, REPLY,
        1105, 1, MOVE,
        1102, 1, 2, status,                     // OXYGEN
        1001, new_row, 0, row,                  // MOVE
        1002, new_column, 1, column,
        4, status,                              // REPLY
        1105, 1, 0,
    ]
}
