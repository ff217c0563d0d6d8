//! Chiton: the route over the map of risks, and the search spreading from the start.

use leastway::chiton::{Cave, Cell, Distances};

use super::canvas::Canvas;
use super::map::{Map, shares};
use super::{Frames, HOLD, PAUSE, Scene, TICK, colour};
use crate::cli::walk::Walk;

const SPREAD_FRAMES: u16 = 48;
const ROUTE_FRAMES: u16 = 24;
/// Steps of brightness between the least risk and the most.
const RISK_SHADES: f32 = 8.0;

/// A cave whose cells are the lighter the riskier.
#[derive(Debug)]
pub struct CaveScene {
    map: Map,
    label: String,
    risk: u64,
    /// For each pixel, its risk from 0 to 1.
    shades: Vec<f32>,
    /// For each pixel, its distance from the start as a share of the goal's.
    reached: Option<Vec<Option<f32>>>,
}

impl CaveScene {
    pub fn new(cave: Cave<'_>, walk: Walk<'_>, risk: u64, distances: Option<&Distances>) -> Self {
        let map = Map::new(walk);
        let risks = map.sample(|row, column| cave.risk(Cell::new(row, column)).map(f32::from));
        let shade = |risk: Option<f32>| (risk.unwrap_or(1.0) - 1.0).round() / RISK_SHADES;
        let reached = distances.map(|distances| {
            let share = |distance| distance as f32 / risk.max(1) as f32;
            map.sample(|row, column| distances.get(Cell::new(row, column)).map(share))
        });
        let label = format!("Chiton {} x {}", cave.rows(), cave.columns());
        Self { map, label, risk, shades: risks.into_iter().map(shade).collect(), reached }
    }

    /// The cave when the search has come `spread` of the way, with `walked` of the route on it.
    fn draw(&self, spread: Option<f32>, walked: f32) -> Canvas {
        let pixels = self.shades.iter().enumerate().map(|(index, &shade)| {
            let reached = self.reached.as_ref().and_then(|reached| reached[index]);
            match reached.filter(|&at| spread.is_some_and(|spread| at <= spread)) {
                Some(at) => colour::mix(colour::NIGHT, colour::water(at), 0.5 + 0.5 * shade),
                None => colour::mix(colour::NIGHT, colour::STEEL, 0.1 + 0.75 * shade),
            }
        });
        let risk = match spread {
            Some(spread @ ..1.0) => (self.risk as f32 * spread) as u64,
            _ => self.risk,
        };
        let mut canvas = self.map.canvas(pixels, &self.label, &format!("risk {risk}"));
        self.map.draw_route(&mut canvas, walked);
        canvas
    }
}

impl Scene for CaveScene {
    fn still(&self) -> Canvas {
        self.draw(None, 1.0)
    }

    fn frames(&self) -> Frames<'_> {
        let spread = |share| self.reached.is_some().then_some(share);
        let search = shares(SPREAD_FRAMES).filter_map(spread).map(|at| (Some(at), 0.0, TICK));
        let walk = shares(ROUTE_FRAMES)
            .map(move |share| (spread(1.0), share, if share < 1.0 { TICK } else { HOLD }));
        let frames = [(spread(0.0), 0.0, PAUSE)].into_iter().chain(search).chain(walk);
        Box::new(frames.map(|(spread, walked, delay)| (self.draw(spread, walked), delay)))
    }
}
