//! Rasters: leastway's engines beside the `pathfinding` crate, on generated terrain with lakes.

use std::cell::LazyCell;
use std::hint::black_box;

use leastway::raster::{Engine, Raster, Rules, Search};
use leastway::{Control, generate};
use pathfinding::prelude::{astar, dijkstra_all};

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

/// A whole field and one route, with 4 neighbours and with 8.
pub fn all(bench: &mut Bench) {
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
        }
    }
}
