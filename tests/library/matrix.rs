//! The costs between many cells, and a field's whole arrays, against one question at a time.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use leastway::raster::{Array, Cell, Error, Raster, Rules, Search};
use leastway::{Control, Progress, Stopped};

/// A raster with walls and free ground, and some of its open cells.
fn seeded(seed: u64, open: usize) -> (Raster<'static>, Vec<Cell>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (rows, columns, unit) = (rng.u64(1..250), rng.u64(1..250), [1.0, 0.37][rng.usize(..2)]);
    let mut costs: Vec<_> = (0..rows * columns).map(|_| f64::from(rng.i8(-3..7)) * unit).collect();
    let cells: Vec<_> = (0..open).map(|_| Cell::new(rng.u64(..rows), rng.u64(..columns))).collect();
    cells.iter().for_each(|cell| costs[(cell.row * columns + cell.column) as usize] = 1.0);
    let rules = Rules::four().diagonals(rng.bool()).mean(rng.bool()).corner_cutting(rng.bool());
    let raster = Raster::of(Array::new(columns as usize, costs).unwrap());
    (raster.with_zero_cost().with_rules(rules), cells)
}

#[test]
fn each_row_is_the_field_of_its_start() {
    for seed in 0..24 {
        let (raster, cells) = seeded(seed, 16);
        let (starts, goals) = (&cells[..12], &cells[7..]);
        let limit = if seed % 3 == 0 { 150.0 } else { f64::INFINITY };
        let search = Search::new(&raster).reverse(seed % 2 == 0).max_cost(limit);
        let row = |&start| {
            let field = search.clone().from([start]).field().unwrap();
            goals.iter().map(move |&goal| field.get(goal).unwrap_or(f64::INFINITY))
        };
        let expected: Vec<_> = starts.iter().flat_map(row).collect();
        for threads in [1, 3] {
            let search = search.clone().from(starts.to_vec()).to(goals.to_vec());
            let matrix = search.control(Control::new().threads(threads)).matrix();
            assert_eq!(matrix.unwrap(), expected, "seed {seed}, {threads} threads");
        }
    }
}

#[test]
fn walls_and_empty_lists() {
    let raster = Raster::new(3, &[1u8, 2, 0]).unwrap();
    let ([a, b, wall], search) = ([0, 1, 2].map(|x| Cell::new(0, x)), Search::new(&raster));
    let matrix = |starts: &[Cell], goals: &[Cell]| {
        search.clone().from(starts.to_vec()).to(goals.to_vec()).matrix()
    };
    assert_eq!(matrix(&[a], &[wall, b]).unwrap(), [f64::INFINITY, 2.0]);
    assert_eq!(matrix(&[a, b], &[]).unwrap(), []);
    assert_eq!(matrix(&[], &[a]), Err(Error::NoStart));
    assert!(matches!(matrix(&[a, wall], &[a, b]), Err(Error::InWall { cell, .. }) if cell == wall));
}

#[test]
fn it_stops_when_asked_and_keeps_to_its_memory() {
    let raster = Raster::new(100, vec![1u8; 100 * 100]).unwrap();
    let cells: Vec<_> = (0..100).map(|i| Cell::new(i, i)).collect();
    let search = Search::new(&raster).from(cells.clone()).to(cells);
    for threads in [1, 3] {
        let most = AtomicU64::new(0);
        let observer = |progress: Progress| {
            assert_eq!(progress.total, Some(100));
            most.fetch_max(progress.done, SeqCst);
            if progress.done < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let control = Control::new().threads(threads).observer(&observer);
        assert_eq!(search.clone().control(control).matrix(), Err(Stopped::Cancelled.into()));
        assert!(most.into_inner() < 5 + threads as u64);
    }
    // The matrix takes 80,000 bytes, so the second limit leaves too little for a search.
    for limit in [50_000, 80_100] {
        let refused = search.clone().control(Control::new().memory_limit(limit)).matrix();
        assert!(matches!(refused, Err(Error::Stopped(Stopped::MemoryLimit { .. }))), "{limit}");
    }
}

#[test]
fn a_fields_arrays_agree_with_its_cells() {
    let offsets = [-1, 0, 1].map(|down| [-1, 0, 1].map(|across| (down, across)));
    for seed in 0..12 {
        let (raster, starts) = seeded(seed, 3);
        let field = Search::new(&raster).from(starts).reverse(seed % 2 == 0).field().unwrap();
        let columns = raster.columns() as i64;
        for (i, (down, across)) in (0..).zip(field.steps(offsets).unwrap()) {
            let at = |i: i64| Cell::new((i / columns) as u64, (i % columns) as u64);
            let expected = field.step(at(i)).unwrap().unwrap_or(at(i));
            assert_eq!(at(i + down * columns + across), expected, "seed {seed}");
        }
        let distances = field.distances().to_vec();
        assert_eq!(*field.into_distances(), distances);
    }
}
