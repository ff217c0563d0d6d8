//! Maps and the trips across them: generated ones, and the user's own from `LEASTWAY_MAPS`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use leastway::raster::{Cell, Raster, Scenario};

use crate::harness::Question;

/// A raster in which 0 is a wall, and some starts with their goals.
pub struct Map {
    /// It is held as a NumPy file, whose cells are searched where they lie.
    npy: Vec<u8>,
    pub trips: Vec<(Cell, Cell)>,
}

impl Map {
    pub fn of_bytes(columns: usize, costs: &[u8]) -> Self {
        let shape = format!("({}, {columns})", costs.len() / columns);
        let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}");
        let npy =
            [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), costs].concat();
        let last = Cell::new((costs.len() / columns - 1) as u64, columns as u64 - 1);
        Self { npy, trips: vec![(Cell::default(), last)] }
    }

    /// Dear ground, crossed about every 100 cells by a road that costs 1.
    pub fn roads(side: usize) -> Self {
        let rng = &mut Rng::with_seed(1);
        let [down, across] =
            [(); 2].map(|()| Vec::from_iter((0..side.div_ceil(100)).map(|_| rng.usize(..50))));
        let is_road = |roads: &[usize], at: usize| roads[at / 100] == at % 100;
        let cost = |i| {
            if is_road(&down, i / side) || is_road(&across, i % side) {
                1
            } else {
                rng.u8(100..=250)
            }
        };
        Self::of_bytes(side, &Vec::from_iter((0..side * side).map(cost))).with_trips(20, 80..=120)
    }

    /// Square rooms of one cost, with a door in most of their walls.
    pub fn rooms(side: usize) -> Self {
        let (rng, mut costs) = (&mut Rng::with_seed(1), vec![1; side * side]);
        for (wall, first) in
            (16..side).step_by(16).flat_map(|wall| (0..side).step_by(16).map(move |i| (wall, i)))
        {
            let doors = [rng.usize(1..20), rng.usize(1..20)];
            for along in first..side.min(first + 16) {
                costs[wall * side + along] = u8::from(along - first == doors[0]);
                costs[along * side + wall] = u8::from(along - first == doors[1]);
            }
        }
        Self::of_bytes(side, &costs).with_trips(100, 0..=u64::MAX)
    }

    /// A NumPy array with trips chosen at random, or a Moving AI map with those of its scenarios.
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path).expect("the map can be read");
        if path.extension().is_some_and(|extension| extension == "npy") {
            return Self { npy: bytes, trips: Vec::new() }.with_trips(3, 0..=u64::MAX);
        }
        let map = Raster::parse(&bytes).expect("it is a Moving AI map");
        let problems =
            fs::read(path.with_extension("map.scen")).expect("it has scenarios beside it");
        let problems = Scenario::parse_all(problems, &map).expect("they are for this map");
        let is_open = |cell| map.cost(cell).is_some();
        let trips = problems.iter().map(|problem| (problem.start, problem.goal));
        let trips = trips.filter(|&(start, goal)| is_open(start) && is_open(goal)).collect();
        Self {
            trips,
            ..Self::of_bytes(
                map.columns(),
                &Vec::from_iter(cells(&map).map(|cell| is_open(cell).into())),
            )
        }
    }

    /// Chooses trips between open cells that are so many straight steps `apart`.
    pub fn with_trips(self, count: usize, apart: std::ops::RangeInclusive<u64>) -> Self {
        let (rng, raster) = (&mut Rng::with_seed(2), self.raster());
        let mut cell =
            || Cell::new(rng.u64(..raster.rows() as u64), rng.u64(..raster.columns() as u64));
        let suits = |&(a, b): &(Cell, Cell)| {
            apart.contains(&(a.row.abs_diff(b.row) + a.column.abs_diff(b.column)))
                && raster.cost(a).and(raster.cost(b)).is_some()
        };
        let trips = std::iter::repeat_with(|| (cell(), cell())).filter(suits).take(count).collect();
        drop(raster);
        Self { trips, ..self }
    }

    /// A raster that no search has looked at yet.
    pub fn raster(&self) -> Raster<'_> {
        Raster::parse(&self.npy).expect("it is a NumPy array").with_walls(&[0.0]).unwrap()
    }

    pub fn question(&self, answers: Vec<Option<f64>>) -> Question {
        let mut trips = String::new();
        for (start, goal) in &self.trips {
            writeln!(trips, "{} {} {} {}", start.row, start.column, goal.row, goal.column).unwrap();
        }
        let files = vec![("costs.npy", self.npy.clone()), ("trips.txt", trips.into())];
        // Some libraries add in `f32`.
        Question { files, answers, tolerance: 1e-4 }
    }
}

fn cells(raster: &Raster<'_>) -> impl Iterator<Item = Cell> {
    let columns = raster.columns() as u64;
    (0..raster.rows() as u64 * columns).map(move |i| Cell::new(i / columns, i % columns))
}
