//! The periodic engine's bounds hold, and it answers only when they meet.

use fastrand::Rng;
use leastway::chiton::{Backend, Cell, Engine, Error, Grid, Search};

use super::reference::Tile;

/// The two bounds, which are equal if the engine answered.
fn bounds(search: Search<'_>) -> (u64, u64) {
    match search.engine(Engine::Periodic).solve() {
        Ok(solution) => {
            let bounds = solution.bounds.expect("a periodic answer has its proof");
            assert_eq!((bounds.lower, bounds.upper), (solution.risk, solution.risk));
            (bounds.lower, bounds.upper)
        }
        Err(Error::Unproved(bounds)) => {
            assert!(bounds.lower < bounds.upper);
            (bounds.lower, bounds.upper)
        }
        Err(error) => panic!("{error}"),
    }
}

/// With sides of 1,500 cells or more, the middle is several periods of a small tile long.
#[test]
fn swapping_the_corners_is_answered_from_the_proof() {
    let grid = Grid::parse(include_str!("../../../inputs/chiton.txt")).unwrap();
    let swapped = |tiles, engine| {
        let cave = grid.tiled(tiles, tiles).unwrap();
        Search::new(cave).from(cave.last()).to(Default::default()).engine(engine).solve().unwrap()
    };
    let proved = swapped(20, Engine::Periodic);
    assert_eq!((proved.engine, proved.risk), (Engine::Periodic, swapped(20, Engine::Sweep).risk));
    assert_eq!(
        proved.bounds.map(|bounds| (bounds.lower, bounds.upper)),
        Some((proved.risk, proved.risk))
    );
    assert_eq!(swapped(1_000_000, Engine::Auto).engine, Engine::Periodic);
}

#[test]
fn bounds_hold_on_random_tiles() {
    let backends: Vec<_> = Backend::available().collect();
    let mut proved = 0;
    for seed in 0..32 {
        let mut rng = Rng::with_seed(seed);
        let side = rng.usize(1..=14);
        let tiles = rng.u64(1500..2000) / side as u64;
        let grid = Tile::random(&mut rng, side, side).grid();
        let search = Search::new(grid.tiled(tiles, tiles).unwrap());
        let exact = search.engine(Engine::Bucket).solve().unwrap().risk;
        let (lower, upper) = bounds(search.backend(backends[seed as usize % backends.len()]));
        assert!(lower <= exact && exact <= upper, "seed {seed}: {lower} <= {exact} <= {upper}");
        proved += usize::from(lower == upper);
    }
    assert!(proved >= 24, "only {proved} proofs closed");
}

/// The sweep stands in for Dijkstra's search here, so that many periods are skipped.
#[test]
fn bounds_hold_when_most_of_the_cave_is_skipped() {
    for (seed, side) in (0..).zip([2, 5, 16, 43, 130]) {
        let mut rng = Rng::with_seed(seed);
        let grid = Tile::from_fn(side, side, |_, _| rng.u8(b'1'..=b'9')).grid();
        let tiles = 7000 / side as u64 + seed;
        let search = Search::new(grid.tiled(tiles, tiles).unwrap());
        let exact = search.engine(Engine::Sweep).solve().unwrap().risk;
        let (lower, upper) = bounds(search);
        assert!(lower <= exact && exact <= upper, "seed {seed}: {lower} <= {exact} <= {upper}");
    }
}

/// A one-cell tile makes each diagonal one risk, and a route crosses every diagonal.
#[test]
fn totals_up_to_64_bits() {
    let grid = Grid::parse("1").unwrap();
    for tiles in [1_000_000, 1_000_000_000_007, u64::MAX / 11] {
        let steps = 2 * (tiles - 1);
        let expected = steps / 9 * 45 + (1..=steps % 9).map(|k| k + 1).sum::<u64>();
        let solution = Search::new(grid.tiled(tiles, tiles).unwrap()).solve().unwrap();
        assert_eq!((solution.risk, solution.engine), (expected, Engine::Periodic));
    }
    let too_many = u64::MAX / 9;
    assert_eq!(Search::new(grid.tiled(too_many, too_many).unwrap()).solve(), Err(Error::Overflow));
}

#[test]
fn a_few_tiles_are_swept() {
    let grid = Grid::parse("19999\n19111\n19191\n19191\n11191").unwrap();
    let solution = Search::new(grid.tiled(5, 5).unwrap()).engine(Engine::Periodic).solve().unwrap();
    assert_eq!((solution.risk, solution.engine, solution.bounds), (212, Engine::Sweep, None));
}

#[test]
fn other_questions_are_refused() {
    let (square, oblong) = (Grid::parse("12\n34").unwrap(), Grid::parse("123\n456").unwrap());
    let periodic = |cave| Search::new(cave).engine(Engine::Periodic);
    let cave = square.tiled(900, 900).unwrap();
    assert_eq!(periodic(oblong.tiled(900, 900).unwrap()).solve(), Err(Error::NotPeriodic));
    assert_eq!(periodic(square.tiled(900, 901).unwrap()).solve(), Err(Error::NotPeriodic));
    assert_eq!(periodic(cave).from(Cell::new(0, 1)).solve(), Err(Error::NotPeriodic));
    assert_eq!(periodic(cave).route(), Err(Error::NotPeriodic));
}
