//! Rasters: leastway's engines beside the `pathfinding` crate and any rivals, on terrain, roads and
//! game maps.

mod maps;

use std::cell::LazyCell;
use std::hint::black_box;

use leastway::raster::{Engine, Raster, Rules, Search, Workspace};
use leastway::{Control, generate};
use pathfinding::prelude::{astar, dijkstra_all};

use self::maps::Map;
use crate::harness::{Bench, LEASTWAY, size};

const ENGINES: [(&str, Engine); 3] =
    [(LEASTWAY, Engine::Auto), ("bucket", Engine::Bucket), ("radix", Engine::Radix)];
/// The first four are straight, and the rest are diagonal.
const STEPS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// A square of costs, and the steps that may be taken in it. Every step is one long.
#[derive(Clone, Copy)]
struct Terrain<'a> {
    side: usize,
    costs: &'a [u8],
    neighbours: usize,
}

impl Terrain<'_> {
    /// The least cost between two corners, by way of the whole field if `is_field`.
    fn with_leastway(self, engine: Engine, is_field: bool) -> Option<u32> {
        let raster = Raster::new(self.side, black_box(self.costs)).unwrap();
        let rules = if self.neighbours == 4 { Rules::four() } else { Rules::eight().diagonal(1.0) };
        let search = Search::new(&raster).rules(rules).engine(engine);
        let search = search.control(Control::new().threads(1));
        let total = match is_field {
            true => black_box(search.field().unwrap()).get(raster.goal()),
            false => black_box(search.routes().unwrap()).0.totals[0],
        };
        total.map(|total| total as u32)
    }

    fn with_pathfinding(self, is_field: bool) -> Option<u32> {
        let goal = self.costs.len() - 1;
        if is_field {
            return black_box(dijkstra_all(&0, |&cell| self.moves(cell)))
                .get(&goal)
                .map(|way| way.1);
        }
        // The steps that are left, each of which costs at least 1.
        let estimate = |&cell: &usize| {
            let (down, across) = ((goal - cell) / self.side, (goal - cell) % self.side);
            (if self.neighbours == 4 { down + across } else { down.max(across) }) as u32
        };
        black_box(astar(&0, |&cell| self.moves(cell), estimate, |&cell| cell == goal))
            .map(|way| way.1)
    }

    fn moves(self, cell: usize) -> impl Iterator<Item = (usize, u32)> {
        let (row, column) = (cell / self.side, cell % self.side);
        let moved = move |at: usize, by| at.checked_add_signed(by).filter(|&at| at < self.side);
        STEPS[..self.neighbours].iter().filter_map(move |&(down, across)| {
            let next = moved(row, down)? * self.side + moved(column, across)?;
            (self.costs[next] > 0).then_some((next, self.costs[next].into()))
        })
    }
}

/// Totals that are equal if they agree to rounding.
#[derive(Clone, Debug)]
struct Totals(Vec<Option<f64>>);

impl PartialEq for Totals {
    fn eq(&self, other: &Self) -> bool {
        let agree = |(a, b): (&Option<f64>, &Option<f64>)| {
            a == b || a.zip(*b).is_some_and(|(a, b)| (a - b).abs() <= 1e-12 * a)
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(agree)
    }
}

/// A kind of work on a map, under the name that rivals know it by.
#[derive(Clone, Copy)]
struct Work {
    kind: &'static str,
    about: &'static str,
    rules: Rules,
    engines: &'static [Engine],
}

const MEAN_FIELDS: Work = Work {
    kind: "field-mean",
    about: "A whole field from each start, with 8 neighbours and the mean of two cells",
    rules: Rules::eight().mean(true),
    engines: &[Engine::Blocks, Engine::Bucket],
};
const ROUTES: Work = Work {
    kind: "route-4",
    about: "A route for each trip, with 4 neighbours",
    rules: Rules::four(),
    engines: &[Engine::Bucket],
};
const GAME_ROUTES: Work = Work {
    kind: "route-game",
    about: "A route for each trip, with one cost, 8 neighbours and no corner cutting",
    rules: Rules::eight().corner_cutting(false),
    engines: &[Engine::Jumps, Engine::Blocks],
};

impl Work {
    /// Each run starts from the bare array, so it pays for any packing.
    fn run(self, map: &Map, engine: Engine) -> Totals {
        let (raster, mut workspace) = (black_box(map).raster(), Workspace::default());
        let search = Search::new(&raster).rules(self.rules).engine(engine);
        let (mut search, mut totals) = (search.control(Control::new().threads(1)), Vec::new());
        for &(start, goal) in &map.trips {
            search = search.from([start]).to([goal]);
            totals.push(match self.kind.starts_with("field") {
                true => black_box(search.field().unwrap()).get(goal),
                false => black_box(search.routes_in(&mut workspace).unwrap()).0.totals[0],
            });
        }
        Totals(totals)
    }

    fn compare(self, bench: &mut Bench, name: &str, make: impl FnOnce() -> Map) {
        let map = LazyCell::new(make);
        let expected = LazyCell::new(|| self.run(&map, Engine::Radix));
        let mut comparison =
            bench.compare(&format!("raster/{name}"), &format!("{}, on one thread.", self.about));
        comparison.contend(LEASTWAY, || expected.clone(), || self.run(&map, Engine::Auto));
        for &engine in self.engines {
            comparison.contend(engine.name(), || expected.clone(), || self.run(&map, engine));
        }
        comparison.rivals(self.kind, || map.question(expected.0.clone()));
    }
}

pub fn all(bench: &mut Bench) {
    corner_to_corner(bench);
    let side = size(1000, 100);
    MEAN_FIELDS.compare(bench, "field, mean", || {
        Map::of_bytes(side, &generate::raster(side, side, 1).unwrap())
    });
    ROUTES.compare(bench, "roads", || Map::roads(2 * side));
    GAME_ROUTES.compare(bench, "rooms", || Map::rooms(size(512, 64)));
    for (extension, work) in [("npy", MEAN_FIELDS), ("map", GAME_ROUTES)] {
        for path in bench.maps(extension) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            work.compare(bench, &name.replace(char::is_control, "?"), || Map::read(&path));
        }
    }
}

/// A whole field and one route, with 4 neighbours and with 8.
fn corner_to_corner(bench: &mut Bench) {
    let side = size(1000, 100);
    let costs = LazyCell::new(|| generate::raster(side, side, 1).unwrap());
    for (name, work, is_field) in [
        ("field", "The least cost from one corner to every cell", true),
        ("route", "The best route between two corners", false),
    ] {
        for neighbours in [4, 8] {
            let terrain = || Terrain { side, costs: &costs, neighbours };
            let expected = LazyCell::new(|| terrain().with_pathfinding(is_field));
            let mut comparison = bench.compare(
                &format!("raster/{name}, {neighbours} neighbours"),
                &format!("{work} of generated terrain, {side}×{side} bytes, on one thread."),
            );
            for (name, engine) in ENGINES {
                comparison.contend(
                    name,
                    || *expected,
                    || terrain().with_leastway(engine, is_field),
                );
            }
            comparison.contend(
                "pathfinding",
                || *expected,
                || terrain().with_pathfinding(is_field),
            );
            let question = || Map::of_bytes(side, &costs).question(vec![expected.map(f64::from)]);
            comparison.rivals(&format!("{name}-{neighbours}"), question);
        }
    }
}
