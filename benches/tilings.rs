//! The periodic proof on tiles and questions of every kind, beside one sweep for scale.

use std::cell::LazyCell;
use std::f64::consts::TAU;
use std::hint::black_box;

use leastway::chiton::{Cell, Engine, Grid, Search};
use leastway::generate::{self, GridKind};
use leastway::{Control, Puzzle};

use crate::harness::{Bench, size};

const ONE_THREAD: Control<'static> = Control::new().threads(1);

/// A name, the tiles down and across, and the ends as eighths of the cave's height and width.
type Question = (&'static str, [u64; 2], [[u64; 2]; 2]);

const QUESTIONS: [Question; 5] = [
    ("corners", [632_510, 996_580], [[0, 0], [8, 8]]),
    ("other corners", [1_000_000, 1_000_000], [[8, 0], [0, 8]]),
    ("inner", [598_873, 760_479], [[5, 2], [1, 7]]),
    ("one edge", [515_403, 574_999], [[0, 0], [0, 8]]),
    ("thin", [2, 1_000_000_000], [[0, 0], [8, 8]]),
];

fn tiles() -> [(&'static str, Grid); 4] {
    let side = size(100, 20);
    let rough = |rows, columns| generate::grid(GridKind::Puzzle, rows, columns, 1).unwrap();
    let wave = |at: usize, cycles: f64| (TAU * cycles * at as f64 / side as f64).sin();
    let hills = (0..side * side)
        .map(|cell| (5.5 + 2.2 * (wave(cell / side, 1.3) + wave(cell % side, 0.8))) as u8);
    [
        ("rough", rough(side, side).parse().unwrap()),
        ("smooth", Grid::from_risks(side, &hills.collect::<Vec<_>>()).unwrap()),
        ("striped", rough(1, side).repeat(side).parse().unwrap()),
        ("oblong", rough(side / 5, side - 17).parse().unwrap()),
    ]
}

/// No other engine reaches these sizes, so the check is that the proof closed, and that its route
/// leads to the goal at that price.
pub fn all(bench: &mut Bench) {
    let input = bench.first_input(Puzzle::Chiton);
    let (grid, side) = (Grid::parse(&input.text).unwrap(), size(300, 10));
    let about = format!(
        "The proof, with its route, across up to a billion generated tiles a side, and for scale \
         the sweep of {} at {side}×{side} tiles. All are on one thread.",
        input.name
    );
    let mut comparison = bench.compare("chiton/any tiling", &about);
    let swept = Search::new(grid.tiled(side, side).unwrap()).control(ONE_THREAD);
    let risk = |engine| black_box(swept).engine(engine).solve().unwrap().risk;
    comparison.contend("sweep", || risk(Engine::Periodic), || risk(Engine::Sweep));

    for (kind, grid) in &tiles() {
        for (question, [down, across], ends) in QUESTIONS {
            let cave = grid.tiled(down, across).unwrap();
            let Cell { row, column, .. } = cave.last();
            let [from, to] = ends.map(|[y, x]| Cell::new(row * y / 8, column * x / 8));
            let search = Search::new(cave).from(from).to(to).control(ONE_THREAD);
            let priced = LazyCell::new(|| cave.follow(from, &search.legs().unwrap().1).unwrap());
            let prove = || (to, black_box(search).legs().unwrap().0.risk);
            comparison.contend(&format!("{kind}, {question}"), || *priced, prove);
        }
    }
}
