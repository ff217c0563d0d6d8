//! Plain Dijkstra over every legal move, on the diagram's own characters. It prunes nothing, walks
//! a cell at a time, and shares no code with the library.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use leastway::amphipod::{Burrow, Move};

/// A row and a column of the diagram. The hallway is row 1.
pub type Cell = (usize, usize);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagram {
    cells: Vec<u8>,
    width: usize,
}

impl Diagram {
    pub fn new(burrow: &Burrow) -> Self {
        let (text, width) = (burrow.to_string(), burrow.hallway_len() + 2);
        let rows = text.lines().map(|line| format!("{line:#<width$}").replace(' ', "#"));
        Self { cells: rows.collect::<String>().into_bytes(), width }
    }

    fn at(&self, (row, column): Cell) -> u8 {
        self.cells[row * self.width + column]
    }

    fn doors(&self) -> Vec<usize> {
        (0..self.width).filter(|&column| self.at((2, column)) != b'#').collect()
    }

    fn room(&self, column: usize) -> impl Iterator<Item = u8> {
        (2..).map(move |row| self.at((row, column))).take_while(|&cell| cell != b'#')
    }

    pub fn is_sorted(&self) -> bool {
        self.doors()
            .into_iter()
            .zip(b'A'..)
            .all(|(door, kind)| self.room(door).all(|cell| cell == kind))
    }

    /// Every legal move, with its energy.
    pub fn moves(&self) -> Vec<(Cell, Cell, u64)> {
        let (doors, mut moves) = (self.doors(), Vec::new());
        for (index, &pod) in
            self.cells.iter().enumerate().filter(|(_, cell)| cell.is_ascii_uppercase())
        {
            let (from, home) =
                ((index / self.width, index % self.width), doors[usize::from(pod - b'A')]);
            // The burrow is a tree, so a walk that never turns back meets each cell once.
            let mut walks = vec![(from, from, 0)];
            while let Some((here @ (row, column), came_from, steps)) = walks.pop() {
                let parks = from.0 > 1 && row == 1 && !doors.contains(&column);
                let goes_home = row > 1
                    && column == home
                    && column != from.1
                    && self.at((row + 1, column)) != b'.'
                    && self.room(home).all(|cell| cell == b'.' || cell == pod);
                if parks || goes_home {
                    moves.push((from, here, steps * 10u64.pow((pod - b'A').into())));
                }
                for next in
                    [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
                {
                    if next != came_from && self.at(next) == b'.' {
                        walks.push((next, here, steps + 1));
                    }
                }
            }
        }
        moves
    }

    fn after(&self, from: Cell, to: Cell) -> Self {
        let mut next = self.clone();
        next.cells.swap(from.0 * self.width + from.1, to.0 * self.width + to.1);
        next
    }

    /// The least energy, or `Err` if that takes more than `budget` positions.
    pub fn least_energy(&self, budget: usize) -> Result<Option<u64>, ()> {
        let (mut seen, mut queue) =
            (HashSet::new(), BinaryHeap::from([Reverse((0, self.clone()))]));
        while let Some(Reverse((spent, diagram))) = queue.pop() {
            if !seen.insert(diagram.clone()) {
                continue;
            } else if diagram.is_sorted() {
                return Ok(Some(spent));
            } else if seen.len() > budget {
                return Err(());
            }
            for (from, to, energy) in diagram.moves() {
                queue.push(Reverse((spent + energy, diagram.after(from, to))));
            }
        }
        Ok(None)
    }

    /// The energy of these moves. Panics unless they are legal and sort the burrow.
    pub fn replay(mut self, moves: &[Move]) -> u64 {
        for step in moves {
            let (from, to, _) = drawn(step);
            assert_eq!(char::from(self.at(from)), step.pod.letter());
            assert!(self.moves().contains(&drawn(step)), "{step:?} is illegal");
            self = self.after(from, to);
        }
        assert!(self.is_sorted(), "the moves leave the burrow unsorted");
        moves.iter().map(|step| step.energy).sum()
    }
}

/// A move as [`Diagram::moves`] gives it.
pub fn drawn(step: &Move) -> (Cell, Cell, u64) {
    ((step.from.row + 1, step.from.column + 1), (step.to.row + 1, step.to.column + 1), step.energy)
}

/// A legal position with uneven gaps between its doors, and some amphipods in the hallway.
pub fn random_burrow(rng: &mut fastrand::Rng, rooms: usize, depth: usize, ends: usize) -> Burrow {
    let mut top = "#".repeat(rng.usize(0..=ends));
    for room in 0..rooms {
        top += &"#".repeat(if room == 0 { 0 } else { rng.choice([1, 1, 1, 2, 3]).unwrap() });
        top += ".";
    }
    top += &"#".repeat(rng.usize(0..=ends));
    random_position(rng, &top, depth)
}

/// A legal position over rooms where `top` has dots.
pub fn random_position(rng: &mut fastrand::Rng, top: &str, depth: usize) -> Burrow {
    let (doors, mut stops): (Vec<_>, Vec<_>) = (0..top.len()).partition(|&at| &top[at..=at] == ".");
    let mut pods: Vec<_> =
        (0..doors.len() * depth).map(|index| b'A' + (index / depth) as u8).collect();
    // Few swaps leave many at home, as late in a game.
    for _ in 0..rng.usize(1..=pods.len() * 2) {
        let (a, b) = (rng.usize(..pods.len()), rng.usize(..pods.len()));
        pods.swap(a, b);
    }
    let mut rooms: Vec<_> = pods.chunks(depth).map(<[u8]>::to_vec).collect();
    let mut hallway = vec![b'.'; top.len()];
    rng.shuffle(&mut stops);
    for &stop in stops.iter().take(rng.choice([0, 0, 1, 2, 3, 5]).unwrap()) {
        hallway[stop] = rooms[rng.usize(..doors.len())].pop().unwrap_or(b'.');
    }
    let wall = "#".repeat(top.len());
    let mut rows = vec![wall.clone().into_bytes(), hallway];
    for level in (0..depth).rev() {
        let mut row = top.as_bytes().to_vec();
        for (&door, room) in doors.iter().zip(&rooms) {
            row[door] = room.get(level).copied().unwrap_or(b'.');
        }
        rows.push(row);
    }
    rows.push(wall.into_bytes());
    let text: String = rows.iter().map(|row| format!("#{}#\n", row.escape_ascii())).collect();
    Burrow::parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}
