//! Questions that are refused, and searches that are stopped.

use std::ops::ControlFlow;
use std::sync::Mutex;

use leastway::chiton::{Backend, Cell, Engine, Error, Grid, Search};
use leastway::{Control, Progress, Stopped};

fn sample() -> Grid {
    Grid::parse(include_str!("../../../inputs/chiton.txt")).unwrap()
}

#[test]
fn impossible_caves_and_cells() {
    let grid = sample();
    assert_eq!(grid.tiled(0, 5).unwrap_err(), Error::NoTiles);
    assert_eq!(grid.tiled(u64::MAX, 1).unwrap_err(), Error::Overflow);
    assert_eq!(grid.tiled(u64::MAX / 100, u64::MAX / 100).unwrap_err(), Error::Overflow);
    let outside = Search::new(grid.cave()).to(Cell::new(3, 100)).solve().unwrap_err();
    assert_eq!(outside.to_string(), "cell 3,100 is outside the cave, which runs from 0,0 to 99,99");
    let hopeless = Search::new(grid.tiled(1_000_000, 2_000_000).unwrap());
    let hopeless = hopeless.engine(Engine::Sweep).solve();
    assert!(matches!(hopeless, Err(Error::TooManyCells { cells: 20_000_000_000_000_000, .. })));
}

#[test]
fn a_missing_backend_is_an_error() {
    let missing =
        *Backend::ALL.iter().find(|&&backend| !Backend::available().any(|b| b == backend)).unwrap();
    assert_eq!(
        Search::new(sample().cave()).backend(missing).solve(),
        Err(Error::Unavailable(missing))
    );
}

#[test]
fn the_sweep_fits_where_dijkstra_is_refused_with_its_size() {
    let grid = sample();
    let search = Search::new(grid.tiled(30, 30).unwrap()).engine(Engine::Sweep);
    let search = search.control(Control::new().memory_limit(4 << 20));
    assert_eq!(search.solve().unwrap().engine, Engine::Sweep);
    for refused in [search.engine(Engine::Bucket).solve().err(), search.route().err()] {
        let Some(Error::Stopped(Stopped::MemoryLimit { needed, .. })) = refused else {
            panic!("{refused:?}")
        };
        assert!((9_000_000..9_100_000).contains(&needed), "{needed}");
    }
    // Away from the corners, a route needs only the blocks round its ends.
    let vast = Search::new(grid.tiled(1_000_000, 1_000_000).unwrap())
        .control(Control::new().memory_limit(4 << 20));
    let vast = vast.from(Cell::new(500_000, 500_000));
    assert_eq!(vast.to(Cell::new(500_400, 500_400)).route().unwrap().0.engine, Engine::Blocks);
    let refused = vast.to(Cell::new(550_000, 550_000)).engine(Engine::Blocks).solve();
    if cfg!(target_pointer_width = "32") {
        return assert!(matches!(refused, Err(Error::TooManyCells { .. })), "{refused:?}");
    }
    assert!(
        matches!(refused, Err(Error::Stopped(Stopped::MemoryLimit { needed: 600_000_000.., .. }))),
        "{refused:?}"
    );
}

#[test]
fn progress_rises_and_can_cancel() {
    let grid = sample();
    let search = Search::new(grid.tiled(20, 20).unwrap());
    for engine in [Engine::Sweep, Engine::Bucket, Engine::Radix] {
        let seen = Mutex::new(Vec::new());
        let record = |progress: Progress| {
            assert_eq!(progress.total, Some(4_000_000));
            seen.lock().unwrap().push(progress.done);
            ControlFlow::Continue(())
        };
        search.engine(engine).control(Control::new().observer(&record)).solve().unwrap();
        let seen = seen.into_inner().unwrap();
        assert!(
            seen.is_sorted() && (3_000_000..=4_000_000).contains(seen.last().unwrap()),
            "{seen:?}"
        );
    }
    for &engine in Engine::ALL {
        let cancel = Control::new().observer(&|_| ControlFlow::Break(()));
        assert_eq!(search.engine(engine).control(cancel).solve(), Err(Stopped::Cancelled.into()));
    }
}
