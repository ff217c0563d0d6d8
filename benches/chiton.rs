//! Chiton: leastway's engines beside a plain Dijkstra and two crates, from puzzle size upwards.

mod common;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use common::{contend, group, inputs, is_timing};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leastway::chiton::{Backend, Engine, Grid, Search};
use leastway::generate::{self, GridKind};
use leastway::{Control, Puzzle};

const SAMPLE: &str = include_str!("../inputs/chiton.txt");
const ONE_THREAD: Control<'static> = Control::new().threads(1);

/// Takes the puzzle's text, and gives both answers.
type Solver = fn(&str) -> [u64; 2];

/// Add a line here to race your own solver.
const CONTENDERS: &[(&str, Solver)] = &[
    ("sweep", |text| both_parts(text, Engine::Sweep)),
    ("bucket", |text| both_parts(text, Engine::Bucket)),
    ("radix", |text| both_parts(text, Engine::Radix)),
    ("plain", |text| [1, 5].map(|tiles| plain(&Tiled::new(text, tiles)))),
    ("pathfinding", |text| [1, 5].map(|tiles| with_pathfinding(&Tiled::new(text, tiles)))),
    ("advent-of-code", |text| {
        [1, 2].map(|part| {
            advent_of_code::solve(2021, 15, part, text.trim()).unwrap().parse().unwrap()
        })
    }),
];

fn both_parts(text: &str, engine: Engine) -> [u64; 2] {
    let grid = Grid::parse(text).unwrap();
    [1, 5].map(|tiles| least_risk(search(&grid, tiles).engine(engine)))
}

fn search(grid: &Grid, tiles: u64) -> Search<'_> {
    Search::new(grid.tiled(tiles, tiles).unwrap()).control(ONE_THREAD)
}

fn least_risk(search: Search<'_>) -> u64 {
    black_box(search).solve().unwrap().risk
}

/// A tiled grid written out in full, for the contenders that need one.
struct Tiled {
    columns: usize,
    risks: Vec<u8>,
}

impl Tiled {
    fn new(text: &str, tiles: usize) -> Self {
        let lines: Vec<&[u8]> = text.split_whitespace().map(str::as_bytes).collect();
        let mut risks = Vec::new();
        for (down, line) in (0..tiles).flat_map(|down| lines.iter().map(move |line| (down, line))) {
            for across in 0..tiles {
                risks.extend(
                    line.iter().map(|digit| (digit - b'1' + ((down + across) % 9) as u8) % 9 + 1),
                );
            }
        }
        Self { columns: lines[0].len() * tiles, risks }
    }

    fn moves(&self, cell: usize) -> impl Iterator<Item = (usize, u64)> + use<'_> {
        let column = cell % self.columns;
        let up = cell.checked_sub(self.columns);
        let down = Some(cell + self.columns).filter(|&next| next < self.risks.len());
        let sides =
            [(column > 0).then(|| cell - 1), (column + 1 < self.columns).then_some(cell + 1)];
        [up, down].into_iter().chain(sides).flatten().map(|next| (next, self.risks[next].into()))
    }
}

/// Dijkstra's search as a textbook gives it.
fn plain(grid: &Tiled) -> u64 {
    let mut best = vec![u64::MAX; grid.risks.len()];
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((distance, cell))) = heap.pop() {
        if cell + 1 == best.len() {
            return distance;
        }
        for (next, risk) in grid.moves(cell) {
            if distance + risk < best[next] {
                best[next] = distance + risk;
                heap.push(Reverse((best[next], next)));
            }
        }
    }
    unreachable!("every cell can be reached")
}

fn with_pathfinding(grid: &Tiled) -> u64 {
    let is_goal = |&cell: &usize| cell + 1 == grid.risks.len();
    pathfinding::prelude::dijkstra(&0, |&cell| grid.moves(cell), is_goal).unwrap().1
}

/// The size to time, or a small one when the benchmarks only run as tests.
fn size<T>(timed: T, tested: T) -> T {
    if is_timing() { timed } else { tested }
}

/// The tile that the larger workloads repeat: the first of the user's inputs, or the sample.
fn tile() -> (String, Grid) {
    let text = inputs(Puzzle::Chiton, SAMPLE).swap_remove(0).1;
    let grid = Grid::parse(&text).unwrap();
    (text, grid)
}

fn cells(grid: &Grid, tiles: u64) -> Throughput {
    Throughput::Elements((grid.rows() * grid.columns()) as u64 * tiles * tiles)
}

fn puzzle(criterion: &mut Criterion) {
    let mut group = group(criterion, "chiton/parse and both parts");
    for (name, text) in inputs(Puzzle::Chiton, SAMPLE) {
        let expected = LazyCell::new(|| [1, 5].map(|tiles| plain(&Tiled::new(&text, tiles))));
        for (contender, solve) in CONTENDERS {
            contend(&mut group, contender, &name, || *expected, || solve(black_box(&text)));
        }
    }
}

fn tile_ladder(criterion: &mut Criterion) {
    let (mut group, (text, grid)) = (group(criterion, "chiton/tiles, already parsed"), tile());
    for tiles in size(&[10, 20, 50, 100, 200][..], &[6]).iter().copied() {
        let (search, name) = (search(&grid, tiles), tiles.to_string());
        let expected = LazyCell::new(|| {
            least_risk(search.engine(if tiles <= 100 { Engine::Bucket } else { Engine::Periodic }))
        });
        group.throughput(cells(&grid, tiles));
        // Each contender stops where ten runs would take over a minute.
        for (engine, most) in [
            (Engine::Sweep, 200),
            (Engine::Periodic, 200),
            (Engine::Bucket, 100),
            (Engine::Radix, 20),
        ] {
            if tiles <= most {
                contend(
                    &mut group,
                    engine.name(),
                    &name,
                    || *expected,
                    || least_risk(search.engine(engine)),
                );
            }
        }
        if tiles <= 20 {
            let tiled = Tiled::new(&text, tiles as usize);
            contend(&mut group, "plain", &name, || *expected, || plain(&tiled));
            contend(&mut group, "pathfinding", &name, || *expected, || with_pathfinding(&tiled));
        }
    }
}

/// No other engine reaches this size, so the check is that the proof closed, on every backend.
fn million_tiles(criterion: &mut Criterion) {
    let (mut group, (_, grid)) =
        (group(criterion, "chiton/a million tiles a side, already parsed"), tile());
    let search = search(&grid, 1_000_000).engine(Engine::Periodic);
    let expected = || search.backend(Backend::Portable).solve().unwrap().bounds.unwrap().lower;
    contend(&mut group, "periodic", "1000000", expected, || least_risk(search));
}

fn threads_and_backends(criterion: &mut Criterion) {
    let (mut group, (_, grid)) =
        (group(criterion, "chiton/sweep of 100 tiles, already parsed"), tile());
    let tiles = size(100, 18);
    let sweep = search(&grid, tiles).engine(Engine::Sweep);
    let expected = LazyCell::new(|| least_risk(sweep.engine(Engine::Bucket)));
    group.throughput(cells(&grid, tiles));
    for backend in Backend::available() {
        contend(
            &mut group,
            "backend",
            backend.name(),
            || *expected,
            || least_risk(sweep.backend(backend)),
        );
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for threads in (0..=cores.ilog2()).map(|power| 1 << power) {
        let sweep = sweep.control(Control::new().threads(threads));
        contend(&mut group, "threads", &threads.to_string(), || *expected, || least_risk(sweep));
    }
}

fn untiled(criterion: &mut Criterion) {
    let mut group = group(criterion, "chiton/parse and solve one large tile");
    let workloads = [
        (GridKind::Uniform, 10_000, &[Engine::Auto][..]),
        (GridKind::Winding, 300, &[Engine::Auto, Engine::Bucket]),
        (GridKind::Winding, 2000, &[Engine::Auto, Engine::Bucket]),
    ];
    for (kind, side, engines) in workloads {
        let side = size(side, side / 10);
        let text = LazyCell::new(|| generate::grid(kind, side, side, 1).unwrap());
        let solve = |engine| least_risk(search(&Grid::parse(&*text).unwrap(), 1).engine(engine));
        group.throughput(Throughput::Elements((side * side) as u64));
        for &engine in engines {
            let name = format!("{} {side}", kind.name());
            contend(&mut group, engine.name(), &name, || solve(Engine::Radix), || solve(engine));
        }
    }
}

criterion_group!(benches, puzzle, tile_ladder, million_tiles, threads_and_backends, untiled);
criterion_main!(benches);
