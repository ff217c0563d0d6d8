//! The periodic engine gives the sweep's answer on any tiling, with a route that has it.

use std::ops::ControlFlow;

use fastrand::Rng;
use leastway::chiton::{Backend, Cave, Cell, Engine, Error, Grid, Leg, Legs, Search};
use leastway::{Control, Direction, Progress, Route, Stopped};

use super::reference::Tile;

fn sample() -> Grid {
    Grid::parse(include_str!("../../../inputs/chiton.txt")).unwrap()
}

/// A rough, striped or smooth tile of any shape.
fn any_tile(rng: &mut Rng) -> Tile {
    let (rows, columns) = match rng.u8(..8) {
        0 => (rng.usize(16..=40), rng.usize(1..=2)),
        1 => (rng.usize(1..=2), rng.usize(16..=40)),
        _ => (rng.usize(1..=12), rng.usize(1..=12)),
    };
    let (rough, waves) = (Tile::random(rng, rows, columns), [rng.f64(), rng.f64()]);
    match rng.u8(..6) {
        0 => Tile::from_fn(rows, columns, |_, column| rough.0[0][column]),
        1 => Tile::from_fn(rows, columns, |row, _| rough.0[row][0]),
        2 => Tile::from_fn(rows, columns, |row, column| {
            b'1' + (4.5 + 4.4 * (waves[0] * row as f64 - waves[1] * column as f64).sin()) as u8
        }),
        _ => rough,
    }
}

/// A square, oblong or thin cave, whose sides have up to about `side` cells.
fn any_cave<'a>(rng: &mut Rng, grid: &'a Grid, side: u64) -> Cave<'a> {
    let mut tiles = |cells: usize| rng.u64(side / 4..side) / cells as u64;
    let (down, across) = (tiles(grid.rows()), tiles(grid.columns()));
    let (down, across) = match rng.u8(..6) {
        0 => (rng.u64(1..=8), 8 * across),
        1 => (8 * down, rng.u64(1..=8)),
        2 | 3 => (down, down),
        _ => (down, across),
    };
    grid.tiled(down, across).unwrap()
}

/// A cell in a corner, on an edge, near either, or anywhere.
fn any_cell(rng: &mut Rng, cave: Cave<'_>) -> Cell {
    let mut along = |last: u64| {
        let inset = if rng.bool() { 0 } else { rng.u64(..=last.min(30)) };
        [inset, inset, last - inset, last - inset, rng.u64(..=last)][rng.usize(..5)]
    };
    Cell::new(along(cave.last().row), along(cave.last().column))
}

/// Where some steps end, and what they cost, one by one.
fn replay(cave: Cave<'_>, from: Cell, route: &Route) -> (Cell, u64) {
    assert_eq!(route.cells(from).count(), route.steps().len() + 1, "the route leaves the cave");
    let risks = route.cells(from).skip(1).map(|cell| u64::from(cave.risk(cell).unwrap()));
    (route.cells(from).last().unwrap(), risks.sum())
}

/// The same for legs. A leg that repeats must end on the same ground, so its first and last time
/// stand for the rest.
fn replay_legs(grid: &Grid, cave: Cave<'_>, from: Cell, legs: &Legs) -> (Cell, u64) {
    legs.legs().iter().fold((from, 0), |(from, total), Leg { route, repeat }| {
        let (to, risk) = replay(cave, from, route);
        let (down, across) =
            (to.row as i64 - from.row as i64, to.column as i64 - from.column as i64);
        let (height, width, more) = (grid.rows() as i64, grid.columns() as i64, *repeat as i64 - 1);
        let ground = [down % height, across % width, (down / height + across / width) % 9];
        assert!(more == 0 || ground == [0; 3], "a leg does not end on the same ground");
        let on = |at: u64, by: i64| at.checked_add_signed(more * by).unwrap();
        let (end, _) = replay(cave, Cell::new(on(from.row, down), on(from.column, across)), route);
        (end, total + risk * repeat)
    })
}

#[test]
fn any_tiling_agrees_with_the_sweep() {
    let mut proved = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let grid = any_tile(&mut rng).grid();
        let cave = any_cave(&mut rng, &grid, 900);
        let (from, to) = (any_cell(&mut rng, cave), any_cell(&mut rng, cave));
        let search = Search::new(cave).from(from).to(to);
        let exact = search.engine(Engine::Sweep).solve().unwrap().risk;
        let (solution, route) = search.engine(Engine::Periodic).route().unwrap();
        assert_eq!(
            (solution.risk, replay(cave, from, &route)),
            (exact, (to, exact)),
            "seed {seed}"
        );
        assert_eq!(search.solve().unwrap().risk, exact, "seed {seed}");
        proved += usize::from(solution.engine == Engine::Periodic);
    }
    assert!(proved > 350, "only {proved} were proved");
}

#[test]
fn vast_caves_are_proved_with_a_route() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let grid = any_tile(&mut rng).grid();
        let side = 10_u64.pow(rng.u32(4..=11));
        let cave = any_cave(&mut rng, &grid, side);
        let (from, to) = (any_cell(&mut rng, cave), any_cell(&mut rng, cave));
        let (solution, legs) = Search::new(cave).from(from).to(to).legs().unwrap();
        assert_eq!(replay_legs(&grid, cave, from, &legs), (to, solution.risk), "seed {seed}");
        assert!(legs.legs().len() <= 10, "seed {seed}");
    }
}

/// These courses are a few laps long, and no edge of the cave holds the floods in.
#[test]
fn near_cells_of_a_vast_cave_agree_with_the_block_search() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let grid = any_tile(&mut rng).grid();
        let cave = grid.tiled(1_000_000_000, 1_000_000_000).unwrap();
        let mut near = || Cell::new(500_000_000 + rng.u64(..500), 300_000_000 + rng.u64(..500));
        let search = Search::new(cave).from(near()).to(near());
        let search = search.control(Control::new().memory_limit(200 << 20));
        let risk = |engine| search.engine(engine).solve().map(|solution| solution.risk);
        assert_eq!(risk(Engine::Periodic), Ok(risk(Engine::Blocks).unwrap()), "seed {seed}");
    }
}

/// From corner to corner, `solve` tries the proof along the diagonal, which shares nothing with the
/// one that gives a route.
#[test]
fn the_two_proofs_agree() {
    let backends: Vec<_> = Backend::available().collect();
    for (seed, side) in (0..).zip((64..76).chain([100, 100, 128, 130])) {
        let mut rng = Rng::with_seed(seed);
        let grid = Tile::random(&mut rng, side, side).grid();
        let tiles = rng.u64(5000..1_000_000_000);
        let cave = grid.tiled(tiles, tiles).unwrap();
        let search = Search::new(cave).backend(backends[seed as usize % backends.len()]);
        let search = if rng.bool() { search } else { search.from(cave.last()).to(Cell::new(0, 0)) };
        let solution = search.solve().unwrap();
        let bounds = solution.bounds.expect("a periodic answer has its proof");
        assert_eq!([bounds.lower, bounds.upper], [solution.risk; 2]);
        assert_eq!(solution, search.legs().unwrap().0, "seed {seed}");
    }
}

/// A one-cell tile makes each diagonal one risk, and a route crosses every diagonal.
#[test]
fn totals_up_to_64_bits() {
    let grid = Grid::parse("1").unwrap();
    for tiles in [1_000_000, 1_000_000_000_007, u64::MAX / 11] {
        for (down, across) in [(tiles, tiles), (tiles, tiles / 3), (1, 2 * tiles)] {
            let steps = down + across - 2;
            let expected = steps / 9 * 45 + (1..=steps % 9).map(|k| k + 1).sum::<u64>();
            let solution = Search::new(grid.tiled(down, across).unwrap()).solve().unwrap();
            assert_eq!((solution.risk, solution.engine), (expected, Engine::Periodic));
        }
    }
    let solve = |down, across| Search::new(grid.tiled(down, across).unwrap()).solve();
    assert_eq!(solve(u64::MAX / 9, u64::MAX / 9), Err(Error::Overflow));
    assert_eq!(solve(2, 1 << 62), Err(Error::Overflow));
    assert_eq!(solve(2, u64::MAX - 2), Err(Error::TooFarApart));
}

#[test]
fn a_few_tiles_are_swept() {
    let grid = Grid::parse("19999\n19111\n19191\n19191\n11191").unwrap();
    let search = Search::new(grid.tiled(5, 5).unwrap()).engine(Engine::Periodic);
    let solution = search.solve().unwrap();
    assert_eq!((solution.risk, solution.engine, solution.bounds), (212, Engine::Sweep, None));
    assert_eq!(search.legs().unwrap().1.legs().len(), 1);
    assert_eq!(search.distances().err(), Some(Error::NotPeriodic));
}

#[test]
fn auto_takes_the_quicker_way_and_the_other_if_memory_is_short() {
    let grid = sample();
    let search = |down, across| Search::new(grid.tiled(down, across).unwrap());
    let within = |bytes| Control::new().memory_limit(bytes);
    assert_eq!(search(20, 10).solve().unwrap().engine, Engine::Sweep);
    assert_eq!(search(300, 200).solve().unwrap().engine, Engine::Periodic);
    let proved = search(60, 60).control(within(10 << 20)).route().unwrap().0;
    assert_eq!(
        (proved.engine, proved.risk),
        (Engine::Periodic, search(60, 60).solve().unwrap().risk)
    );
    let swept = search(1, 9000).control(within(1 << 20)).solve().unwrap();
    assert_eq!((swept.engine, swept.risk), (Engine::Sweep, search(1, 9000).solve().unwrap().risk));
}

#[test]
fn a_proof_short_of_memory_gives_true_bounds_or_is_refused() {
    let grid = sample();
    let cave = grid.tiled(1_000_000, 700_000).unwrap();
    let exact = Search::new(cave).solve().unwrap().risk;
    let within = |bytes| Search::new(cave).control(Control::new().memory_limit(bytes)).solve();
    assert!(matches!(within(1 << 20), Err(Error::Stopped(Stopped::MemoryLimit { .. }))));
    let Err(Error::Unproved(bounds)) = within(1400 << 10) else { panic!("the floods fitted") };
    assert!((bounds.lower..=bounds.upper).contains(&exact), "{bounds:?}");
    assert!(exact - bounds.lower < 1000 && bounds.upper - exact < 100_000, "{bounds:?} {exact}");
}

#[test]
fn a_proof_reports_progress_and_can_be_cancelled() {
    let grid = sample();
    let stop = |progress: Progress| match progress.done {
        ..500_000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let search = Search::new(grid.tiled(1_000_000, 700_000).unwrap());
    assert_eq!(
        search.control(Control::new().observer(&stop)).solve(),
        Err(Stopped::Cancelled.into())
    );
}

#[test]
fn legs_are_priced_as_their_steps_are() {
    let steps = [Direction::Down, Direction::Right, Direction::Up, Direction::Left];
    let (mut inside, mut outside) = (0, 0);
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let (rows, columns) = (rng.usize(1..4), rng.usize(1..4));
        let grid = Tile::random(&mut rng, rows, columns).grid();
        let (cave, from) = (grid.tiled(600, 600).unwrap(), Cell::new(300, 300));
        let leg = |_| {
            let route = (0..rng.usize(..6)).map(|_| steps[rng.usize(..4)]).collect();
            Leg { route, repeat: rng.u64(..300) }
        };
        let legs: Legs = (0..3).map(leg).collect();
        let route: Route = legs.steps().collect();
        let kept = route.cells(from).take_while(|&cell| cave.risk(cell).is_some()).count();
        match cave.follow(from, &legs) {
            Err(Error::Leaves { step, .. }) => {
                assert_eq!(step, kept, "seed {seed}");
                outside += 1;
            }
            priced => {
                assert_eq!(priced, Ok(replay(cave, from, &route)), "seed {seed}");
                inside += 1;
            }
        }
    }
    assert!(inside > 50 && outside > 50, "{inside} and {outside}");
}
