//! Chiton: the route over the map of risks, and the search spreading from the start.

use leastway::chiton::{Cave, Cell, Distances, Verdict};

use super::colour;
use super::map::{Flood, Map};
use super::spread::{SpreadScene, dry};
use crate::cli::walk::Walk;

/// Steps of brightness between the least risk and the most.
const RISK_SHADES: f32 = 8.0;

impl SpreadScene {
    /// A cave whose cells are the lighter the riskier, with a route that has this `risk`.
    pub fn cave(cave: Cave<'_>, walk: Walk<'_>, risk: u64, distances: Option<&Distances>) -> Self {
        let map = Map::new(cave.rows(), cave.columns());
        let risks = map.sample(|row, column| cave.risk(Cell::new(row, column)).map(f32::from));
        let shade = |pixel: usize| (risks[pixel].unwrap_or(1.0) - 1.0).round() / RISK_SHADES;
        let search = distances.map(|distances| {
            let share = |distance| distance as f32 / risk.max(1) as f32;
            let times = map.sample(|row, column| distances.get(Cell::new(row, column)).map(share));
            Flood::new(&times, |pixel, at| {
                colour::mix(colour::NIGHT, colour::water(at), 0.5 + 0.5 * shade(pixel))
            })
        });
        let so_far = move |spread| (risk as f64 * f64::from(spread)) as u64;
        let [start, goal] = walk.ends();
        Self {
            label: format!("Chiton {} x {}", cave.rows(), cave.columns()),
            caption: Box::new(move |at| vec![(format!("risk {}", so_far(at)), colour::WHITE)]),
            ground: (0..risks.len()).map(|pixel| dry(shade(pixel))).collect(),
            search,
            starts: vec![start],
            goals: vec![goal],
            routes: vec![map.trail(walk.cells())],
            attempt: None,
            map,
        }
    }

    /// Someone's attempt beside the best route.
    pub fn attempt(cave: Cave<'_>, attempt: Walk<'_>, verdict: &Verdict) -> Self {
        let best =
            Self::cave(cave, Walk { route: &verdict.best, ..attempt }, verdict.optimum, None);
        let legend = [
            (format!("yours {}", verdict.total), colour::ORCHID),
            (format!("best {}", verdict.optimum), colour::AMBER),
        ];
        let attempt = Some(best.map.trail(attempt.cells()));
        Self { caption: Box::new(move |_| legend.to_vec()), attempt, ..best }
    }
}
