//! Every engine that visits cells, on every backend, gives the reference's distances and routes.

use fastrand::Rng;
use leastway::Control;
use leastway::chiton::{Backend, Cave, Cell, Engine, Grid, Search};
use leastway::generate::{self, GridKind};

use super::reference::{Expanded, Tile};

/// Both queues, and the sweep and the block search on each backend that the CPU has.
fn searches(cave: Cave<'_>) -> impl Iterator<Item = Search<'_>> {
    let on_vectors = Backend::available().flat_map(move |backend| {
        [Engine::Sweep, Engine::Blocks]
            .map(|engine| Search::new(cave).engine(engine).backend(backend))
    });
    on_vectors.chain(
        [Engine::Auto, Engine::Bucket, Engine::Radix]
            .map(|engine| Search::new(cave).engine(engine)),
    )
}

fn assert_every_distance(search: Search<'_>, plain: &Expanded, expected: &[u64], seed: u64) {
    let distances = search.distances().unwrap();
    for (index, &expected) in expected.iter().enumerate() {
        let cell = plain.cell(index);
        assert_eq!(distances.get(cell), Some(expected), "seed {seed}, {cell}, {search:?}");
    }
}

fn assert_route(
    search: Search<'_>,
    plain: &Expanded,
    (from, to): (Cell, Cell),
    expected: u64,
    seed: u64,
) {
    let search = search.from(from).to(to);
    assert_eq!(search.solve().unwrap().risk, expected, "seed {seed}, {search:?}");
    let (solution, route) = search.route().unwrap();
    assert_eq!(
        (solution.risk, plain.replay(from, &route)),
        (expected, (to, expected)),
        "seed {seed}, {search:?}"
    );
}

#[test]
fn small_grids_that_catch_shortcuts() {
    let long_and_dear = "9".repeat(7300);
    let cases = [
        ("must go up", "1911119\n1919919\n1119911", 12, 183),
        ("must go left", "19999\n19111\n19191\n19191\n11191", 14, 212),
        ("9 wraps to 1", "9", 0, 36),
        ("not square", "11111\n95291", 5, 119),
        ("misleads a heuristic", "1222\n3992\n1992\n1111", 8, 140),
        ("the start is free", "921\n131", 4, 91),
        ("blank last line", "182\n731\n564\n\n", 15, 100),
        ("CRLF", "182\r\n731\r\n564", 15, 100),
        ("past 16 bits", &long_and_dear, 65691, 80328),
    ];
    for (name, text, part1, part2) in cases {
        let grid = Grid::parse(text).unwrap();
        for (tiles, expected) in [(1, part1), (5, part2)] {
            for search in searches(grid.tiled(tiles, tiles).unwrap()) {
                assert_eq!(search.solve().unwrap().risk, expected, "{name}, {search:?}");
            }
        }
    }
}

#[test]
fn sizes_round_every_block_and_strip_boundary() {
    for backend in
        Backend::ALL.iter().filter(|&&backend| !Backend::available().any(|b| b == backend))
    {
        eprintln!("skipped the {} backend, which this CPU lacks", backend.name());
    }
    let edges = [1, 2, 3, 15, 16, 17, 31, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257];
    for seed in 0..90 {
        let mut rng = Rng::with_seed(seed);
        let mut side = || {
            let cells =
                if rng.bool() { edges[rng.usize(..edges.len())] } else { rng.usize(1..200) };
            (cells, rng.u64(1..=(300 / cells as u64).max(1)))
        };
        let ((rows, down), (columns, across)) = (side(), side());
        let tile = Tile::random(&mut rng, rows, columns);
        let (grid, plain) = (tile.grid(), tile.expand(down, across));
        let expected = plain.distances(Cell::new(0, 0));
        for search in searches(grid.tiled(down, across).unwrap()) {
            assert_every_distance(search, &plain, &expected, seed);
        }
    }
}

#[test]
fn any_two_cells() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (rows, columns, down, across) =
            (rng.usize(1..40), rng.usize(1..40), rng.u64(1..7), rng.u64(1..7));
        let tile = Tile::random(&mut rng, rows, columns);
        let (grid, plain) = (tile.grid(), tile.expand(down, across));
        // Edges and cells near them are likely, so that corners and cropped views are too.
        let mut along = |side: usize| match rng.u8(..6) {
            0 | 1 => 0,
            2 | 3 => side - 1,
            4 => rng.usize(..side.min(4)),
            _ => rng.usize(..side),
        } as u64;
        let [from, to] = [(); 2].map(|()| Cell::new(along(plain.rows), along(plain.columns)));
        let expected = plain.distances(from);
        for search in searches(grid.tiled(down, across).unwrap()) {
            assert_route(search, &plain, (from, to), expected[plain.index(to)], seed);
            assert_every_distance(search.from(from), &plain, &expected, seed);
        }
    }
}

#[test]
fn near_cells_of_a_vast_cave_need_only_their_surroundings() {
    let tile = Tile::random(&mut Rng::with_seed(1), 10, 10);
    let (grid, plain) = (tile.grid(), tile.expand(30, 30));
    let expected = plain.distances(Cell::new(150, 140))[plain.index(Cell::new(141, 152))];
    // Nine tiles on, the risks are the same.
    let far = 90 * 1_000_000_000_000;
    let search = Search::new(grid.tiled(1 << 50, 1 << 50).unwrap());
    let search = search.from(Cell::new(far + 150, far + 140)).to(Cell::new(far + 141, far + 152));
    assert_eq!(search.solve().unwrap().risk, expected);
}

#[test]
fn long_caves_whose_totals_pass_16_bits() {
    for (seed, (down, across)) in (0..).zip([(1, 1300), (1300, 1), (7, 700), (700, 7)]) {
        let mut rng = Rng::with_seed(seed);
        let tile = Tile::from_fn(20, 21, |_, _| rng.u8(b'1'..=b'9'));
        let (grid, plain) = (tile.grid(), tile.expand(down, across));
        let (cave, expected) = (grid.tiled(down, across).unwrap(), plain.least_risk());
        assert!(expected > if down.min(across) == 1 { 1 << 16 } else { 1 << 15 });
        for backend in Backend::available() {
            let search = Search::new(cave).engine(Engine::Sweep).backend(backend);
            assert_eq!(search.solve().unwrap().engine, Engine::Sweep);
            assert_route(search, &plain, (Cell::new(0, 0), cave.last()), expected, seed);
        }
    }
}

#[test]
fn any_number_of_threads() {
    let tile = Tile::from_text(&generate::grid(GridKind::Puzzle, 101, 97, 2).unwrap());
    let (grid, plain) = (tile.grid(), tile.expand(21, 22));
    let expected = plain.distances(Cell::new(0, 0));
    for threads in [1, 2, 3, 4] {
        let search =
            Search::new(grid.tiled(21, 22).unwrap()).control(Control::new().threads(threads));
        assert_eq!(search.solve().unwrap().engine, Engine::Sweep);
        assert_every_distance(search, &plain, &expected, threads as u64);
    }
}

/// A corridor that runs right for `length` cells, back again far below, and then on to the goal.
fn hairpin(length: usize) -> Tile {
    let (gap, columns) = (length / 3, length + 1);
    Tile::from_fn(2 * gap + 1, columns, |row, column| {
        let on_corridor = row % gap == 0 || column == if row < gap { length } else { 0 };
        if on_corridor { b'1' } else { b'9' }
    })
}

/// A cheap corridor that spirals in to the centre.
fn spiral(side: usize, gap: usize) -> Tile {
    let mut tile = Tile::from_fn(side, side, |_, _| b'9');
    let (mut row, mut column, mut length) = (0, 0, side - 1);
    for (turn, (down, across)) in [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().cycle().enumerate()
    {
        if turn > 2 && turn % 2 == 1 {
            let Some(shorter) = length.checked_sub(gap) else { break };
            length = shorter;
        }
        for _ in 0..length {
            (row, column) =
                (usize::wrapping_add_signed(row, down), usize::wrapping_add_signed(column, across));
            tile.0[row][column] = b'1';
        }
    }
    tile
}

/// Cheap stairs that run down to the left and up to the right: each step needs a pass of its own.
fn stairs(side: usize) -> Tile {
    Tile::from_fn(
        side,
        side,
        |row, column| if (row + column) % 24 < 2 || row == 0 { b'1' } else { b'9' },
    )
}

#[test]
fn winding_grids_stay_exact_through_every_fallback() {
    let serpentine = Tile::from_text(&generate::grid(GridKind::Winding, 300, 280, 1).unwrap());
    let cases = [
        (hairpin(60), Some(Engine::Sweep)),
        // These turn back further than the first rings reach, and than the deepest.
        (hairpin(400), Some(Engine::Sweep)),
        (hairpin(2400), Some(Engine::Blocks)),
        // This one spends the budget.
        (stairs(600), Some(Engine::Blocks)),
        (spiral(300, 20), None),
        (serpentine, None),
    ];
    for (case, (tile, engine)) in (0..).zip(cases) {
        let (grid, plain) = (tile.grid(), tile.expand(1, 1));
        let expected = plain.distances(Cell::new(0, 0));
        for backend in Backend::available() {
            let search = Search::new(grid.cave()).backend(backend);
            let solution = search.solve().unwrap();
            assert_eq!(Some(&solution.risk), expected.last(), "case {case}, {backend:?}");
            assert_eq!(
                solution.engine,
                engine.unwrap_or(solution.engine),
                "case {case}, {backend:?}"
            );
        }
        assert_every_distance(Search::new(grid.cave()), &plain, &expected, case);
    }
}
