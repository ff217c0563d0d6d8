//! Mazes as sets of cells, droid programs that hold them, and their answers by a plain search.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use leastway::intcode::Program;

use super::assembler::assemble;

/// A row and a column.
pub type Place = (i64, i64);

/// The steps for the commands 1 to 4.
pub const STEPS: [Place; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub fn plus(a: Place, b: Place) -> Place {
    (a.0 + b.0, a.1 + b.1)
}

/// A maze whose floor has no negative coordinate.
#[derive(Clone, Debug)]
pub struct Plan {
    pub floor: BTreeSet<Place>,
    pub start: Place,
    pub oxygen: Place,
}

/// How a droid keeps its maze and its position.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    /// It patches the address of a load, as the puzzle's programs do.
    Patched,
    /// It never changes its code. The relative base is its position.
    Relative,
    /// It has stack frames, a patched jump and opcode, and a far counter, and it writes a trail.
    /// It halts if the trail shows that it was restored wrongly.
    Trail,
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Patched, Self::Relative, Self::Trail];
}

impl Plan {
    /// Corridors by a random depth-first walk, with this share of the other cells cleared too.
    /// Some of those may be out of reach.
    pub fn random(rows: i64, columns: i64, cleared: f64, rng: &mut Rng) -> Self {
        let (mut floor, mut trail) = (BTreeSet::from([(0, 0)]), vec![(0, 0)]);
        while let Some(&here) = trail.last() {
            let beyond = |step| plus(plus(here, step), step);
            let is_fresh = |(row, column): Place| {
                (0..rows).contains(&row)
                    && (0..columns).contains(&column)
                    && !floor.contains(&(row, column))
            };
            let ways: Vec<_> = STEPS.into_iter().filter(|&step| is_fresh(beyond(step))).collect();
            match rng.choice(ways) {
                Some(step) => {
                    floor.extend([plus(here, step), beyond(step)]);
                    trail.push(beyond(step));
                }
                None => drop(trail.pop()),
            }
        }
        let mut corridors = Vec::from_iter(floor.iter().copied());
        rng.shuffle(&mut corridors);
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        floor.extend(cells.filter(|_| rng.f64() < cleared));
        Self { floor, start: corridors[0], oxygen: corridors[1] }
    }

    /// The minute at which oxygen reaches each cell.
    pub fn minutes(&self) -> BTreeMap<Place, u64> {
        flood(self.oxygen, |place| self.floor.contains(&place))
    }

    pub fn answers(&self) -> (u64, u64) {
        let minutes = self.minutes();
        (minutes[&self.start], minutes.into_values().max().unwrap())
    }

    pub fn droid(&self, encoding: Encoding) -> Program {
        let width = self.floor.iter().map(|place| place.1).max().unwrap() + 3;
        let index = |(row, column): Place| ((row + 1) * width + column + 1) as usize;
        let mut table = vec![0; index(*self.floor.last().unwrap()) + width as usize + 1];
        self.floor.iter().for_each(|&place| table[index(place)] = 1);
        table[index(self.oxygen)] = 2;
        let source = [PATCHED, RELATIVE, TRAIL][encoding as usize]
            .replace("WIDTH", &width.to_string())
            .replace("START", &index(self.start).to_string())
            .replace("CELLS", &table.len().to_string());
        Program::from([assemble(&source), table].concat())
    }
}

pub fn flood(source: Place, is_floor: impl Fn(Place) -> bool) -> BTreeMap<Place, u64> {
    let (mut found, mut queue) = (BTreeMap::from([(source, 0)]), VecDeque::from([source]));
    while let Some(here) = queue.pop_front() {
        for there in STEPS.map(|step| plus(here, step)) {
            if is_floor(there) && !found.contains_key(&there) {
                found.insert(there, found[&here] + 1);
                queue.push_back(there);
            }
        }
    }
    found
}

const PATCHED: &str = "
next:   in   [t]
        add  steps+-1 [t] [step+1]
step:   add  [0] [here] [there]
        add  end [there] [load+1]
load:   add  [0] 0 [t]
        out  [t]
        jz   [t] next
        add  [there] 0 [here]
        jz   0 next
steps:  data -WIDTH WIDTH -1 1
here:   data START
there:  data 0
t:      data 0
";

const RELATIVE: &str = "
        base end+START
next:   in   [step]
        lt   [step] 3 [t]
        mul  [step] 2 [step]
        add  [step] -7 [step]
        jz   [t] go
        add  [step] 4 [step]
        mul  [step] WIDTH [step]
go:     base [step]
        out  {0}
        jnz  {0} next
        mul  [step] -1 [step]
        base [step]
        jz   0 next
step:   data 0
t:      data 0
";

/// Each cell entered is marked with `status + 3 * moves`, and the droid checks its own cell's
/// mark against its count of moves. A cell that is already marked has a bad status.
const TRAIL: &str = "
        base end+CELLS
next:   in   {1}
        add  reply 0 {0}
        jnz  1 move
reply:  out  {1}
        jz   0 next
move:   base 3                  ; {-3} return address, {-2} command and status
        add  end [here] [own+1]
own:    lt   [0] [1000000000000] {0}
        jnz  {0} lost
        add  end [here] [late+1]
late:   add  [0] -3 {0}
        lt   {0} [1000000000000] {0}
        jz   {0} lost
        add  cases+-1 {-2} [switch+2]
        add  1001 0 [turn]
switch: jz   0 [0]
north:  add  1002 0 [turn]
south:  add  WIDTH 0 {-1}
        jz   0 look
west:   add  1002 0 [turn]
east:   add  1 0 {-1}
look:   add  {-1} 0 [t]
        mul  [turn] -1 [turn+2]
        add  [turn+2] 1001 [turn+2]
turn:   add  [t] 0 [t]          ; add 0, or multiply by -1
        add  [t] [here] {-1}
        add  end {-1} [load+1]
load:   add  [0] 0 {-2}
        jz   {-2} return
        add  {-1} 0 [here]
        add  [1000000000000] 3 [1000000000000]
        add  end {-1} [mark+3]
mark:   add  {-2} [1000000000000] [0]
return: base -3
        jz   0 {0}
lost:   halt
cases:  data north south west east
here:   data START
t:      data 0
";
