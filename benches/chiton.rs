//! Chiton: leastway's engines beside a plain Dijkstra and two crates, from puzzle size upwards.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::time::Duration;

use leastway::chiton::{Backend, Engine, Grid, Search};
use leastway::generate::{self, GridKind};
use leastway::{Control, Puzzle};

use crate::harness::{Bench, Contender, LEASTWAY, size};

const ONE_THREAD: Control<'static> = Control::new().threads(1);
/// A contender climbs no higher on the ladder once a run takes this long.
const TOO_SLOW: Duration = Duration::from_millis(300);

/// Add a line here to enter your own solver.
const CONTENDERS: &[Contender<u64>] = &[
    (LEASTWAY, |text| both_parts(text, Engine::Auto)),
    ("blocks", |text| both_parts(text, Engine::Blocks)),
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
/// The `advent-of-code` crate refuses a longer text.
const CRATE_MAX_BYTES: usize = 200_000;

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

/// Every contender at puzzle size.
pub fn puzzle(bench: &mut Bench) {
    bench.puzzle(Puzzle::Chiton, CONTENDERS, |text| [1, 5].map(|n| plain(&Tiled::new(text, n))));
}

/// Caves beyond puzzle size. Those that are tiled repeat the first input.
pub fn large(bench: &mut Bench) {
    let input = bench.first_input(Puzzle::Chiton);
    let grid = Grid::parse(&input.text).unwrap();
    tile_ladder(bench, &grid, &input.name);
    engines(bench, &grid, &input.name);
    million_tiles(bench, &grid, &input.name);
    untiled(bench);
}

/// Every contender on ever larger inputs. Each is the grid written out several times each way, so
/// that any solver of the puzzle can take it, and part 2 repeats that five times again.
fn tile_ladder(bench: &mut Bench, grid: &Grid, source: &str) {
    let mut climbing = CONTENDERS.to_vec();
    for &copies in size(&[2, 4, 10, 20][..], &[2]) {
        let text = LazyCell::new(|| grid.tiled(copies, copies).unwrap().to_string());
        let expected = LazyCell::new(|| both_parts(&text, Engine::Bucket));
        let bytes = (grid.rows() * (grid.columns() + 1)) * (copies * copies) as usize;
        climbing.retain(|&(name, _)| name != "advent-of-code" || bytes <= CRATE_MAX_BYTES);
        let mut rung = bench.compare(
            &format!("chiton/ladder, {0}x{0} tiles", 5 * copies),
            &format!("Parsing and both parts of {source}, written out {copies} times each way."),
        );
        climbing.retain(|&(name, solve)| {
            let time = rung.contend(name, || *expected, || solve(black_box(&text)));
            name == LEASTWAY || time.is_none_or(|time| time < TOO_SLOW)
        });
    }
}

/// Each engine, backend and number of threads on one large cave.
fn engines(bench: &mut Bench, grid: &Grid, source: &str) {
    let tiles = size(100, 18);
    let cave = search(grid, tiles);
    let sweep = cave.engine(Engine::Sweep);
    let mut searches = vec![(LEASTWAY.to_owned(), cave)];
    searches.extend([Engine::Blocks, Engine::Bucket].map(|e| (e.to_string(), cave.engine(e))));
    searches
        .extend(Backend::available().map(|each| (format!("sweep, {each}"), sweep.backend(each))));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for threads in (1..=cores.ilog2()).map(|power| 1 << power) {
        let control = Control::new().threads(threads);
        searches.push((format!("sweep, {threads} threads"), sweep.control(control)));
    }
    let expected = LazyCell::new(|| least_risk(cave.engine(Engine::Bucket)));
    let about =
        format!("The search of {source} at {tiles}×{tiles} tiles, on one thread unless stated.");
    let mut comparison = bench.compare("chiton/engines", &about);
    for (name, search) in searches {
        comparison.contend(&name, || *expected, || least_risk(search));
    }
}

/// No other engine reaches this size, so the check is that the proof closed, on every backend.
fn million_tiles(bench: &mut Bench, grid: &Grid, source: &str) {
    let search = search(grid, 1_000_000).engine(Engine::Periodic);
    let about = format!("The periodic proof for {source}, repeated a million times each way.");
    let mut comparison = bench.compare("chiton/a million tiles", &about);
    comparison.contend(
        LEASTWAY,
        || least_risk(search.backend(Backend::Portable)),
        || least_risk(search),
    );
}

fn untiled(bench: &mut Bench) {
    let both = [(LEASTWAY, Engine::Auto), ("bucket", Engine::Bucket)];
    for (kind, side, engines) in [
        (GridKind::Uniform, 10_000, &both[..1]),
        (GridKind::Winding, 300, &both),
        (GridKind::Winding, 2000, &both),
    ] {
        let side = size(side, side / 10);
        let text = LazyCell::new(|| generate::grid(kind, side, side, 1).unwrap());
        let solve = |engine| least_risk(search(&Grid::parse(&*text).unwrap(), 1).engine(engine));
        let expected = LazyCell::new(|| solve(Engine::Radix));
        let mut comparison = bench.compare(
            &format!("chiton/{kind}, {side}x{side} cells"),
            "Parsing and the search of a generated grid, untiled, on one thread.",
        );
        for &(name, engine) in engines {
            comparison.contend(name, || *expected, || solve(engine));
        }
    }
}
